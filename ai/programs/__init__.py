"""A bot as a program on disk: its files, its build, and why it does not start."""
