"""What a game brings to say why a move was a mistake."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from random import Random
from statistics import fmean
from typing import NamedTuple

from nightmarket.ai.coach.findings import Fact
from nightmarket.games.base import State, View
from nightmarket.games.catalogue import Setup, find_plugin
from nightmarket.games.event_log import Event
from nightmarket.games.move_words import move_words_for

MOST_REASONS = 3
TELLING_GAP = 0.15  # between two shares of the deals, for it to be given as a reason


class Playout(NamedTuple):
    events: list[Event]  # from the plan's first move
    end: State


class Trial(NamedTuple):
    """A plan, and what came of it on each deal."""

    moves: list[str]
    playouts: list[Playout]

    def share(self, happens: Callable[[list[Event]], object]) -> float:
        return fmean(bool(happens(playout.events)) for playout in self.playouts)


class Analysis(NamedTuple):
    """The very deals and playouts that gave a mistake's cost."""

    view: View
    deals: list[State]
    played: Trial
    better: Trial


class Outcome(NamedTuple):
    is_good: bool
    fact: Fact


class Explainer:
    """For a game that brings none: it tells kinds of mistake apart, and knows no facts."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    def habit(self, analysis: Analysis) -> str:
        return move_words_for(self.setup).contrast(analysis.view, analysis.played.moves, analysis.better.moves)

    def reasons(self, analysis: Analysis) -> Iterator[Fact]:
        """The most telling first."""
        return iter(())

    def outcome(self, view: View, moves: list[str], events: list[Event]) -> Outcome | None:
        """How a gamble turned out, from the seat's events after that view. None if the moves were no gamble."""
        return None

    def redraw(self, state: State, events: list[Event], rng: Random) -> bool:
        """Swap the cards that these events drew for others from the decks. False if they drew none for the actor."""
        return False

    def dice(self, seat: int, events: list[Event]) -> Fact | None:
        """How the seat's rolls went, against what it could expect."""
        return None


def explainer_for(setup: Setup) -> Explainer:
    plugin = find_plugin(setup.game.name)
    explainer: Explainer = (Explainer if plugin.explainer is None else plugin.load(plugin.explainer))(setup)
    return explainer


def first(events: list[Event], *kinds: str) -> Event | None:
    return next((event for event in events if event["kind"] in kinds), None)


def turns(events: list[Event]) -> list[list[Event]]:
    """The rest of the turn in which they begin, and then each later one, from its `turn` event."""
    parts: list[list[Event]] = [[]]
    for event in events:
        if event["kind"] == "turn":
            parts.append([])
        parts[-1].append(event)
    return parts
