"""Darkminded Merchants."""
