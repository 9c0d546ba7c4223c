"""Merchants' `hard`. It is apart from the other levels, which start sooner without NumPy."""

from __future__ import annotations

from nightmarket.ai.champion.levels import LapsingChampion
from nightmarket.ai.merchants.levels import Normal


class Hard(LapsingChampion):
    """In a lapse it forgets what its rivals have shown, and its temper takes over."""

    lapses = 0.5
    rules_of_thumb = Normal
    playouts = 200
