"""A host's league: its standings, its recent games, and its bots as opponents."""
