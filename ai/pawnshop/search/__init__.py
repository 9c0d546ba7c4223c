"""Search for The Time Pawnshop."""
