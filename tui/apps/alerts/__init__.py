"""Reaching the player on whatever screen they are, or in another window."""
