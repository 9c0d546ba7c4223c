"""Search for Darkminded Merchants."""
