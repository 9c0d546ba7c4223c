"""Pictures of the house items, four rows high, for the faces of tall cards."""

from __future__ import annotations

from functools import cache

HEIGHT = 4

# Two rows of dots to a line of text.
_DOTS = {
    "lamp": """
        ...#####...
        ..#######..
        .#########.
        .....#..#..
        .....#..#..
        .....#.....
        ...#####...
        ...........
    """,
    "phone": """
        .#########.
        ###.....###
        ##..###..##
        ...#####...
        ..###.###..
        .####.####.
        .#########.
        ...........
    """,
    "frame": """
        ###########
        #.........#
        #......#..#
        #..#......#
        #.###..#..#
        #########.#
        ###########
        ...........
    """,
    "candle": """
        .....#.....
        .....#.....
        ...........
        ....###....
        ....###....
        ....###....
        ..#######..
        ...........
    """,
    "clock": """
        ...#####...
        ..#..#..#..
        .#...#...#.
        .#...###.#.
        .#.......#.
        ..#.....#..
        ...#####...
        ...........
    """,
}
# Half blocks have no good stand-ins, so ASCII has drawings of its own.
_STROKES = {
    "lamp": ("   ___   ", "  /___\\  ", "    | '  ", "   _|_   "),
    "phone": ("  _____  ", " (_/ \\_) ", "  / O \\  ", " /_____\\ "),
    "frame": (".-------.", "| /\\  o |", "|/  \\/\\ |", "'-------'"),
    "candle": ("    (    ", "   .'.   ", "   | |   ", " __|_|__ "),
    "clock": ("  .---.  ", " /  |  \\ ", " \\  '- / ", "  '---'  "),
}


@cache
def picture(item: str, is_ascii: bool) -> tuple[str, ...]:
    """Empty for an item that has none."""
    if is_ascii:
        return _STROKES.get(item, ())
    rows = _DOTS.get(item, "").split()
    return tuple(
        "".join(" ▄▀█"[2 * (upper == "#") + (lower == "#")] for upper, lower in zip(*pair, strict=True))
        for pair in zip(rows[::2], rows[1::2], strict=True)
    )
