"""Counts of how each seat played a game of Merchants."""

from __future__ import annotations

from typing import Final

from nightmarket.games.event_log import Event

FIGURES: Final = [
    "batches",
    "bluffs",  # batches in which the seat laid a fake
    "bluffs_caught",
    "windows",  # batches of other seats that were open to a challenge
    "challenges",
    "challenges_won",
    "sales",
    "sets_passed",
    "sets_failed",
]


def count_figures(players: int, events: list[Event]) -> list[dict[str, int]]:
    figures = [dict.fromkeys(FIGURES, 0) for _ in range(players)]
    in_game = set(range(players))
    bluffing, challenger = False, 0
    for event in events:
        kind = event["kind"]
        if kind == "turn":
            bluffing = False
        elif kind == "place":
            bluffing = bluffing or event["card"].upper() != event["letter"]
        elif kind == "batch":
            figures[event["seat"]]["batches"] += 1
            figures[event["seat"]]["bluffs"] += int(bluffing)
            figures[event["seat"]]["sales"] += int(event["sells"])
            if not event["sells"]:
                for seat in in_game - {event["seat"]}:
                    figures[seat]["windows"] += 1
        elif kind == "challenge":
            challenger = event["seat"]
            figures[challenger]["challenges"] += 1
        elif kind == "reveal" and event["fakes"]:
            figures[challenger]["challenges_won"] += 1
            figures[event["seat"]]["bluffs_caught"] += int(bluffing)
        elif kind == "verdict":
            figures[event["seat"]]["sets_passed" if event["passed"] else "sets_failed"] += 1
        elif kind == "out":
            in_game.remove(event["seat"])
    return figures
