"""Bots for The Time Pawnshop."""
