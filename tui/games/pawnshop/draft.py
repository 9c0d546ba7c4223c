"""A trading turn tried out locally, so that its steps can be taken back before they are sent."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from random import Random
from typing import cast

from nightmarket.games.catalogue import Setup
from nightmarket.games.event_log import Event, EventLog
from nightmarket.games.pawnshop.state import PawnshopState
from nightmarket.games.pawnshop.view import PawnshopView, build_view


@dataclass(frozen=True)
class Route:
    """The cheapest way to serve a customer this turn."""

    moves: tuple[str, ...]
    bought: tuple[int, ...]  # goods slots, from 0
    cost: int


class TurnDraft:
    """Its state never draws a card, so nothing that the sample guessed can reach the screen."""

    def __init__(self, setup: Setup, view: PawnshopView) -> None:
        self.seat = view["asked"][0]
        start = cast(PawnshopState, setup.sample(view, Random(0)))
        start.log = EventLog()
        self._trail: list[tuple[Sequence[str], PawnshopState]] = [((), start)]
        self._look()

    @property
    def moves(self) -> list[str]:
        return [move for moves, _state in self._trail for move in moves]

    @property
    def events(self) -> list[Event]:
        return self.state.log.events if self.state.log else []

    def draws(self, moves: Sequence[str]) -> bool:
        """Whether these moves would draw or uncover a card."""
        log = self._after(moves).log
        return bool(log and log.outcomes)

    def add(self, moves: Sequence[str]) -> None:
        """Draft moves that draw nothing. They are taken back together."""
        self._trail.append((moves, self._after(moves)))
        self._look()

    def take_back(self) -> None:
        self._trail.pop()
        self._look()

    def _after(self, moves: Sequence[str]) -> PawnshopState:
        state = self.state.copy()
        for move in moves:
            state.apply(self.seat, move)
        return state

    def _look(self) -> None:
        self.state = self._trail[-1][1]
        self.view = build_view(self.state, self.seat)
        self.legal = self.state.legal(self.seat)
        self.routes = self._routes() if self.view["phase"] == "trade" else {}

    def _routes(self) -> dict[int, Route]:
        """By customer slot. A customer wants two items, so two purchases are the most it can take."""
        routes: dict[int, Route] = {}
        slots = range(len(self.view["goods"]))
        for bought in (order for count in range(3) for order in permutations(slots, count)):
            state, buys = self.state.copy(), [f"buy {slot + 1}" for slot in bought]
            for buy in buys:
                if buy not in state.legal(self.seat):
                    break
                state.apply(self.seat, buy)
            else:
                cost = self.state.shops[self.seat].coins - state.shops[self.seat].coins
                legal = state.legal(self.seat)
                for slot in slots:
                    serve, best = f"serve {slot + 1}", routes.get(slot)
                    if serve in legal and (best is None or (best.bought and cost < best.cost)):
                        routes[slot] = Route((*buys, serve), bought, cost)
        return routes
