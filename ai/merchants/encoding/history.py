"""What the table has seen of each Merchants seat: how it bluffs, how it challenges, and which letters it lacked."""

from __future__ import annotations

from typing import Any, cast

from nightmarket.ai.learning.encoder import PlayHistory
from nightmarket.games.base import State
from nightmarket.games.merchants import moves
from nightmarket.games.merchants.pack import MerchantsPack, is_tainted, letter_of
from nightmarket.games.merchants.rules.supply import is_to_name, settled_letter
from nightmarket.games.merchants.state_data import MerchantsStateData
from nightmarket.games.primitives import bitset
from nightmarket.games.primitives.native import i64
from nightmarket.games.primitives.piles import truncate


class SeatHistory:
    def __init__(self) -> None:
        self.batches: i64 = 0  # that could be challenged
        self.challenges: i64 = 0
        self.challenged: i64 = 0
        self.caught: i64 = 0
        self.shown: i64 = 0  # its cards that a challenge or a sale turned up
        self.fakes: i64 = 0
        self.tainted: i64 = 0
        # Bitsets of the letters that it stopped short of, or was caught faking: in its last turn, and the one before.
        self.lacked: i64 = 0
        self.lacked_before: i64 = 0

    def copy(self) -> SeatHistory:
        twin = SeatHistory()
        twin.batches, twin.challenges, twin.challenged = self.batches, self.challenges, self.challenged
        twin.caught, twin.shown, twin.fakes, twin.tainted = self.caught, self.shown, self.fakes, self.tainted
        twin.lacked, twin.lacked_before = self.lacked, self.lacked_before
        return twin


class MerchantsHistory(PlayHistory):
    def __init__(self, pack: MerchantsPack, players: int) -> None:
        self.seats = [SeatHistory() for _ in range(players)]
        self.batches: i64 = 0
        self._pack = pack
        # Events tell the line piece by piece, where a state has it whole.
        self._recipe: list[int] = []
        self._letters: list[int] = []
        self._laid_by: list[int] = []

    def copy(self) -> PlayHistory:
        twin = MerchantsHistory(self._pack, 0)
        twin.seats, twin.batches = [seat.copy() for seat in self.seats], self.batches
        return twin

    def note_move(self, state: State, move: int) -> None:
        table = cast(MerchantsStateData, state)
        if move == moves.STOP:
            self._stop(table.supplier, table.recipe(), table.letters)
            if len(table.cards) % len(table.recipe()) == 0:
                self._turn_up(0, table.cards, table.letters, table.laid_by)
        elif move == moves.CHALLENGE:
            first = len(table.cards) - table.batch
            self.seats[table.actor].challenges += 1
            self._reveal(table.supplier, first, table.cards[first:], table.letters, table.laid_by)

    def note_event(self, event: dict[str, Any]) -> None:
        kind, pack = event["kind"], self._pack
        if kind == "product":
            self._recipe = pack.recipes[pack.product_names.index(event["product"])]
        elif kind == "place":
            truncate(self._letters, event["slot"])
            truncate(self._laid_by, event["slot"])
            self._letters.append(pack.letters.index(event["letter"]))
            self._laid_by.append(event["seat"])
        elif kind == "batch":
            self._stop(event["seat"], self._recipe, self._letters)
        elif kind == "challenge":
            self.seats[event["seat"]].challenges += 1
        elif kind == "reveal" or kind == "sale":
            cards = [pack.card_names.index(name) for name in event["cards"]]
            if kind == "sale":
                self._turn_up(0, cards, self._letters, self._laid_by)
            else:
                self._reveal(event["seat"], event["slot"], cards, self._letters, self._laid_by)

    def _stop(self, supplier: int, recipe: list[int], letters: list[int]) -> None:
        seat = self.seats[supplier]
        seat.lacked_before, seat.lacked = seat.lacked, 0
        if len(letters) % len(recipe):
            seat.batches += 1
            self.batches += 1
            if not is_to_name(recipe, len(letters)):
                seat.lacked = bitset.only(settled_letter(recipe, letters))

    def _reveal(self, supplier: int, first: int, cards: list[int], letters: list[int], laid_by: list[int]) -> None:
        seat, is_bluff = self.seats[supplier], False
        for index, card in enumerate(cards):
            if letter_of(card) != letters[first + index]:
                is_bluff = True
                faker = self.seats[laid_by[first + index]]
                faker.lacked = bitset.plus(faker.lacked, letters[first + index])
        seat.challenged += 1
        seat.caught += i64(is_bluff)
        self._turn_up(first, cards, letters, laid_by)

    def _turn_up(self, first: int, cards: list[int], letters: list[int], laid_by: list[int]) -> None:
        for index, card in enumerate(cards):
            seat = self.seats[laid_by[first + index]]
            seat.shown += 1
            seat.fakes += i64(letter_of(card) != letters[first + index])
            seat.tainted += i64(is_tainted(card))
