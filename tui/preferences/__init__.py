"""A player's settings, and the file that keeps them."""
