"""The viewer of game records. It knows no game: each has a `Hindsight` for what is particular to it."""
