"""The letters as one seat knows them, and their order: by how soon the line needs them, and then by the hand.

Features and actions name a letter by its place in that order, so that one lesson serves every letter.
"""

from __future__ import annotations

from typing import Final

from nightmarket.games.merchants.pack import ANY, NO_LETTER, MerchantsPack, ingredient_card, letter_of
from nightmarket.games.merchants.state_data import MerchantsStateData
from nightmarket.games.primitives.native import i64
from nightmarket.games.primitives.piles import index_of

UNRANKED: Final = -1


class LetterTally:
    """One letter's cards, as the seat knows them."""

    def __init__(self, letter: int, pack: MerchantsPack) -> None:
        self.letter: i64 = letter
        self.printed_pure: i64 = pack.ingredient_deck.count(ingredient_card(letter, False))
        self.printed_tainted: i64 = pack.ingredient_deck.count(ingredient_card(letter, True))
        self.rank: i64 = UNRANKED
        self.pure: i64 = 0  # in the hand
        self.tainted: i64 = 0
        self.seen_pure: i64 = 0  # anywhere, once `count_seen` has been called
        self.seen_tainted: i64 = 0
        self.spare: i64 = 0  # known to lie in another letter's slots
        self.gaps: i64 = 0  # its slots that are known to hold a fake

    def held(self) -> i64:
        return self.pure + self.tainted

    def unseen(self) -> i64:
        return self.printed_pure + self.printed_tainted - self.seen_pure - self.seen_tainted


class Letters:
    """Filled in afresh for each position."""

    def __init__(self, pack: MerchantsPack) -> None:
        self.tallies = [LetterTally(letter, pack) for letter in range(len(pack.letters))]

    def read(self, state: MerchantsStateData, seat: int) -> None:
        for tally in self.tallies:
            tally.rank, tally.pure, tally.tainted, tally.spare, tally.gaps = UNRANKED, 0, 0, 0, 0
        for card in state.hands[seat]:
            tally = self.tallies[letter_of(card)]
            tally.pure += 1 - (i64(card) & 1)
            tally.tainted += i64(card) & 1
        for slot in range(len(state.cards)):
            if state.has_seen(seat, slot) and state.is_fake(slot):
                self.tallies[letter_of(state.cards[slot])].spare += 1
                self.tallies[state.letters[slot]].gaps += 1
        self._rank(state)

    def _rank(self, state: MerchantsStateData) -> None:
        recipe, laid = state.recipe(), i64(len(state.letters))
        rank: i64 = 0
        for slot in range(laid, laid + len(recipe)):
            letter = known_letter(recipe, state.letters, laid, slot)
            if letter != NO_LETTER and self.tallies[letter].rank == UNRANKED:
                self.tallies[letter].rank = rank
                rank += 1
        while rank < len(self.tallies):
            best, most = self.tallies[0], i64(-1)
            for tally in self.tallies:
                if tally.rank == UNRANKED and (weight := 64 * tally.held() + tally.pure) > most:
                    best, most = tally, weight
            best.rank = rank
            rank += 1

    def count_seen(self, state: MerchantsStateData, seat: int) -> None:
        for tally in self.tallies:
            tally.seen_pure, tally.seen_tainted = tally.pure, tally.tainted
        for card in state.ingredient_pile:
            self._see(card)
        for slot in range(len(state.cards)):
            if state.has_seen(seat, slot):
                self._see(state.cards[slot])

    def _see(self, card: i64) -> None:
        tally = self.tallies[letter_of(card)]
        tally.seen_pure += 1 - (card & 1)
        tally.seen_tainted += card & 1

    def false_name(self, card: i64, barred: i64) -> i64:
        """The letter that a lie gives a slot: one that a fake in the line could move to, or else the most held."""
        best, most = i64(NO_LETTER), i64(-1)
        for tally in self.tallies:
            weight = 1024 * tally.spare + 16 * tally.held() + 15 - tally.rank
            if tally.letter != letter_of(card) and tally.letter != barred and weight > most:
                best, most = tally.letter, weight
        return best


def known_letter(recipe: list[int], letters: list[int], laid: i64, slot: i64) -> i64:
    """A slot's letter as far as the line's first `laid` cards settle it, or `NO_LETTER`."""
    while slot >= len(recipe):
        slot -= len(recipe)
    sign: i64 = recipe[slot]
    if sign >= 0:
        return sign
    if sign != ANY:
        slot = index_of(recipe, sign)
    if slot >= laid:
        return NO_LETTER
    return letters[slot]
