"""The lists of faults that a seller can reach by moving cards between sets, less the pointless ones.

The search places only the cards that match their slot, letter by letter; the rest fill the gaps as fakes. One of
those might match by luck, but that better list is found as well, so the unbeaten lists come out right. Sets are
alike, so a partial result is kept sorted, and put in every order only at the end.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import permutations

Faults = tuple[int, ...]
_Supply = tuple[int, int, int]  # for one letter: slots in a set, pure cards, tainted cards
_Sets = tuple[tuple[int, int], ...]  # for each set: matching cards, and how many of those are tainted


def best_faults(cards: list[int], letters: list[int]) -> tuple[Faults, ...]:
    """The unbeaten lists for a line of `cards` whose sets each have the slots `letters`, fewest faults first."""
    supplies = [
        (letters.count(letter), cards.count(2 * letter), cards.count(2 * letter + 1)) for letter in set(letters)
    ]
    tainted = sum([card & 1 for card in cards])
    if len(cards) == len(letters):
        matching = sum([min(slots, pure + bad) for slots, pure, bad in supplies])
        return ((len(cards) - matching + tainted,),)
    return _search(tuple(sorted(supplies)), tainted, len(cards) // len(letters), len(letters))


@lru_cache(maxsize=4096)
def _search(supplies: tuple[_Supply, ...], tainted: int, sets: int, size: int) -> tuple[Faults, ...]:
    partials: set[_Sets] = {((0, 0),) * sets}
    for supply in supplies:
        partials = _share_out(partials, supply, sets)
    reachable: set[Faults] = set()
    for partial in partials:
        _fill_gaps(partial, size, tainted - sum([bad for _, bad in partial]), (), reachable)
    unbeaten: list[Faults] = []
    for faults in sorted(reachable):
        if not any(_no_worse(better, faults) for better in unbeaten):
            unbeaten.append(faults)
    ordered = {order for faults in unbeaten for order in permutations(faults)}
    return tuple(sorted(ordered, key=lambda faults: (sum(faults), faults)))


def _share_out(partials: set[_Sets], supply: _Supply, sets: int) -> set[_Sets]:
    """Give each set in turn some of one letter's cards."""
    slots = supply[0]
    stage: set[tuple[_Sets, _Sets, int, int]] = {((), partial, supply[1], supply[2]) for partial in partials}
    for _ in range(sets):
        following: set[tuple[_Sets, _Sets, int, int]] = set()
        for served, waiting, pure, tainted in stage:
            matching, bad = waiting[0]
            for pure_given in range(min(slots, pure) + 1):
                for bad_given in range(min(slots - pure_given, tainted) + 1):
                    grown = (matching + pure_given + bad_given, bad + bad_given)
                    following.add(
                        (tuple(sorted((*served, grown))), waiting[1:], pure - pure_given, tainted - bad_given)
                    )
        stage = following
    return {entry[0] for entry in stage}


def _fill_gaps(waiting: _Sets, size: int, tainted: int, faults: Faults, reachable: set[Faults]) -> None:
    """Spread the `tainted` cards left over in every way."""
    if not waiting:
        if tainted == 0:
            reachable.add(tuple(sorted(faults)))
        return
    matching, bad = waiting[0]
    gaps = size - matching
    for extra in range(min(gaps, tainted) + 1):
        _fill_gaps(waiting[1:], size, tainted - extra, (*faults, gaps + bad + extra), reachable)


def _no_worse(one: Faults, other: Faults) -> bool:
    return all(mine <= theirs for mine, theirs in zip(one, other, strict=True))
