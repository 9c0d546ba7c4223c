"""Connecting to a host or a tournament, by TCP or SSH."""
