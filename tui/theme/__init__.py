"""Fitting the interface to a terminal: its colours, its characters and its mouse."""
