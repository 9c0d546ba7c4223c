"""Everything on a Merchants table, and the small questions that the rules ask of it."""

from __future__ import annotations

from typing import Final

from nightmarket.games.base import NOBODY, State
from nightmarket.games.chance import Chance
from nightmarket.games.event_log import EventLog
from nightmarket.games.merchants.pack import MerchantsPack, is_tainted, letter_of
from nightmarket.games.merchants.reshuffle import Reshuffle
from nightmarket.games.primitives import bitset
from nightmarket.games.primitives.native import i64
from nightmarket.games.primitives.piles import truncate

# The phases, named in `PHASES` as a view names them.
SUPPLY: Final = 0
CHALLENGE: Final = 1
NAME: Final = 2
ARRANGE: Final = 3
VERDICT: Final = 4
EFFECT: Final = 5
OVER: Final = 6
PHASES: Final = ["supply", "challenge", "name", "arrange", "verdict", "effect", "over"]

HAND_SIZE: Final = 4
STARTING_CASH: Final = 15


class MerchantsStateData(State):
    def __init__(
        self, pack: MerchantsPack, players: int, variants: tuple[str, ...], chance: Chance, log: EventLog | None
    ) -> None:
        super().__init__(players, chance, log)
        self.pack = pack
        self.variants = variants
        self.has_guarantors = bool(variants) and "guarantor" in variants
        self.phase: int = SUPPLY
        self.turns = 0
        self.supplier = 0  # in a sale, the seller
        self.winner = NOBODY

        self.cash = [STARTING_CASH] * players
        self.convictions = [0] * players
        self.hands: list[list[int]] = [[] for _ in range(players)]  # each kept sorted, as skills are
        self.skills: list[list[int]] = [[] for _ in range(players)]
        self.out: list[int] = []  # in the order in which they went
        self.out_seats: i64 = 0  # the same, as a bitset

        self.ingredient_deck: list[int] = []
        self.skill_deck: list[int] = []
        self.product_deck: list[int] = []
        self.ingredient_pile: list[int] = []
        self.skill_pile: list[int] = []
        self.product_pile: list[int] = []
        self.ingredient_shuffle: Reshuffle | None = None
        self.skill_shuffle: Reshuffle | None = None

        self.product = 0
        self.price_change = 0
        self.next_price_change = 0

        # The line, as one list for each fact about a slot.
        self.cards: list[int] = []
        self.letters: list[int] = []
        self.owners: list[int] = []
        self.laid_by: list[int] = []
        self.seen_by: list[int] = []  # a bitset of seats, which for a face-up card is `bitset.EVERY`

        self.batch = 0  # how many cards at the line's end are the batch
        self.has_laid = False
        self.guaranteed = NOBODY
        self.window: list[int] = []

        self.faults: list[int] = []
        self.passed: list[bool] = []  # the verdicts so far
        self.die = 0
        self.die_change = 0
        self.set_price_change = 0
        self.seller_supplies_next = False

    def winning_sum(self) -> int:
        return 40 if self.players <= 4 else 35

    def recipe(self) -> list[int]:
        return self.pack.recipes[self.product]

    def slots(self) -> int:
        return self.pack.products[self.product].slots

    def price(self) -> int:
        return max(0, self.pack.products[self.product].price + self.price_change + self.set_price_change)

    def is_out(self, seat: i64) -> bool:
        return bitset.has(self.out_seats, seat)

    def put_out(self, seat: int) -> None:
        self.out.append(seat)
        self.out_seats = bitset.plus(self.out_seats, seat)

    def left_of(self, seat: int) -> int:
        left = seat + 1 if seat + 1 < self.players else 0
        return self.left_of(left) if self.is_out(left) else left

    def others(self, seat: int) -> list[int]:
        """The other seats still in the game, clockwise from the left of `seat`."""
        others: list[int] = []
        for step in range(seat + 1, seat + self.players):
            other = step if step < self.players else step - self.players
            if not self.is_out(other):
                others.append(other)
        return others

    def is_fake(self, slot: int) -> bool:
        return letter_of(self.cards[slot]) != self.letters[slot]

    def faults_at(self, slot: int) -> int:
        """One fault for a tainted card, and one for a fake."""
        return int(is_tainted(self.cards[slot])) + int(self.is_fake(slot))

    def is_face_up(self, slot: int) -> bool:
        return self.seen_by[slot] == bitset.EVERY

    def has_seen(self, seat: int, slot: int) -> bool:
        return bitset.has(self.seen_by[slot], seat)

    def show_to(self, seat: int, slot: int) -> None:
        self.seen_by[slot] = bitset.plus(self.seen_by[slot], seat)

    def fakes(self, first_slot: int) -> list[int]:
        return [slot for slot in range(first_slot, len(self.cards)) if self.is_fake(slot)]

    def names_of(self, cards: list[int]) -> list[str]:
        return [self.pack.card_names[card] for card in cards]

    def turn_up(self, first_slot: int) -> None:
        for slot in range(first_slot, len(self.cards)):
            self.seen_by[slot] = bitset.EVERY

    def discard_line(self, first_slot: int) -> None:
        for slot in range(first_slot, len(self.cards)):
            self.ingredient_pile.append(self.cards[slot])
        truncate(self.cards, first_slot)
        truncate(self.letters, first_slot)
        truncate(self.owners, first_slot)
        truncate(self.laid_by, first_slot)
        truncate(self.seen_by, first_slot)
        if self.ingredient_shuffle is not None:
            self.ingredient_shuffle.line = min(self.ingredient_shuffle.line, first_slot)

    def ask(self, phase: int, seat: int) -> None:
        self.phase = phase
        self.actor = seat
        truncate(self.window, 0)

    def open_window(self, phase: int, seats: list[int]) -> None:
        self.phase = phase
        self.actor = seats[0] if seats else self.supplier
        self.window = seats

    def finish(self, winner: int, reason: str) -> None:
        self.ask(OVER, NOBODY)
        self.winner = winner
        if self.log is not None:
            self.log.add({"kind": "end", "winner": None if winner == NOBODY else winner, "reason": reason})
