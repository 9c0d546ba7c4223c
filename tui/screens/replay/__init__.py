"""The viewer of game records. It knows no game: each has a `ReplayAdapter` for what is particular to it."""
