"""A tournament's database."""
