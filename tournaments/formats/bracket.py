"""The rounds of a Swiss or a knockout, as plain data. Entrants go by their position in the file."""

from __future__ import annotations

from msgspec import Struct


class RoundTable(Struct, frozen=True):
    entrants: tuple[int, ...]
    """Best first, without the fill bot."""
    scores: tuple[float, ...] = ()
    """For each of them, its share of the wins or, by places, of the opponents that it finished above. From 0 to 1."""
    through: tuple[int, ...] = ()
    """Who went through, once a knockout's round is finished. The final's holds the champion."""
    games: int = 0
    tie_break: str | None = None
    """What settled it, if the last to go through and the first to go out had the same score."""


class Round(Struct, frozen=True):
    number: int
    """From 0, as in a game's key."""
    tables: tuple[RoundTable, ...]
    byes: tuple[int, ...] = ()
    finished: bool = False
