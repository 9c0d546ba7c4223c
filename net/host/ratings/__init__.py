"""Players' ratings and profiles. See docs/playing/ratings.md."""
