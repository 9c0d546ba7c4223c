"""Lines and lists in any language. Rich and Textual break lines only at spaces, and Chinese has none."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from rich.cells import cell_len, chop_cells
from textual.content import Content
from textual.css.styles import RulesMap
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions

from nightmarket.tui.i18n.language import _, pgettext

_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uff60\U00020000-\U0003ffff"
_OPENING, _CLOSING = "（「『《〈“(", "，。、；：！？）」』》〉”…),.;:!?"
# What stays on one line: a wide character or a word, with the punctuation that clings to it and any spaces after.
# It is compiled on first use, since its ranges make that slow.
_PIECE = rf" *[{_OPENING}]*(?:[{_WIDE}]|[^ {_WIDE}]+)[{_CLOSING}]* *| +"


def listed(parts: Iterable[str]) -> str:
    """Names or things, with the language's own comma between them."""
    return pgettext("between the things of a list", ", ").join(parts)


def clauses(parts: Iterable[str]) -> str:
    return pgettext("between the clauses of a sentence", "; ").join(parts)


def sentences(first: str, second: str) -> str:
    """Either may be empty. Not every language puts a space between them."""
    return _("{first} {second}").format(first=first, second=second) if first and second else first + second


def labelled(label: str, text: str) -> str:
    return _("{label}: {text}").format(label=label, text=text)


def money(amount: int, signed: bool = False) -> str:
    return ("-" if amount < 0 else "+" if signed else "") + _("${amount}").format(amount=abs(amount))


@lru_cache(maxsize=512)
def wrap(text: str, width: int) -> tuple[str, ...]:
    return tuple(line.plain.rstrip() for line in wrapped(Content(text), width))


def wrapped(content: Content, width: int) -> list[Content]:
    return _broken(content, width).wrap(max(2, width))


class Prose(Content):
    """Content that a widget wraps as `wrapped` does."""

    @classmethod
    def of(cls, words: Content | str) -> Prose:
        return cls(words) if isinstance(words, str) else cls(words.plain, list(words.spans))

    def get_height(self, rules: RulesMap, width: int) -> int:
        return Content.get_height(self._within(rules, width), rules, width)

    def render_strips(self, width: int, height: int | None, style: Style, options: RenderOptions) -> list[Strip]:
        return Content.render_strips(self._within(options.rules, width), width, height, style, options)

    def _within(self, rules: RulesMap, width: int) -> Content:
        return self if rules.get("text_wrap") == "nowrap" else _broken(self, width)


def _broken(content: Content, width: int) -> Content:
    """With a newline wherever a line of wide characters should break. Other lines are left to Textual."""
    breaks, start = [], 0
    for line in content.plain.split("\n"):
        if cell_len(line) > len(line):
            breaks += [start + offset for offset in _breaks(line, max(2, width))]
        start += len(line) + 1
    if not breaks:
        return content
    return Content("\n").join(part.rstrip() for part in content.divide(breaks))


def _breaks(line: str, width: int) -> list[int]:
    breaks, offset, used = [], 0, 0
    for piece in re.findall(_PIECE, line):
        for part in chop_cells(piece, width) if cell_len(piece.rstrip()) > width else [piece]:
            if used and used + cell_len(part.rstrip()) > width:
                breaks.append(offset)
                used = 0
            offset, used = offset + len(part), used + cell_len(part)
    return breaks
