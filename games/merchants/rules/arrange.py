"""The lists of faults that a seller can reach by moving cards between sets, less those that another list beats.

The search places only the cards that match their slot, letter by letter; the rest fill the gaps as fakes. One of
those might match by luck, but that better list is found as well, so the unbeaten lists come out right. Sets are
alike, so a list is kept sorted, and put in every order only at the end.

A `matches` is a `packed_list` with an item for each set, which counts the set's pure and tainted matching cards.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import permutations
from typing import Final

from nightmarket.games.merchants import packed_list
from nightmarket.games.merchants.pack import ingredient_card, is_tainted, letter_of
from nightmarket.games.primitives import bitset
from nightmarket.games.primitives.native import i64
from nightmarket.games.primitives.piles import count_of

Faults = tuple[int, ...]
_LetterCounts = tuple[int, int, int]  # for one letter: its slots in a set, its pure cards, its tainted cards
_PURE_UNIT: Final = 16  # more than a set has slots, so that two counts fit in one item


def _match_item(pure: i64, tainted: i64) -> i64:
    return pure * _PURE_UNIT + tainted


def _pure_matches(item: i64) -> i64:
    return item // _PURE_UNIT


def _tainted_matches(item: i64) -> i64:
    return item % _PURE_UNIT


def fewest_faults(cards: list[int], letters: list[int]) -> int:
    """For a line taken as one set: the tainted cards, and those left over when each slot has taken its match."""
    faults = 0
    filled_slots: i64 = 0
    for card in cards:
        faults += 1 + int(is_tainted(card))
        for slot in range(len(letters)):
            if letters[slot] == letter_of(card) and not bitset.has(filled_slots, slot):
                filled_slots = bitset.plus(filled_slots, slot)
                faults -= 1
                break
    return faults


def best_faults(cards: list[int], letters: list[int]) -> tuple[Faults, ...]:
    """The unbeaten lists for a line of `cards` whose sets each have the slots `letters`, fewest faults first."""
    by_letter: list[_LetterCounts] = []
    for letter in set(letters):
        pure, tainted = count_of(cards, ingredient_card(letter, False)), count_of(cards, ingredient_card(letter, True))
        if pure + tainted:  # slots that no card can match make no difference, so more lines share an answer
            by_letter.append((min(count_of(letters, letter), pure + tainted), pure, tainted))
    all_tainted = len([card for card in cards if is_tainted(card)])
    return unbeaten_faults(tuple(sorted(by_letter)), all_tainted, len(cards) // len(letters), len(letters))


@lru_cache(maxsize=16384)
def unbeaten_faults(by_letter: tuple[_LetterCounts, ...], all_tainted: int, sets: int, size: int) -> tuple[Faults, ...]:
    all_matches = {0}
    for slots, pure, tainted in by_letter:
        shares: list[int] = []
        _add_shares(shares, 0, sets, slots, pure, tainted, False)
        sums = {matches + share for matches in all_matches for share in shares}
        all_matches = {int(packed_list.sort(matches)) for matches in sums}
    reachable: set[int] = set()  # each a sorted `packed_list` of faults
    for matches in all_matches:
        _fill_gaps(matches, sets, size, all_tainted, reachable)
    unbeaten: list[list[int]] = []
    for packed in sorted(reachable):  # a list that beats another is the smaller integer
        faults = packed_list.unpack(packed, sets)
        if not any(_beats(better, faults) for better in unbeaten):
            unbeaten.append(faults)
    orders: set[Faults] = set()
    for faults in unbeaten:
        orders.update(permutations(faults))
    return tuple(sorted(sorted(orders), key=sum))


def _add_shares(shares: list[int], share: i64, sets: i64, slots: i64, pure: i64, tainted: i64, has_gap: bool) -> None:
    """The ways to give `sets` more sets one letter's cards. It never pays to hold a tainted card back from a gap."""
    if not sets:
        if not (tainted and has_gap):
            shares.append(share)
        return
    for good in range(min(slots, pure) + 1):
        for bad in range(min(slots - good, tainted) + 1):
            given = packed_list.prepend(share, _match_item(good, bad))
            _add_shares(shares, given, sets - 1, slots, pure - good, tainted - bad, has_gap or good + bad < slots)


def _fill_gaps(matches: i64, sets: i64, size: i64, tainted: i64, reachable: set[int]) -> None:
    """Add every way to fill the gaps with what is left of the line's `tainted` cards, and with pure ones."""
    gaps = sets * size
    later = matches
    while later:
        item, later = packed_list.first(later), packed_list.rest(later)
        tainted -= _tainted_matches(item)
        gaps -= _pure_matches(item) + _tainted_matches(item)
    _fill_from(matches, sets, size, tainted, gaps, 0, reachable)


def _fill_from(matches: i64, sets: i64, size: i64, tainted: i64, gaps: i64, done: i64, reachable: set[int]) -> None:
    """Fill the first of `sets` sets, and go on to the rest. `done` lists the faults of the sets already filled."""
    if not sets:
        reachable.add(done)
        return
    item, later = packed_list.first(matches), packed_list.rest(matches)
    faults = size - _pure_matches(item)  # a tainted match or a pure fake is one fault, and a tainted fake is two
    own_gaps = faults - _tainted_matches(item)
    later_gaps = gaps - own_gaps
    for tainted_fakes in range(max(tainted - later_gaps, i64(0)), min(own_gaps, tainted) + 1):
        filled = packed_list.insert_sorted(done, faults + tainted_fakes)
        _fill_from(later, sets - 1, size, tainted - tainted_fakes, later_gaps, filled, reachable)


def _beats(better: list[int], faults: list[int]) -> bool:
    return all(better[index] <= faults[index] for index in range(len(faults)))
