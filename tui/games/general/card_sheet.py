"""The cards of a game that has no drawing for them: each key of its pack, with a card for each table in a list."""

from __future__ import annotations

from functools import partial
from typing import Any

from textual.geometry import Region

from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.games.card_sheet import CardSheet, SheetCard
from nightmarket.tui.games.printed_text import quoted_text
from nightmarket.tui.i18n.game_text import game_text
from nightmarket.tui.i18n.language import named
from nightmarket.tui.i18n.prose import clauses, labelled, listed
from nightmarket.tui.widgets.canvas import Canvas

CARD_SIZE = (18, 4)


class GeneralSheet(CardSheet):
    def sections(self) -> dict[str, list[SheetCard]]:
        return {
            plain(game_text(self.setup.game.name, key)): _cards(value)
            for key, value in self.setup.pack.content.items()
            if key not in ("format", "game", "id")
        }


def _cards(value: Any) -> list[SheetCard]:
    if not (isinstance(value, list) and all(isinstance(entry, dict) for entry in value)):
        return [SheetCard(rule=_words(value))]
    cards = []
    for number, entry in enumerate(value, 1):
        name = _translated(entry.get("name") or entry.get("id") or number)
        facts = _words({key: fact for key, fact in entry.items() if key not in ("name", "text")})
        printed = quoted_text(_translated(entry["text"])) if entry.get("text") else ""
        cards.append(SheetCard(CARD_SIZE, partial(_draw, name), name, facts, printed))
    return cards


def _draw(name: str, canvas: Canvas, at: Region) -> None:
    canvas.paragraph(canvas.box(at, "paper-edge on paper"), name, "bold paper-ink", centred=True)


def _translated(value: Any) -> str:
    return named({tag: str(text) for tag, text in value.items()}) if isinstance(value, dict) else _words(value)


def _words(value: Any) -> str:
    if isinstance(value, dict):
        return clauses(labelled(plain(key), _nested(inner)) for key, inner in value.items())
    return listed(map(_nested, value)) if isinstance(value, list) else plain(str(value))


def _nested(value: Any) -> str:
    return f"({_words(value)})" if isinstance(value, dict | list) else _words(value)
