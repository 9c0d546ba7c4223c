"""Calling a worker process, and the workers in which bots think and games are reviewed."""
