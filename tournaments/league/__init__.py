"""Leagues: bots that come and go over weeks, on the runner, storage and ratings of tournaments."""
