"""One table at a host: its seats, its game and what it sends."""
