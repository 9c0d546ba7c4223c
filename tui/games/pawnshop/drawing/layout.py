"""Sharing out the table. It starts from what fits 80 by 20, and spends any more room where it helps most."""

from __future__ import annotations

from dataclasses import dataclass

from textual.geometry import Region

_LEAST_HEIGHT = 20
_WIDEST = 168


@dataclass(frozen=True)
class PawnshopLayout:
    seats: Region
    customers: Region
    goods: Region
    has_captions: bool  # a line above each row
    board: Region
    hand: Region
    quests: Region
    history: Region | None


def lay_out(area: Region, columns: int, rows: int) -> PawnshopLayout:
    """For a clue board of `columns` by `rows`."""
    margin = max(0, area.width - _WIDEST) // 2
    area = area.shrink((0, margin, 0, margin))
    spare = area.height - _LEAST_HEIGHT

    def afford(lines: int, keeping: int = 0) -> int:
        nonlocal spare
        if spare < lines + keeping:
            return 0
        spare -= lines
        return lines

    seat_lines = 5 + afford(max(0, rows - 4))
    captions = afford(2) // 2
    customer_lines = 4 + afford(2)
    goods_lines = 3 + afford(1) + afford(3, keeping=3)
    seats, rest = area.split_horizontal(seat_lines)
    customers, rest = rest.split_horizontal(customer_lines + captions)
    goods, rest = rest.split_horizontal(goods_lines + captions)
    rest = rest.shrink((afford(1, keeping=2), 0, 0, 0))
    board, rest = rest.split_vertical(max(21, (6 if area.width >= 130 else 4) * columns + 3))
    history = None
    if rest.width >= 90:
        rest, history = rest.split_vertical(max(59, rest.width * 3 // 5))
    hand, quests = rest.shrink((0, 1, 0, 1)).split_horizontal(1 + afford(1) + afford(1, keeping=3))
    top = (captions, 0, 0, 0)
    return PawnshopLayout(seats, customers.shrink(top), goods.shrink(top), bool(captions), board, hand, quests, history)
