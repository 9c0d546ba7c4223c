"""What happened in a plan's playouts."""

from __future__ import annotations

from math import prod
from statistics import fmean

from nightmarket.ai.coach.explainer import Trial, first, turns
from nightmarket.games.event_log import Event
from nightmarket.games.merchants.rules.sale import pass_chance


def supplies_next(seat: int, events: list[Event]) -> bool:
    turn = first(events, "turn")
    return turn is not None and turn["seat"] == seat


def sells(seat: int, events: list[Event]) -> bool:
    """Whether it is the one to sell the product on the table."""
    sale = first(events, "sale")
    return sale is not None and sale["seat"] == seat


def is_challenged(events: list[Event]) -> bool:
    return first(turns(events)[0], "challenge") is not None


def set_passes(events: list[Event]) -> bool:
    verdict = first(turns(events)[0], "verdict")
    return verdict is not None and verdict["passed"]


def mean_earned(trial: Trial) -> float:
    return fmean((first(turns(playout.events)[0], "verdict") or {}).get("earned", 0) for playout in trial.playouts)


def all_pass(trial: Trial) -> float:
    """The chance that the die passes every set of the sale that the plan begins, if no skill is played."""
    rows = [first(turns(playout.events)[0], "arrange") for playout in trial.playouts]
    return fmean(prod(map(pass_chance, row["faults"])) if row else 0.0 for row in rows)
