"""Talking to an entrant during a game: built in, a local process, or remote."""
