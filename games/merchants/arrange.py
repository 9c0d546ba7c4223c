"""The lists of faults that a seller can reach by moving cards between sets, less the pointless ones.

The search places only the cards that match their slot, letter by letter; the rest fill the gaps as fakes. One of
those might match by luck, but that better list is found as well, so the unbeaten lists come out right. Sets are
alike, so a partial result is kept sorted, and put in every order only at the end.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import permutations
from typing import Final

from nightmarket.games.native import i64
from nightmarket.games.piles import count_of

Faults = tuple[int, ...]
_Supply = tuple[int, int, int]  # for one letter: slots in a set, pure cards, tainted cards

# A partial result has a byte for each set: its matching cards, a pure one counted as `_PURE` and a tainted one as 1.
_PURE: Final = 16


def fewest_faults(cards: list[int], letters: list[int]) -> int:
    """For a line taken as one set: the tainted cards, and those left over when each slot has taken its match."""
    faults, filled = 0, 0
    for card in cards:
        faults += 1 + (card & 1)
        for slot in range(len(letters)):
            if letters[slot] == card >> 1 and not filled >> slot & 1:
                filled |= 1 << slot
                faults -= 1
                break
    return faults


def best_faults(cards: list[int], letters: list[int]) -> tuple[Faults, ...]:
    """The unbeaten lists for a line of `cards` whose sets each have the slots `letters`, fewest faults first."""
    supplies: list[_Supply] = []
    for letter in set(letters):
        pure, tainted = count_of(cards, 2 * letter), count_of(cards, 2 * letter + 1)
        if pure + tainted:  # slots that no card can match make no difference, so more lines share an answer
            supplies.append((min(count_of(letters, letter), pure + tainted), pure, tainted))
    tainted = sum([card & 1 for card in cards])
    return search(tuple(sorted(supplies)), tainted, len(cards) // len(letters), len(letters))


@lru_cache(maxsize=16384)
def search(supplies: tuple[_Supply, ...], tainted: int, sets: int, size: int) -> tuple[Faults, ...]:
    partials = {0}
    for slots, pure, impure in supplies:
        shares: list[int] = []
        _add_shares(shares, 0, sets, slots, pure, impure, False)
        partials = {_in_order(both, sets) for both in {partial + share for partial in partials for share in shares}}
    reachable: set[int] = set()  # of tallies
    for partial in partials:
        _fill_gaps(partial, sets, size, tainted, reachable)
    unbeaten: list[list[int]] = []
    for tally in sorted(reachable):  # a list that beats another has the smaller tally
        faults = _listed(tally)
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
            given = share << 8 | _PURE * good + bad
            _add_shares(shares, given, sets - 1, slots, pure - good, tainted - bad, has_gap or good + bad < slots)


def _in_order(partial: i64, sets: i64) -> int:
    """Sort the bytes, by insertion."""
    ordered: i64 = 0
    for count in range(sets):
        matching, shift = partial >> 8 * count & 255, i64(0)
        while ordered >> shift & 255 > matching:
            shift += 8
        ordered = (ordered >> shift << 8 | matching) << shift | ordered & (1 << shift) - 1
    return ordered


def _fill_gaps(partial: i64, sets: i64, size: i64, tainted: i64, reachable: set[int]) -> None:
    """Add every way to fill the gaps with what is left of the line's `tainted` cards, and with pure ones."""
    room: i64 = 0
    for index in range(sets):
        matching = partial >> 8 * index & 255
        tainted -= matching % _PURE
        room += size - matching // _PURE - matching % _PURE
    _fill_from(partial, sets, size, tainted, room, 0, reachable)


def _fill_from(partial: i64, sets: i64, size: i64, left: i64, room: i64, tally: i64, reachable: set[int]) -> None:
    if not sets:
        reachable.add(tally)
        return
    faults = size - (partial & 255) // _PURE
    gaps = faults - partial % _PURE
    room -= gaps
    for extra in range(max(left - room, i64(0)), min(gaps, left) + 1):
        _fill_from(partial >> 8, sets - 1, size, left - extra, room, tally + (1 << 3 * (faults + extra)), reachable)


def _listed(tally: i64) -> list[int]:
    """A tally has three bits for each number of faults, which count the sets that have so many."""
    listed: list[int] = []
    faults: i64 = 0
    while tally:
        for _ in range(tally & 7):
            listed.append(faults)
        tally >>= 3
        faults += 1
    return listed


def _beats(better: list[int], faults: list[int]) -> bool:
    return all(better[index] <= faults[index] for index in range(len(faults)))
