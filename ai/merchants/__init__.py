"""Bots for Darkminded Merchants."""
