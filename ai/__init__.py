"""Bots, and the client that seats one at a host."""
