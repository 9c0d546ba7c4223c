"""A league as a host is given it: readings for the lobby, and bots for its tables."""
