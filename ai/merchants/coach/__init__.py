"""The facts behind a review of Merchants."""
