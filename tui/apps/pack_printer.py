"""Printing a pack's cards to a terminal or a pipe, for `pack show`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, zip_longest

from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style
from textual.color import Color
from textual.geometry import Region

from nightmarket.games.catalogue import Setup, find_plugin
from nightmarket.tui.games.card_sheet import CardSheet, SheetCard
from nightmarket.tui.games.general.card_sheet import GeneralSheet
from nightmarket.tui.i18n.language import _, named
from nightmarket.tui.i18n.prose import wrap
from nightmarket.tui.theme.filters import StandIns
from nightmarket.tui.theme.ink_styles import pen_style
from nightmarket.tui.theme.terminal import Look
from nightmarket.tui.widgets.canvas import Canvas

GAP = 2
NARROWEST_WORDS = 20
Line = list[Segment]


def print_pack(setup: Setup, look: Look, console: Console) -> None:
    """Raises `BadInput` if the game's own sheet cannot be loaded."""
    plugin = find_plugin(setup.game.name)
    sheet: CardSheet = plugin.load(plugin.card_sheet)(setup) if plugin.card_sheet else GeneralSheet(setup)
    for line in _lines(sheet, look, console):
        fitted = StandIns(look).apply(line, Color(0, 0, 0)) if look.draws_in_ascii else line
        console.print(Segments([*fitted, Segment.line()]), end="", crop=False)


def _lines(sheet: CardSheet, look: Look, console: Console) -> Iterator[Line]:
    title = _("{game}: the pack {pack}").format(game=named(sheet.setup.game.title), pack=sheet.setup.pack_name())
    yield [Segment(title, Style(bold=True))]
    for heading, cards in sheet.sections().items():
        if cards:
            yield from ([], [Segment(heading, Style(bold=True, underline=True))])
        for row in _rows(cards, console.width):
            width = sum(card.size[0] + 1 for card in row) - 1
            indent = width + GAP if width else 0
            # A pipe gets each sentence on one line, so that it can be searched for.
            words = _words(row[0], max(NARROWEST_WORDS, console.width - indent) if console.is_terminal else None)
            for picture, beside in zip_longest(_picture(row, width, look), words):
                yield [
                    *(picture or [Segment(" " * width)]),
                    *([Segment(" " * (indent - width)), beside] if beside else []),
                ]


def _rows(cards: list[SheetCard], width: int) -> Iterator[list[SheetCard]]:
    for has_words, run in groupby(cards, lambda card: bool(card.heading or card.rule or card.printed)):
        alike = list(run)
        across = 1 if has_words else max(1, (width + 1) // (max(card.size[0] for card in alike) + 1))
        yield from (alike[start : start + across] for start in range(0, len(alike), across))


def _words(card: SheetCard, width: int | None) -> list[Segment]:
    rule = card.rule.removesuffix(card.printed).rstrip()
    paragraphs = [(card.heading, Style(bold=True)), (rule, Style()), (card.printed, Style(italic=True))]
    return [
        Segment(line, style) for text, style in paragraphs if text for line in (wrap(text, width) if width else [text])
    ]


def _picture(row: list[SheetCard], width: int, look: Look) -> Iterator[Line]:
    canvas, x = Canvas(width, max(card.size[1] for card in row), look.draws_in_ascii), 0
    for card in row:
        if card.draw is not None:
            card.draw(canvas, Region(x, 0, *card.size))
        x += card.size[0] + 1
    for chars, inks, grounds in canvas.rows:
        yield [
            Segment(
                "".join(char for char, _ink, _ground in run),
                pen_style(look, ink.removeprefix("bold "), ground, ink.startswith("bold ")),
            )
            for (ink, ground), run in groupby(zip(chars, inks, grounds, strict=True), lambda cell: cell[1:])
        ]
