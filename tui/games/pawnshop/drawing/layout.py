"""Sharing out the table. It starts from what fits 80 by 20, and spends any more room where it helps most."""

from __future__ import annotations

from dataclasses import dataclass

from textual.geometry import Region

_LEAST_HEIGHT = 20
_WIDEST = 168
_FULL_SEAT_WIDTH = 23  # the longest name beside a score


@dataclass(frozen=True)
class PawnshopLayout:
    seats: Region
    customers: Region
    goods: Region
    is_brief: bool  # the quests' perks are left to the pointer and Tab
    board: Region
    hand: Region
    quests: Region
    history: Region | None


def lay_out(area: Region, players: int, columns: int, rows: int) -> PawnshopLayout:
    """For a clue board of `columns` by `rows`. The line above each row of cards is left for its caption."""
    margin = max(0, area.width - _WIDEST) // 2
    area = area.shrink((0, margin, 0, margin))
    spare = area.height - _LEAST_HEIGHT

    def afford(lines: int, keeping: int = 0) -> int:
        nonlocal spare
        if spare < lines + keeping:
            return 0
        spare -= lines
        return lines

    is_brief, seat_lines = spare < 3, 2
    if not is_brief and area.width // players >= _FULL_SEAT_WIDTH:
        seat_lines += afford(3) + afford(max(0, rows - 4))
    customer_lines = 5 + afford(1)
    goods_lines = 3 + afford(1) + afford(3, keeping=3)
    seats, rest = area.split_horizontal(seat_lines)
    customers, rest = rest.split_horizontal(customer_lines + 1)
    goods, rest = rest.split_horizontal(goods_lines + 1)
    rest = rest.shrink((afford(1, keeping=2), 0, 0, 0))
    board, rest = rest.split_vertical(max(21, (6 if area.width >= 130 else 4) * columns + 3))
    history = None
    if rest.width >= 90:
        rest, history = rest.split_vertical(max(59, rest.width * 3 // 5))
    hand, quests = rest.shrink((0, 1, 0, 1)).split_horizontal(1 + afford(1) + afford(1, keeping=3))
    top = (1, 0, 0, 0)
    return PawnshopLayout(seats, customers.shrink(top), goods.shrink(top), is_brief, board, hand, quests, history)
