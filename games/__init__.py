"""The rules of each game. Nothing here does I/O, apart from reading packs and records."""
