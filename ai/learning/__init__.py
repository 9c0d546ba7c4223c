"""PettingZoo environments, for the `rl` extra."""
