"""Moves as small integers: a verb in the low four bits, then a first argument in eight, then a second."""

from nightmarket.games.primitives.native import i64


def action(verb: i64, first: i64, second: i64 = 0) -> i64:
    return verb | first << 4 | second << 12


def verb_of(code: i64) -> int:
    return code & 15


def first_of(code: i64) -> int:
    return code >> 4 & 255


def second_of(code: i64) -> int:
    return code >> 12
