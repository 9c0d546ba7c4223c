"""Searching a bot's settings, and confirming the best on deals that the search never saw."""
