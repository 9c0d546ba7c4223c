"""Pawnshop for the coach: why a turn was a mistake, and how the luck ran."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import cast

from nightmarket.ai.coach.explainer import Analysis, Explainer
from nightmarket.ai.coach.findings import Fact
from nightmarket.ai.pawnshop.coach.mistakes import PawnshopMistake
from nightmarket.games.base import State
from nightmarket.games.event_log import Event
from nightmarket.games.pawnshop.row import EMPTY, Row
from nightmarket.games.pawnshop.state_data import PawnshopStateData


class PawnshopExplainer(Explainer):
    def habit(self, analysis: Analysis) -> str:
        return PawnshopMistake(self.setup, analysis).habit()

    def reasons(self, analysis: Analysis) -> Iterator[Fact]:
        return PawnshopMistake(self.setup, analysis).reasons()

    def redraw(self, state: State, events: list[Event], rng: Random) -> bool:
        """The cards that the latest restock turned up. Earlier ones were seen by rivals first, who chose among them."""
        table = cast(PawnshopStateData, state)
        restocks = [index for index, event in enumerate(events) if event["kind"] == "restock"]
        if not restocks or any(event["kind"] in ("buy", "serve") for event in events[restocks[-1] :]):
            return False
        since = Counter(event["kind"] for event in events[restocks[-2] if restocks[1:] else 0 : restocks[-1]])
        last = events[restocks[-1]]
        _redraw_row(table.goods, since["buy"] + (last["discarded_good"] is not None), rng)
        _redraw_row(table.customers, since["serve"] + (last["discarded_customer"] is not None), rng)
        return True


def _redraw_row(row: Row, count: int, rng: Random) -> None:
    """Filling `count` slots uncovers as many cards: the deck's new top, and all that came in but its old top."""
    cards = [*row.slots, row.top]
    places = [place for place in range(len(cards)) if cards[place] != EMPTY][::-1][:count]
    row.deck += [cards[place] for place in places]
    for place in places:
        cards[place] = row.deck.pop(rng.randrange(len(row.deck)))
    row.slots, row.top = cards[:-1], cards[-1]
