"""What an ink on a ground comes to, in each look. A ground is an ink used as a background."""

from __future__ import annotations

from functools import cache

from rich.color import Color
from rich.segment import Segment
from rich.style import Style

from nightmarket.tui.theme import palettes
from nightmarket.tui.theme.colours import INKS, LIGHT_INKS
from nightmarket.tui.theme.palettes import BLACK, LIGHT_SIXTEEN, SIXTEEN, WHITE, contrast, rgb
from nightmarket.tui.theme.terminal import Look

TABLE = ("night", "felt", "raised", "outline")  # the grounds that change with the theme
CARDS = ("paper", "tainted", "back", "skill")
LEAST_CONTRAST = 3

_PALE_GREY, _DARK_GREY = "#d0d0d0", "#444444"


def colour(look: Look, value: palettes.Rgb) -> Color:
    return Color.from_ansi(palettes.among_256(value)) if look.colours == "256" else Color.from_rgb(*value)


@cache
def pen_style(look: Look, ink: str, ground: str, bold: bool = False) -> Style:
    if look.colours == "none":
        return _without_colour(ink, ground, bold)
    if look.is_light and ink == "paper" and ground in TABLE:
        ink = "plain"
    if look.colours == "16":
        return _among_16(look, ink, ground, bold)
    front, back = INKS[ink], INKS[ground]
    if ink == "quiet" and ground in ("tainted", "back", "skill"):
        front = _PALE_GREY
    elif ink.startswith("clue-") and ground == "outline":
        back = _DARK_GREY
    if look.is_light and ground in (*TABLE, "paper"):
        front, back = LIGHT_INKS[ink], _PALE_GREY if ground == "outline" else LIGHT_INKS[ground]
    return Style(color=colour(look, rgb(front)), bgcolor=colour(look, rgb(back)), bold=bold)


def _among_16(look: Look, ink: str, ground: str, bold: bool) -> Style:
    inks = LIGHT_SIXTEEN if look.is_light and ground in (*TABLE, "paper") else SIXTEEN
    front, back = inks[ink], inks[ground]
    # There are too few greys for both bands and buttons, so one of the two is underlined.
    is_ruled = ground == ("outline" if look.is_light else "raised")
    if is_ruled:
        back = inks["raised"] if look.is_light else BLACK
    if contrast(rgb(front), rgb(back)) < LEAST_CONTRAST and (ground not in TABLE or ink not in TABLE):
        front = max(BLACK, WHITE, key=lambda number: contrast(rgb(number), rgb(back)))
    # Many terminals show bold black as grey.
    bold = bold and (front != BLACK or ground in TABLE)
    return Style(color=Color.from_ansi(front), bgcolor=Color.from_ansi(back), bold=bold, underline=is_ruled or None)


def _without_colour(ink: str, ground: str, bold: bool) -> Style:
    """Cards are outlines, so that reverse is left for the header, badges and the focus."""
    is_card = ground in CARDS or ink in ("lantern", "paper-ink")
    if ground in TABLE or ground == "plain" or is_card:
        bold = bold or ink == "gold"
        is_faint = ink in ("outline", "raised") and not bold
        return Style(bold=bold, dim=is_faint, underline=ground in ("raised", "outline", "plain"))
    return Style(reverse=True, bold=ground == "gold" or (bold and ground == "lantern"))


def is_pixels(text: str, ink: str) -> bool:
    """Whether a run is half blocks that stand for surfaces: a small clue board, or the rim of a die."""
    if ink == "paper":
        return not text.strip("▀▄")
    return ink.startswith(("outline", "clue-")) and not text.strip("▀")


def pixels(look: Look, text: str, ink: str, ground: str) -> Segment:
    """Where the two halves cannot differ in colour, the shape tells which of them is lit."""
    if ink == "paper" and not look.has_pixels:
        return Segment("─" * len(text), pen_style(look, "plain", ground))
    if look.has_pixels and (look.colours != "16" or ink == "paper"):
        front, back = (pen_style(look, "plain", half).bgcolor for half in (ink, ground))
        return Segment(text, Style(color=front, bgcolor=back))
    lit = [half for half in (ink, ground) if half not in TABLE]
    shape = "·▄▀█"[2 * (ink in lit) + (ground in lit)]
    return Segment(text.replace("▀", shape), pen_style(look, lit[0] if lit else "outline", "felt"))
