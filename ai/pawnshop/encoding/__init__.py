"""Pawnshop as arrays, for learning."""
