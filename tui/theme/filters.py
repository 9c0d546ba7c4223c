"""The last step of every widget's drawing, which fits its colours and its characters to the look."""

from __future__ import annotations

from functools import cache, lru_cache, partial

from rich.color import Color, ColorType
from rich.segment import Segment
from rich.style import Style
from textual.color import Color as Backdrop
from textual.filter import LineFilter
from textual.scrollbar import ScrollBarRender

from nightmarket.tui.theme.ascii import to_ascii, to_narrow
from nightmarket.tui.theme.colours import INKS, LIGHT_INKS
from nightmarket.tui.theme.ink_styles import TABLE, colour, pen_style
from nightmarket.tui.theme.palettes import Rgb, distance, rgb
from nightmarket.tui.theme.terminal import Look

_GREY_SPREAD = 24


class StandIns(LineFilter):
    """Swaps the characters that an ASCII or a narrow look does without."""

    def __init__(self, look: Look) -> None:
        super().__init__()
        self._swap = to_narrow if look.is_narrow else partial(to_ascii, keep_chinese=look.keeps_chinese)

    def apply(self, segments: list[Segment], background: Backdrop) -> list[Segment]:
        return [segment if segment.text.isascii() else self._swapped(segment) for segment in segments]

    def _swapped(self, segment: Segment) -> Segment:
        text, style, _ = segment
        is_end_of_scrollbar = text in ScrollBarRender.VERTICAL_BARS and style is not None and style.meta
        return Segment(" " if is_end_of_scrollbar else self._swap(text), style)


class Recolour(LineFilter):
    """Tells from a stylesheet's colours which inks were meant, and gives them the look's pen."""

    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self._inks = {name: rgb(value) for name, value in (LIGHT_INKS if look.is_light else INKS).items()}
        self._restyle = lru_cache(maxsize=2048)(self._restyled)
        self._name = cache(self._find_name)
        self._nearest = cache(self._find_nearest)

    def apply(self, segments: list[Segment], background: Backdrop) -> list[Segment]:
        restyle = self._restyle
        return [Segment(text, style and restyle(style, "▀" in text)) for text, style, _ in segments]

    def _restyled(self, style: Style, is_picture: bool) -> Style:
        if self._look.colours in ("16", "none"):
            return self._among_few(style)
        front, back = _value(style.color), _value(style.bgcolor)
        ink, ground = front and self._name(front), back and self._name(back)
        if ink and ground and not is_picture:
            return style + pen_style(self._look, ink, ground, bool(style.bold))
        return style + Style(color=front and colour(self._look, front), bgcolor=back and colour(self._look, back))

    def _among_few(self, style: Style) -> Style:
        if style.color is None and style.bgcolor is None:
            return style
        ink, ground = self._nearest(style.color, "plain"), self._nearest(style.bgcolor, "night")
        pen = pen_style(self._look, ink, ground, bool(style.bold))
        if self._look.colours == "16":  # a picture chooses among the 16 by itself
            pen += Style(color=_if_standard(style.color), bgcolor=_if_standard(style.bgcolor))
        return style.without_color + pen + Style(underline=style.underline or None)

    def _find_name(self, value: Rgb) -> str | None:
        """Textual's rounding can leave a theme's colour off by one."""
        return next((name for name, known in self._inks.items() if distance(value, known) <= 3), None)

    def _find_nearest(self, shade: Color | None, default: str) -> str:
        value = _value(shade)
        if value is None:
            return default
        if name := self._name(value):
            return name
        # A blend is a tint, or else the dimmed screen behind a dialog, which must not light up again.
        inks = self._inks
        if distance(value, inks["night"]) < 3 * 90**2:
            return "night" if default == "night" else "outline"
        is_grey = max(value) - min(value) < _GREY_SPREAD
        names = [name for name in inks if (name in (*TABLE, "quiet", "plain")) == is_grey and name != "paper-ink"]
        return min(names, key=lambda name: distance(value, inks[name]))


def _value(shade: Color | None) -> Rgb | None:
    return None if shade is None or shade.is_default else shade.get_truecolor()


def _if_standard(shade: Color | None) -> Color | None:
    return shade if shade is not None and shade.type == ColorType.STANDARD else None
