"""The host's database."""
