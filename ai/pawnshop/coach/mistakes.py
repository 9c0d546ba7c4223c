"""Why one Pawnshop turn was worse than another. Each kind of fact has its sentence in `tui/games/pawnshop/`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, takewhile
from typing import Any, cast

from nightmarket.ai.coach.explainer import TELLING_GAP, Analysis, turns
from nightmarket.ai.coach.findings import Fact, fact, percent
from nightmarket.ai.pawnshop.coach.position import PlannedTurn
from nightmarket.games.catalogue import Setup
from nightmarket.games.event_log import Event
from nightmarket.games.pawnshop.pack import PawnshopPack
from nightmarket.games.pawnshop.turns import LAST_MARKER
from nightmarket.games.pawnshop.view import PawnshopView

NEAR_LINE = 2  # circles short
POOR_PAY = 3
_HABITS = {
    "claim": ("missed_claim",),
    "early_claim": ("early_claim",),
    "clues": ("missed_right", "rival_right", "nearer_line", "more_lines", "other_circles"),
    "ending": ("ended", "ended_before_rival", "missed_ending"),
    "missed_customer": ("missed_customer", "ready_customer", "richer_customer", "rival_serves"),
    "cheap_sale": ("cheap_sale", "stock"),
    "idle_coins": ("idle_coins",),
    "overspending": ("short_for_quest", "dear_trade", "idle_goods", "dearer_copy", "no_coins"),
    "missed_goods": ("missed_item", "next_item", "free_item", "missed_spirit"),
    "cards": ("card_spent", "card_unused", "early_restock"),
}


class PawnshopMistake:
    def __init__(self, setup: Setup, analysis: Analysis) -> None:
        self._pack = cast(PawnshopPack, setup.pack)
        self._view = view = cast(PawnshopView, analysis.view)
        self._seat = view["asked"][0]
        self._played, self._better = analysis.played, analysis.better
        self._own, self._other = (PlannedTurn(setup, view, each.moves) for each in (self._played, self._better))

    def habit(self) -> str:
        """By its most telling reason."""
        if self._played.moves == ["coins"]:
            return "idle_coins"
        kinds = (reason.kind for reason in self.reasons())
        return next((habit for kind in kinds for habit, its in _HABITS.items() if kind in its), "turn_order")

    def reasons(self) -> Iterator[Fact]:
        found = chain(
            self._ending(),
            self._quests(),
            self._early_claim(),
            self._customers(),
            self._clues(),
            self._spending(),
            self._goods(),
            self._cards(),
            self._restock(),
            self._rivals(),
            self._balance(),
        )
        return iter(list(found) or self._difference())

    def _difference(self) -> list[Fact]:
        """The last resort."""
        for name, kind, key in (("circles", "clue", "circle"), ("cards", "buy", "card")):
            own, other = self._own.values(kind, key), self._other.values(kind, key)
            if own and other and sorted(own) != sorted(other):
                return [Fact("other_circles" if kind == "clue" else "other_goods", {name: own, f"other_{name}": other})]
        return []

    def _passed_up(self, kind: str, key: str) -> list[Event]:
        """The better plan's events that the seat's own turn lacked, however it went on after a draw."""
        events = self._other.of_kind(kind)
        return [event for event in events if self._played.share(partial(_has, kind, key, event[key])) < 0.5]

    def _ending(self) -> Iterator[Fact]:
        view, own, other = self._view, self._own, self._other
        rival = max((seat for seat in range(len(view["seats"])) if seat != self._seat), key=self._score)
        if view["last_round"] or not own.is_whole:
            return
        if own.markers >= LAST_MARKER > other.markers:
            kind = "ended_before_rival" if rival > self._seat else "ended"
            yield fact(kind, count=LAST_MARKER, score=own.score, rival=rival, other=self._score(rival))
        elif other.markers >= LAST_MARKER > own.markers and other.score > self._score(rival):
            yield fact("missed_ending", count=LAST_MARKER, score=other.score, rival=rival, other=self._score(rival))

    def _score(self, seat: int) -> int:
        return self._view["seats"][seat]["score"]

    def _quests(self) -> Iterator[Fact]:
        claims = [event["quest"] for event in self._passed_up("claim", "quest")]
        for event in self._passed_up("right", "quest"):
            yield fact("missed_right", circles=self._covering(event["quest"]), quest=event["quest"])
            yield from self._rival_right(event["quest"])
        for quest in sorted(claims, reverse=True):
            yield fact("missed_claim", quest=quest, cost=quest, points=self._other.quest_points[quest])

    def _early_claim(self) -> Iterator[Fact]:
        if self._view["last_round"] or max(self._own.markers, self._other.markers) >= LAST_MARKER:
            return
        for quest in sorted(self._own.values("claim", "quest"), reverse=True):
            if quest in self._other.unclaimed and self._better.share(partial(_has, "claim", "quest", quest)) < 0.5:
                yield fact("early_claim", quest=quest, cost=quest)
                return

    def _covering(self, quest: int) -> list[str]:
        """The circles of its line that only the better plan covers."""
        line = self._pack.circle_names(next(each.line for each in self._pack.quests if each.number == quest))
        return [circle for circle in line if circle in self._other.circles and circle not in self._own.circles]

    def _rivals_next(self, events: list[Event]) -> list[Event]:
        """What the rivals do before the seat's next turn."""
        return list(chain(*takewhile(lambda turn: turn[0]["seat"] != self._seat, turns(events)[1:])))

    def _rival_shares(self, kind: str, key: str, value: Any) -> tuple[float, float]:
        def happens(events: list[Event]) -> bool:
            return any(event["kind"] == kind and event[key] == value for event in self._rivals_next(events))

        return self._played.share(happens), self._better.share(happens)

    def _rival_right(self, quest: int) -> Iterator[Fact]:
        share, _ = self._rival_shares("right", "quest", quest)
        if share >= TELLING_GAP:
            yield fact("rival_right", quest=quest, share=percent(share))

    def _customers(self) -> Iterator[Fact]:
        own, missed = self._own.of_kind("serve"), self._passed_up("serve", "customer")
        if len(self._other.of_kind("serve")) > len(own) and missed:
            event = max(missed, key=lambda event: event["earned"])
            cost = self._cost(event)
            kind = "missed_customer" if cost else "ready_customer"
            yield fact(kind, wants=self._wants(event), cost=cost, pay=event["earned"])
            return
        extra = [event for event in own if event["slot"] not in self._other.values("serve", "slot")]
        if not extra:
            return
        worst = min(extra, key=lambda event: event["earned"])
        if missed and missed[0]["earned"] > worst["earned"]:
            pay = {"pay": missed[0]["earned"], "other_pay": worst["earned"]}
            yield fact("richer_customer", wants=self._wants(missed[0]), **pay)
        elif len(own) > len(self._other.of_kind("serve")) and worst["earned"] <= POOR_PAY:
            served_later = self._better.share(partial(_has, "serve", "customer", worst["customer"]))
            if self._other.is_whole or served_later < 0.5:
                yield fact("cheap_sale", wants=self._wants(worst), pay=worst["earned"])

    def _wants(self, serve: Event) -> list[str]:
        wants: list[str] = serve["customer"].partition(":")[2].split("+")
        return wants

    def _cost(self, serve: Event) -> int:
        """Of the goods that the better plan bought for that customer. Cards already held go first."""
        stock = [(card, 0) for card in self._view["seats"][self._seat]["held"]]
        cost = 0
        for event in takewhile(lambda event: event["n"] <= serve["n"], self._other.events):
            if event["kind"] == "buy":
                stock.append((event["card"], event["cost"]))
            elif event["kind"] == "play" and (used := next((e for e in stock if e[0] == event["card"]), None)):
                stock.remove(used)
                stock.append((event["taken"], used[1]))  # at the price of the spirit that fetched it
            elif event["kind"] == "serve":
                cost = 0
                for card in event["spent"]:
                    if entry := next((entry for entry in stock if entry[0] == card), None):
                        stock.remove(entry)
                        cost += entry[1]
        return cost

    def _clues(self) -> Iterator[Fact]:
        if self._view["last_round"] or self._other.markers >= LAST_MARKER or self._passed_up("right", "quest"):
            return
        own, other = self._own.circles_short(), self._other.circles_short()
        circles = [circle for circle in self._other.circles if circle not in self._own.circles]
        nearer = [quest for quest in other if 0 < other[quest] < own[quest] and other[quest] <= NEAR_LINE]
        if nearer and (self._own.is_whole or self._own.markers >= self._other.markers):
            quest = min(nearer, key=lambda quest: (other[quest], -quest))
            yield fact("nearer_line", circles=self._covering(quest), quest=quest, short=other[quest], other=own[quest])
        elif circles and (chosen := [circle for circle in self._own.circles if circle not in self._other.circles]):
            lines = [self._pack.circle_names(quest.line) for quest in self._pack.quests if quest.number in own]
            count, other_count = (sum(circle in line for line in lines) for circle in (chosen[0], circles[0]))
            if other_count > count:
                yield fact("more_lines", circle=chosen[0], count=count, other_circle=circles[0], other=other_count)

    def _spending(self) -> Iterator[Fact]:
        own, other, coins = self._own, self._other, self._view["seats"][self._seat]["coins"]
        if self._played.moves == ["coins"]:
            if other.of_kind("buy") and coins >= other.spent:
                yield fact("idle_coins", coins=coins, cost=other.spent)
            return
        if not own.is_whole or self._view["last_round"]:
            return
        if beyond := [quest for quest in own.unclaimed if own.coins < quest <= other.coins]:
            yield fact("short_for_quest", coins=own.coins, quest=max(beyond), cost=max(beyond))
        surplus = own.held - other.held
        unwanted = [
            event
            for event in own.kept_purchases()
            if event["cost"] and surplus[event["card"]] and self._is_item(event["card"])
        ]
        yield from self._dearer_copy()
        if unwanted:
            cards, cost = [event["card"] for event in unwanted], sum(event["cost"] for event in unwanted)
            yield fact("idle_goods", cards=cards, cost=cost)
        elif own.of_kind("serve") and own.earned - own.spent < min(0, other.earned - other.spent):
            yield fact("dear_trade", cost=own.spent, pay=own.earned)
        if self._better.moves == ["coins"] and other.coins > own.coins:
            yield fact("no_coins", coins=own.coins, other_coins=other.coins)

    def _dearer_copy(self) -> Iterator[Fact]:
        view, slots = self._view, self._own.values("buy", "slot")
        for dear in sorted(slots, reverse=True):
            for cheap in sorted(set(self._other.values("buy", "slot")) - set(slots)):
                card, cost, other_cost = view["goods"][dear - 1], view["costs"][dear - 1], view["costs"][cheap - 1]
                if card == view["goods"][cheap - 1] and other_cost < cost:
                    yield fact("dearer_copy", card=card, cost=cost, other_cost=other_cost)
                    return

    def _is_item(self, card: str) -> bool:
        return self._pack.card_names.index(card) < self._pack.first_spirit

    def _goods(self) -> Iterator[Fact]:
        def buys_as_many(card: str, events: list[Event]) -> bool:
            """By card, since a slot holds another once the row has been filled."""
            count = sum(event["kind"] == "buy" and event["card"] == card for event in turns(events)[0])
            return count >= self._other.values("buy", "card").count(card)

        slots, coming = self._own.values("buy", "slot"), self._view["customers_top"]
        for event in sorted(self._other.kept_purchases(), key=lambda event: event["cost"]):
            card = event["card"]
            if event["slot"] in slots or self._played.share(partial(buys_as_many, card)) >= 0.5:
                continue
            if not self._is_item(card):
                yield fact("missed_spirit", card=card, cost=event["cost"])
            elif count := self._other.wanting(card):
                yield fact("missed_item", card=card, cost=event["cost"], count=count)
            elif coming and card in coming["wants"]:
                yield fact("next_item", card=card, cost=event["cost"])
            elif not event["cost"]:
                yield fact("free_item", card=card, cost=0)
            else:
                continue
            return

    def _cards(self) -> Iterator[Fact]:
        own, other = Counter(self._own.cards_used()), Counter(self._other.cards_used())
        held = self._view["seats"][self._seat]["held"] + self._view["functions"]
        if spent := [card for card in own - other if card in held]:
            yield fact("card_spent", card=spent[0])
        if self._own.is_whole and (unused := [card for card in other - own if card in held]):
            yield fact("card_unused", card=unused[0])

    def _restock(self) -> Iterator[Fact]:
        count, other = len(self._own.of_kind("buy")), len(self._other.of_kind("buy"))
        card = self._own.restocks_with()
        if card and card == self._other.restocks_with() and other > count:
            yield fact("early_restock", card=card, count=count, other=other)

    def _rivals(self) -> Iterator[Fact]:
        wants = Counter(tuple(sorted(customer["wants"])) for customer in self._view["customers"] if customer)
        shares = {
            customer["id"]: self._rival_shares("serve", "customer", customer["id"])
            for customer in self._view["customers"]
            if customer and wants[tuple(sorted(customer["wants"]))] == 1  # or its wants would not say which is meant
        }
        customer = max(shares, key=lambda each: shares[each][0] - shares[each][1], default=None)
        if customer is not None and shares[customer][0] - shares[customer][1] >= 2 * TELLING_GAP:
            share, other = map(percent, shares[customer])
            yield fact("rival_serves", wants=self._wants({"customer": customer}), share=share, other=other)

    def _balance(self) -> Iterator[Fact]:
        own, other = self._own, self._other
        count, other_count = own.held.total(), other.held.total()
        if own.is_whole and other_count >= count + 2 and not self._view["last_round"]:
            yield fact("stock", count=count, other=other_count)
        if not own.is_whole and own.points >= other.points:
            return
        if other.points > own.points and own.is_whole:
            yield fact("more_points", points=other.points, other=own.points)
        elif other.points == own.points and other.coins > own.coins and self._better.moves != ["coins"]:
            yield fact("more_coins", coins=own.coins, other_coins=other.coins)
        elif not own.is_whole:
            yield fact("drew_first", points=other.points)


def _has(kind: str, key: str, value: Any, events: list[Event]) -> bool:
    """In the turn in which the events begin."""
    return any(event["kind"] == kind and event[key] == value for event in turns(events)[0])
