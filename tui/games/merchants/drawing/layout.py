"""Where each part of the board goes, for the room that there is."""

from __future__ import annotations

import itertools
from dataclasses import dataclass

from textual.geometry import Region

_CARD_SIZES = [(11, 7), (9, 7), (7, 7), (7, 5), (5, 5), (4, 5), (3, 5)]
_SMALL_SEAT = 4  # rows


@dataclass(frozen=True)
class MerchantsLayout:
    seats: Region
    stage: Region
    product: Region
    line: Region
    hand: Region
    skills: Region
    panel: Region
    history: Region | None  # in a narrow window the history shares the panel


def lay_out(area: Region) -> MerchantsLayout:
    history = None
    if area.width >= 124:
        area, history = area.split_vertical(-min(46, area.width // 4 + 3))
        area = area.shrink((0, 1, 0, 1))
    tall = area.height >= 29
    gap = int(area.height >= 33)
    seats, rest = area.shrink((gap, 0, 0, 0)).split_horizontal(6 if tall else _SMALL_SEAT)
    stage, mine = rest.split_horizontal(-12 - gap if tall else -9)
    mine = mine.shrink((gap, 0, 0, 0))
    margin = int(stage.width >= 90)
    width, height = (22, 11) if margin and stage.height >= 11 else (17, 7)
    product = Region(stage.x + 2 * margin, stage.y + (stage.height - height) // 2, width, height)
    line = Region.from_corners(product.right + 1, stage.y, stage.right, stage.bottom)
    cards, panel = mine.split_vertical(-max(38, mine.width * 2 // 5))
    hand, skills = cards.split_horizontal(8 if tall else 6)
    return MerchantsLayout(seats, stage, product, line, hand, skills, panel, history)


def slot_regions(area: Region, sets: int, size: int) -> list[Region]:
    """The biggest cards that fit, set by set. Each row of cards has a free row above it and one below."""
    shapes = [(width, height, across) for width, height in _CARD_SIZES for across in range(sets, 0, -1)]
    # At one height, even rows look better than wider cards.
    shapes.sort(key=lambda shape: (-shape[1], sets % shape[2] != 0))
    for (width, height, across), gap in itertools.product(shapes, (1, 0)):
        rows, set_width = -(-sets // across), size * (width + gap) - gap
        set_step = set_width + 1 + 2 * gap
        spare_x = area.width - (across - 1) * set_step - set_width
        spare_y = area.height - rows * (height + 2)
        if spare_x >= 0 and spare_y >= 0:
            first = Region(area.x + spare_x // 2, area.y + spare_y // 2 + 1, width, height)
            return [
                first.translate((number % across * set_step + slot * (width + gap), number // across * (height + 2)))
                for number in range(sets)
                for slot in range(size)
            ]
    return fan(Region(area.x, area.y + 1, area.width, 5), sets * size, 3)


def fan(area: Region, count: int, widest: int) -> list[Region]:
    """Cards side by side, narrower when there are many, and at last overlapping."""
    widths = sorted({widest, min(widest, 9), min(widest, 7), min(widest, 5), min(widest, 4), 3}, reverse=True)
    # A gap between cards is worth more than their width, so long as their names fit.
    shapes = [(width, width + 1) for width in widths if width >= 7]
    for width, step in shapes + [(width, width + gap) for width in widths for gap in (1, 0)]:
        if (count - 1) * step + width <= area.width:
            return [Region(area.x + index * step, area.y, width, area.height) for index in range(count)]
    return [Region(area.x + index * (area.width - 3) // (count - 1), area.y, 3, area.height) for index in range(count)]
