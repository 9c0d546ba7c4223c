"""The daily deal's dialog, its line in the lobby, and the result to share."""
