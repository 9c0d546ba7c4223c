"""What the conformance suite needs to know of Pawnshop. Who sees what comes from the rulebook, never from a view."""

from __future__ import annotations

from collections import Counter
from random import Random
from typing import Any

from nightmarket.games.base import State
from nightmarket.games.conformance.game_checks import GameChecks
from nightmarket.games.conformance.leaks import events_by_move
from nightmarket.games.conformance.seeded_games import CheckFailed
from nightmarket.games.conformance.twins import RecordData, Twins
from nightmarket.games.match import Match
from nightmarket.games.pawnshop.row import EMPTY
from nightmarket.games.pawnshop.state import PawnshopState
from nightmarket.games.records import replay


class PawnshopChecks(GameChecks):
    def printed_cards(self, pack: dict[str, Any]) -> Counter[str]:
        cards = Counter(
            {card["id"]: card["count"] for kind in ("items", "spirits", "functions") for card in pack[kind]}
        )
        return cards + Counter(pack["customers"])

    def cards_in(self, state: State) -> Counter[str]:
        assert isinstance(state, PawnshopState)
        cards = Counter(state.pack.card_names[card] for card in state.function_deck + state.functions_used)
        for row in (state.goods, state.customers):
            cards.update(row.names[card] for card in [*row.slots, row.top, *row.deck, *row.pile] if card != EMPTY)
        for shop in state.shops:
            bitsets = [sum(1 << card for card, count in enumerate(shop.held) if count >= least) for least in (1, 2)]
            if min(shop.held) < 0 or [shop.kinds, shop.pairs] != bitsets:
                raise CheckFailed("A shop's counts of its cards disagree.", "Update its bit sets along with `held`.")
            cards.update(dict(zip(state.pack.card_names, shop.held, strict=True)))
        return +cards

    def twins(self, played: Match, viewer: int) -> Twins:
        return PawnshopTwins(played, viewer)


class PawnshopTwins:
    """Only two things are hidden: the function cards of others until they are used, and the cards under a top."""

    def __init__(self, played: Match, viewer: int) -> None:
        record, content = played.record(), played.setup.pack.content
        self._record = record
        self._functions = [card["id"] for card in content["functions"] for _ in range(card["count"])]
        # For each function card drawn: the number of moves played when the viewer first may know it.
        self._seen_at: list[int | None] = []
        hands: list[list[tuple[str, int]]] = [[] for _ in range(record["players"])]
        for now, events in enumerate(events_by_move(played)):
            for event in events:
                if event["kind"] == "draw_function":
                    hands[event["seat"]].append((event["card"], len(self._seen_at)))
                    self._seen_at.append(now if event["seat"] == viewer else None)
                elif event["kind"] in ("serve", "clue", "play"):
                    for name in event.get("spent") or [event["card"]]:
                        self._use(hands[event["seat"]], name, now)

    def _use(self, hand: list[tuple[str, int]], name: str, now: int) -> None:
        for card in hand:
            if card[0] == name:
                hand.remove(card)
                self._seen_at[card[1]] = self._seen_at[card[1]] or now
                return

    def cuts(self) -> list[int]:
        """Just before the viewer learns a function card, the start, and the last position with a draw to come."""
        moves = self._record["moves"]
        turn_ends = [index for index, move in enumerate(moves) if move.split()[1] in ("coins", "end")]
        return sorted({seen - 1 for seen in self._seen_at if seen} | {0, turn_ends[len(turn_ends) // 2]})

    def twin(self, moves: int, rng: Random) -> RecordData:
        """A record of the first `moves` moves, with other function cards in rivals' hands and other cards to come."""
        start = self._record | {"moves": self._record["moves"][:moves]}
        uncovered = replay(start).record()["chance"]
        chance = {}
        for stream, cards in self._record["chance"].items():
            to_come = cards[len(uncovered.get(stream, [])) :]
            chance[stream] = uncovered.get(stream, []) + rng.sample(to_come, len(to_come))
        drawn = self._record["chance"].get("functions", [])
        is_hidden = [seen is None or seen > moves for seen in self._seen_at]
        unseen = Counter(self._functions) - Counter(n for n, hidden in zip(drawn, is_hidden, strict=True) if not hidden)
        others = rng.sample(list(unseen.elements()), unseen.total())
        if drawn:
            chance["functions"] = [others.pop() if hidden else n for n, hidden in zip(drawn, is_hidden, strict=True)]
        return start | {"chance": chance}
