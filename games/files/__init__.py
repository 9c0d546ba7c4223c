"""Files of any kind: reading, checking and writing TOML, SQLite databases, and keeping files private."""
