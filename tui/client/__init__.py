"""The interface's connection to a host."""
