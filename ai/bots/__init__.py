"""The `Bot` class, loading a bot by name or file, and the built-in bots that play any game."""
