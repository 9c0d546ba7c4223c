"""Reviewing many games of one entrant, to find the habits that cost it most."""
