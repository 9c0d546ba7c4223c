"""A list of up to six numbers below 256, kept as one integer with a byte for each.

Adding two such lists adds their items in pairs. The length is not kept: the items past the end are 0.
"""

from nightmarket.games.primitives.native import i64


def first(packed: i64) -> i64:
    return packed & 255


def rest(packed: i64) -> i64:
    return packed >> 8


def prepend(packed: i64, item: i64) -> i64:
    return packed << 8 | item


def insert_sorted(packed: i64, item: i64) -> i64:
    """For a list that has its largest item first."""
    largest = packed & 255
    return packed << 8 | item if largest <= item else insert_sorted(packed >> 8, item) << 8 | largest


def sort(packed: i64) -> i64:
    """The largest item first."""
    ordered: i64 = 0
    while packed:
        ordered = insert_sorted(ordered, packed & 255)
        packed >>= 8
    return ordered


def pack(items: tuple[int, ...]) -> i64:
    packed: i64 = 0
    for index in range(len(items) - 1, -1, -1):
        packed = prepend(packed, items[index])
    return packed


def unpack(packed: i64, length: i64) -> list[int]:
    items: list[int] = []
    for _ in range(length):
        items.append(first(packed))
        packed = rest(packed)
    return items
