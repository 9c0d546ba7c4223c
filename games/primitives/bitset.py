"""A set of numbers from 0 to 61, such as seats or circles, kept as one integer with a bit for each member."""

from typing import Final

from nightmarket.games.primitives.native import i64

EVERY: Final = -1  # the set that has every number


def only(member: i64) -> i64:
    return _moved_up(1, member)


def _moved_up(bits: i64, places: i64) -> i64:
    """Takes the bits as an argument, since some versions of mypyc shift a literal in 32 bits and lose the rest."""
    return bits << places


def of(members: list[int]) -> i64:
    bits: i64 = 0
    for member in members:
        bits |= only(member)
    return bits


def all_below(bound: i64) -> i64:
    return only(bound) - 1


def has(bits: i64, member: i64) -> bool:
    return bits >> member & 1 == 1


def plus(bits: i64, member: i64) -> i64:
    return bits | only(member)


def minus(bits: i64, member: i64) -> i64:
    return bits & ~only(member)


def intersection(bits: i64, others: i64) -> i64:
    return bits & others


def difference(bits: i64, others: i64) -> i64:
    return bits & ~others


def lowest(bits: i64) -> i64:
    """The least member of a set that is not empty."""
    member: i64 = 0
    while not has(bits, member):
        member += 1
    return member


def size(bits: i64) -> int:
    count: i64 = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count
