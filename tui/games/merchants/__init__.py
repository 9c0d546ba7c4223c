"""The Darkminded Merchants board."""
