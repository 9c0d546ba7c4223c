"""Ratings, standings and the sequential test."""
