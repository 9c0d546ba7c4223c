"""Counts of how each seat played a game of Merchants."""

from __future__ import annotations

from typing import Final

from nightmarket.games.base import NOBODY
from nightmarket.games.event_log import Event

FIGURES: Final = [
    "batches",
    "bluffs",  # batches in which the seat laid a fake
    "bluffs_caught",
    "windows",  # batches of other seats that it could challenge
    "challenges",
    "challenges_won",
    "sales",
    "sets_passed",
    "sets_failed",
    "guarantees",
    "fakes_guaranteed",  # batches that held a fake when the seat guaranteed them
    "loans",
    "bribes",
    "went_out",
]


def count_figures(players: int, events: list[Event]) -> list[dict[str, int]]:
    figures = [dict.fromkeys(FIGURES, 0) for _ in range(players)]
    in_game = set(range(players))
    bluffing, challenger = False, 0
    holds_fake, guaranteed = False, NOBODY  # of the open batch, which a guarantee carries into the next turn
    for event in events:
        kind = event["kind"]
        if kind == "turn":
            bluffing = False
        elif kind == "place":
            bluffing = bluffing or event["card"].upper() != event["letter"]
        elif kind == "batch":
            holds_fake = bluffing or (holds_fake and guaranteed != NOBODY)
            figures[event["seat"]]["batches"] += 1
            figures[event["seat"]]["bluffs"] += int(bluffing)
            figures[event["seat"]]["sales"] += int(event["sells"])
            if not event["sells"]:
                for seat in in_game - {event["seat"], guaranteed}:
                    figures[seat]["windows"] += 1
            guaranteed = NOBODY
        elif kind == "guarantee":
            guaranteed = event["supplier"]
            figures[event["seat"]]["guarantees"] += 1
            figures[event["seat"]]["fakes_guaranteed"] += int(holds_fake)
        elif kind == "challenge":
            challenger = event["seat"]
            figures[challenger]["challenges"] += 1
        elif kind == "reveal" and event["fakes"]:
            figures[challenger]["challenges_won"] += 1
            figures[event["seat"]]["bluffs_caught"] += int(bluffing)
        elif kind == "verdict":
            figures[event["seat"]]["sets_passed" if event["passed"] else "sets_failed"] += 1
        elif kind == "loan":
            figures[event["seat"]]["loans"] += 1
        elif kind == "bribe":
            figures[event["seat"]]["bribes"] += 1
        elif kind == "out":
            figures[event["seat"]]["went_out"] += 1
            in_game.remove(event["seat"])
    return figures
