"""The lists of faults that a seller can reach by moving cards between sets, less the pointless ones.

The search places only the cards that match their slot, letter by letter; the rest fill the gaps as fakes. One of
those might match by luck, but that better list is found as well, so the unbeaten lists come out right. Sets are
alike, so a partial result is kept sorted, and put in every order only at the end.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import permutations
from operator import add, le
from typing import Final

from nightmarket.games.piles import count_of

Faults = tuple[int, ...]
_Supply = tuple[int, int, int]  # for one letter: slots in a set, pure cards, tainted cards
_Sets = tuple[int, ...]  # for each set: its matching cards, a pure one counted as `_PURE` and a tainted one as 1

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
    partials: set[_Sets] = {(0,) * sets}
    for supply in supplies:
        shares = _shares(supply, sets)
        partials = {tuple(sorted(map(add, partial, share))) for partial in partials for share in shares}
    reachable: set[int] = set()  # of tallies
    for partial in partials:
        _fill_gaps(partial, size, tainted, reachable)
    unbeaten: list[Faults] = []
    for faults in sorted([_listed(tally) for tally in reachable]):
        if not any(all(map(le, better, faults)) for better in unbeaten):
            unbeaten.append(faults)
    ordered = {order for faults in unbeaten for order in permutations(faults)}
    return tuple(sorted(ordered, key=lambda faults: (sum(faults), faults)))


def _shares(supply: _Supply, sets: int) -> list[_Sets]:
    """The ways to give the sets one letter's cards. It never pays to hold a tainted card back from a gap."""
    slots = supply[0]
    ways: list[tuple[_Sets, int, int, bool]] = [((), supply[1], supply[2], False)]
    for _ in range(sets):
        ways = [
            ((*share, _PURE * good + bad), pure - good, tainted - bad, has_gap or good + bad < slots)
            for share, pure, tainted, has_gap in ways
            for good in range(min(slots, pure) + 1)
            for bad in range(min(slots - good, tainted) + 1)
        ]
    return [share for share, _, tainted, has_gap in ways if not (tainted and has_gap)]


def _fill_gaps(partial: _Sets, size: int, tainted: int, reachable: set[int]) -> None:
    """Add every way to fill the gaps with what is left of the line's `tainted` cards, and with pure ones."""
    room = 0
    for matching in partial:
        tainted -= matching % _PURE
        room += size - matching // _PURE - matching % _PURE
    _fill_from(0, partial, size, tainted, room, 0, reachable)


def _fill_from(index: int, partial: _Sets, size: int, left: int, room: int, tally: int, reachable: set[int]) -> None:
    if index == len(partial):
        reachable.add(tally)
        return
    faults = size - partial[index] // _PURE
    gaps = faults - partial[index] % _PURE
    room -= gaps
    for extra in range(max(0, left - room), min(gaps, left) + 1):
        _fill_from(index + 1, partial, size, left - extra, room, tally + (1 << 3 * (faults + extra)), reachable)


def _listed(tally: int) -> Faults:
    """A tally has three bits for each number of faults, which count the sets that have so many."""
    listed: list[int] = []
    faults = 0
    while tally:
        for _ in range(tally & 7):
            listed.append(faults)
        tally >>= 3
        faults += 1
    return tuple(listed)
