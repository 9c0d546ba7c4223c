"""Moves as small integers: a verb in the low four bits, then a first argument in eight, then a second."""


def action(verb: int, first: int, second: int = 0) -> int:
    return verb | first << 4 | second << 12


def verb_of(code: int) -> int:
    return code & 15


def first_of(code: int) -> int:
    return code >> 4 & 255


def second_of(code: int) -> int:
    return code >> 12
