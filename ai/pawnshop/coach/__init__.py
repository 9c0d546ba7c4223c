"""The facts behind a review of Pawnshop."""
