"""Merchants as arrays, for learning."""
