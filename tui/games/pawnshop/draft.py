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
class Supply:
    """Where one of a customer's two items would come from."""

    item: str
    card: str  # the item itself, or the wild that is spent in its place
    price: int | None  # None if it is held already


@dataclass(frozen=True)
class Route:
    """The cheapest way to serve a customer this turn. At an equal price, it spends the fewest wilds."""

    moves: tuple[str, ...]
    bought: tuple[int, ...]  # goods slots, from 0
    supplies: tuple[Supply, ...]

    @property
    def cost(self) -> int:
        return sum(supply.price or 0 for supply in self.supplies)

    @property
    def wilds(self) -> list[Supply]:
        return [supply for supply in self.supplies if supply.card != supply.item]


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
                legal = state.legal(self.seat)
                for slot in slots:
                    if f"serve {slot + 1}" in legal and (route := self._route(state, bought, slot)):
                        routes[slot] = min(routes.get(slot, route), route, key=lambda way: (way.cost, len(way.wilds)))
        return routes

    def _route(self, stocked: PawnshopState, bought: tuple[int, ...], slot: int) -> Route | None:
        """From the state after the purchases. None if the sale would leave one of them unused."""
        moves = (*(f"buy {at + 1}" for at in bought), f"serve {slot + 1}")
        state, customer = stocked.copy(), self.view["customers"][slot]
        state.apply(self.seat, moves[-1])
        assert state.log is not None
        assert customer is not None
        events = state.log.events[len(self.events) :]
        purchases = [event for event in events if event["kind"] == "buy"]
        spent = next(event["spent"] for event in events if event["kind"] == "serve")
        supplies = []
        for item, card in zip(customer["wants"], spent, strict=True):
            purchase = next((event for event in purchases if event["card"] == card), None)
            if purchase:
                purchases.remove(purchase)
            supplies.append(Supply(item, card, purchase["cost"] if purchase else None))
        return None if purchases else Route(moves, bought, tuple(supplies))
