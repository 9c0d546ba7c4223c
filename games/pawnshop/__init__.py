"""The Time Pawnshop."""
