"""The terminal's numbered colours, and which of the first 16 each ink gets."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

Rgb = tuple[int, int, int]

BLACK, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, SILVER, GREY = range(9)
BRIGHT = 8
WHITE = BRIGHT + SILVER

# As xterm shows them. Each terminal has its own shades, and few have less contrast than these.
_XTERM = (
    "000000 cd0000 00cd00 cdcd00 0000ee cd00cd 00cdcd e5e5e5 7f7f7f ff0000 00ff00 ffff00 5c5cff ff00ff 00ffff ffffff"
)
_CUBE = (0, 95, 135, 175, 215, 255)

SIXTEEN = {
    "night": BLACK,
    "felt": BLACK,
    "raised": GREY,
    "outline": GREY,
    "quiet": SILVER,
    "plain": WHITE,
    "gold": BRIGHT + YELLOW,
    "lantern": RED,
    "good": BRIGHT + GREEN,
    "bad": BRIGHT + RED,
    "paper": WHITE,
    "paper-ink": BLACK,
    "paper-edge": GREY,
    "tainted": MAGENTA,
    "tainted-ink": WHITE,
    "tainted-edge": SILVER,
    "back": RED,
    "back-ink": SILVER,
    "skill": BLUE,
    "skill-ink": BRIGHT + CYAN,
    "clue-red": BRIGHT + RED,
    "clue-yellow": YELLOW,
    "clue-blue": CYAN,
    "clue-green": GREEN,
    "clue-purple": BRIGHT + MAGENTA,
    "clue-orange": SILVER,
    "seat-0": BRIGHT + CYAN,
    "seat-1": YELLOW,
    "seat-2": GREEN,
    "seat-3": BRIGHT + MAGENTA,
    "seat-4": BRIGHT + BLUE,
    "seat-5": SILVER,
}
# Yellow, green and cyan cannot be read on white.
LIGHT_SIXTEEN = SIXTEEN | {
    "night": WHITE,
    "felt": WHITE,
    "raised": SILVER,
    "quiet": GREY,
    "plain": BLACK,
    "gold": BLUE,
    "good": BLACK,
    "bad": RED,
    "paper": SILVER,
    "tainted-ink": MAGENTA,
    "tainted-edge": MAGENTA,
    "back-ink": RED,
    "skill-ink": MAGENTA,
    "clue-red": RED,
    "clue-yellow": GREY,
    "clue-blue": BLUE,
    "clue-green": BLACK,
    "clue-purple": MAGENTA,
    "clue-orange": BRIGHT + RED,
    "seat-0": BLUE,
    "seat-1": RED,
    "seat-2": BLACK,
    "seat-3": MAGENTA,
    "seat-5": GREY,
}


def rgb(colour: str | int) -> Rgb:
    """Of `#rrggbb`, or of one of the first 16."""
    red, green, blue = bytes.fromhex(_XTERM.split()[colour] if isinstance(colour, int) else colour[1:])
    return red, green, blue


def distance(one: Sequence[int], other: Sequence[int]) -> int:
    return sum((a - b) ** 2 for a, b in zip(one, other, strict=True))


@cache
def among_256(colour: Rgb) -> int:
    """Exact for a colour of that palette, which Rich's own rounding is not among the pale greys."""
    red, green, blue = steps = [min(range(6), key=lambda step: abs(_CUBE[step] - part)) for part in colour]
    grey = min(23, max(0, round((sum(colour) / 3 - 8) / 10)))
    if distance(colour, [8 + 10 * grey] * 3) < distance(colour, [_CUBE[step] for step in steps]):
        return 232 + grey
    return 16 + 36 * red + 6 * green + blue


def contrast(one: Rgb, other: Rgb) -> float:
    """WCAG's ratio, from 1 to 21."""
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: Rgb) -> float:
    red, green, blue = (part / 3294.6 if part <= 10 else ((part / 255 + 0.055) / 1.055) ** 2.4 for part in colour)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
