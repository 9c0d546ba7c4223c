"""Processes in which bots think and games are reviewed, away from a host or an interface."""
