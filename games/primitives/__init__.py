"""The small data structures that compiled rules are built from."""
