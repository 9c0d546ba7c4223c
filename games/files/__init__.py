"""Reading and writing files: text, TOML and private files."""
