"""The features of the letters and the line: what is laid, what comes next, and what the hand could make of it."""

from __future__ import annotations

from typing import Final

from nightmarket.ai.learning.encoder import FeatureList, FeatureRows, counted
from nightmarket.ai.merchants.encoding.history import MerchantsHistory
from nightmarket.ai.merchants.encoding.letters import Letters, known_letter
from nightmarket.games.merchants.pack import ANY, NO_LETTER, MerchantsPack, is_tainted
from nightmarket.games.merchants.pack_check import MAX_RECIPE
from nightmarket.games.merchants.rules.supply import is_to_name
from nightmarket.games.merchants.state_data import CHALLENGE, HAND_SIZE, MerchantsStateData
from nightmarket.games.primitives import bitset
from nightmarket.games.primitives.native import i64
from nightmarket.games.primitives.piles import count_one

SLOTS_AHEAD: Final = 5
BATCH_CARDS: Final = 4


class FinishFeatures:
    """What it would take the seat to finish the set, from some length of the line."""

    def __init__(self, features: FeatureList, case: str, letters: int) -> None:
        self._cards: i64 = features.add(f"{case}: cards to finish the set", MAX_RECIPE)
        self._can: i64 = features.add(f"{case}: hand is large enough")
        self._fakes: i64 = features.add(f"{case}: fakes needed", 4)
        self._tainted: i64 = features.add(f"{case}: tainted matches needed", 4)
        self._honest: i64 = features.add(f"{case}: honest cards in a row", 4)
        self._used = [0] * letters

    def write(self, state: MerchantsStateData, seat: int, letters: Letters, laid: i64, row: FeatureRows) -> None:
        recipe, used = state.recipe(), self._used
        cards = len(recipe) - laid % len(recipe)
        if laid + cards > state.slots():
            return
        for letter in range(len(used)):
            used[letter] = 0
        fakes, tainted, honest = i64(0), i64(0), i64(0)
        for slot in range(laid, laid + cards):
            needed = known_letter(recipe, state.letters, laid, slot)
            if needed != NO_LETTER:
                count_one(used, needed)
                fakes += i64(used[needed] > letters.tallies[needed].held())
                tainted += i64(letters.tallies[needed].pure < used[needed] <= letters.tallies[needed].held())
            honest += i64(not fakes and slot - laid < len(state.hands[seat]))
        row.put(self._cards, cards)
        row.mark(self._can, cards <= len(state.hands[seat]))
        row.put(self._fakes, fakes)
        row.put(self._tainted, tainted)
        row.put(self._honest, honest)


class LineFeatures:
    def __init__(self, features: FeatureList, pack: MerchantsPack, letters: Letters) -> None:
        add, each, ranks = features.add, features.add_each, counted(1, len(pack.letters))
        ahead, batch = counted(1, SLOTS_AHEAD), counted(1, BATCH_CARDS)
        most = max([max(tally.printed_pure, tally.printed_tainted) for tally in letters.tallies])
        self._letters = letters
        self._pure: i64 = each("letter {}: pure in hand", ranks, 3)
        self._tainted: i64 = each("letter {}: tainted in hand", ranks, 3)
        self._unseen_pure: i64 = each("letter {}: pure unseen", ranks, most)
        self._unseen_tainted: i64 = each("letter {}: tainted unseen", ranks, most)
        self._spare: i64 = each("letter {}: known in wrong slots", ranks, 2)
        self._gaps: i64 = each("letter {}: slots known to hold fakes", ranks, 2)
        self._ahead: i64 = each("slot ahead {}", [f"{slot}: letter {rank}" for slot in ahead for rank in ranks])
        self._ahead_any: i64 = each("slot ahead {}: a ? not yet named", ahead)
        self._ahead_tied: i64 = each("slot ahead {}: an X or Y not yet named", ahead)
        self._gap: i64 = each("line: {} short of whole sets", counted(0, MAX_RECIPE - 1))
        self._sets: i64 = add("line: whole sets", 3)
        self._room: i64 = add("line: empty slots", 12)
        self._known_fakes: i64 = add("line: known fakes", 5)
        self._known_tainted: i64 = add("line: known tainted", 6)
        self._mended: i64 = add("line: known fakes that arranging mends", 3)
        self._face_up: i64 = add("line: cards face up", 6)
        self._hidden: i64 = add("line: unseen cards", 8)
        self._hidden_first: i64 = add("line: unseen cards that had to be laid", 5)
        self._hidden_named: i64 = add("line: unseen cards whose slot was named", 5)
        self._as_laid = FinishFeatures(features, "from here", len(ranks))
        self._if_caught = FinishFeatures(features, "if the batch is thrown out", len(ranks))
        self._batch: i64 = each("batch: {} or more cards", counted(1, BATCH_CARDS + 1))
        self._batch_letter: i64 = each("batch: claims of letter {}", ranks, 2)
        self._batch_named: i64 = each("batch card {}: its slot was named", batch)
        self._batch_unseen: i64 = each("batch card {}: unseen cards of its letter", batch, 2 * most)
        self._batch_lacked: i64 = each("batch card {}: its layer lacked the letter before", batch)
        self._batch_fakes: i64 = add("batch: known fakes", 2)
        self._batch_hidden: i64 = add("batch: unseen cards", BATCH_CARDS)
        self._batch_chance: i64 = add("batch: chance in 100 that a hand has its letters", 100)
        self._claims = [0] * len(ranks)

    def write(self, state: MerchantsStateData, seat: int, history: MerchantsHistory, row: FeatureRows) -> None:
        """`Letters` has read this position."""
        self._letters.count_seen(state, seat)
        mended: i64 = 0
        for tally in self._letters.tallies:
            row.put(self._pure + tally.rank, tally.pure)
            row.put(self._tainted + tally.rank, tally.tainted)
            row.put(self._unseen_pure + tally.rank, tally.printed_pure - tally.seen_pure)
            row.put(self._unseen_tainted + tally.rank, tally.printed_tainted - tally.seen_tainted)
            row.put(self._spare + tally.rank, tally.spare)
            row.put(self._gaps + tally.rank, tally.gaps)
            mended += tally.spare if tally.spare < tally.gaps else tally.gaps
        row.put(self._mended, mended)
        self._write_laid(state, seat, row)
        self._write_ahead(state, row)
        self._as_laid.write(state, seat, self._letters, len(state.cards), row)
        if state.batch:
            self._write_batch(state, seat, history, row)
        if state.phase == CHALLENGE:
            self._if_caught.write(state, seat, self._letters, len(state.cards) - state.batch, row)

    def _write_laid(self, state: MerchantsStateData, seat: int, row: FeatureRows) -> None:
        recipe, laid = state.recipe(), i64(len(state.cards))
        fakes, tainted, face_up, hidden, first, named = i64(0), i64(0), i64(0), i64(0), i64(0), i64(0)
        for slot in range(len(state.cards)):
            if state.has_seen(seat, slot):
                fakes += i64(state.is_fake(slot))
                tainted += i64(is_tainted(state.cards[slot]))
                face_up += i64(state.is_face_up(slot))
            else:
                hidden += 1
                if is_to_name(recipe, slot):
                    named += 1
                elif slot == 0 or state.laid_by[slot - 1] != state.laid_by[slot]:
                    first += 1
        size = i64(len(recipe))
        row.mark(self._gap + (size - laid % size) % size, laid > 0)
        row.put(self._sets, laid // size)
        row.put(self._room, state.slots() - laid)
        row.put(self._known_fakes, fakes)
        row.put(self._known_tainted, tainted)
        row.put(self._face_up, face_up)
        row.put(self._hidden, hidden)
        row.put(self._hidden_first, first)
        row.put(self._hidden_named, named)

    def _write_ahead(self, state: MerchantsStateData, row: FeatureRows) -> None:
        recipe, laid, tallies = state.recipe(), i64(len(state.cards)), self._letters.tallies
        for ahead in range(min(i64(SLOTS_AHEAD), state.slots() - laid)):
            letter = known_letter(recipe, state.letters, laid, laid + ahead)
            if letter != NO_LETTER:
                row.mark(self._ahead + ahead * len(tallies) + tallies[letter].rank)
            else:
                row.mark((self._ahead_any if recipe[(laid + ahead) % len(recipe)] == ANY else self._ahead_tied) + ahead)

    def _write_batch(self, state: MerchantsStateData, seat: int, history: MerchantsHistory, row: FeatureRows) -> None:
        recipe, claims, first = state.recipe(), self._claims, len(state.cards) - state.batch
        for letter in range(len(claims)):
            claims[letter] = 0
        unseen: i64 = 0
        for tally in self._letters.tallies:
            unseen += tally.unseen()
        held = i64(max(HAND_SIZE, len(state.hands[state.supplier]) + state.batch))
        fakes, hidden, chance = i64(0), i64(0), 1.0
        for index in range(state.batch):
            slot = first + index
            tally, is_named = self._letters.tallies[state.letters[slot]], is_to_name(recipe, slot)
            if state.has_seen(seat, slot):
                fakes += i64(state.is_fake(slot))
            else:
                hidden += 1
                if not is_named:  # whoever names a slot has no need to lie
                    chance *= _chance_of_one(tally.unseen() - claims[tally.letter], unseen, held)
                    held -= 1
            count_one(claims, tally.letter)
            row.put(self._batch_letter + tally.rank, claims[tally.letter])
            row.mark(self._batch + index, index <= BATCH_CARDS)
            if index < BATCH_CARDS:
                layer = history.seats[state.laid_by[slot]]
                has_stopped = state.phase == CHALLENGE or state.laid_by[slot] != state.supplier
                lacked = layer.lacked_before if has_stopped else layer.lacked
                row.mark(self._batch_named + index, is_named)
                row.put(self._batch_unseen + index, tally.unseen())
                row.mark(self._batch_lacked + index, bitset.has(lacked, tally.letter))
        row.put(self._batch_fakes, fakes)
        row.put(self._batch_hidden, hidden)
        row.put(self._batch_chance, 0 if fakes else int(100 * chance))


def _chance_of_one(wanted: i64, among: i64, draws: i64) -> float:
    """That at least one of `wanted` cards is among so many draws."""
    none = 1.0
    for drawn in range(min(draws, among)):
        none *= float(max(among - max(wanted, i64(0)) - drawn, i64(0))) / float(among - drawn)
    return 1 - none
