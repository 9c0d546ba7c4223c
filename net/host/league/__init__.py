"""A league at a host: its standings and games for the lobby, and its bots as opponents."""
