"""What a pack says is printed on a card, in the player's language."""

from __future__ import annotations

from nightmarket.games.base import Pack
from nightmarket.tui.i18n.language import _, named
from nightmarket.tui.i18n.prose import sentences

_IDENTITIES = ("id", "letter", "number")


def quoted_text(text: str) -> str:
    return _("“{text}”").format(text=text)


def printed_text(pack: Pack, card: str | int, *sections: str) -> str:
    """In quotation marks, or empty. `card` is the id, letter or number of a card in one of the pack's `sections`."""
    for section in sections:
        entries = pack.content.get(section, [])
        if isinstance(entries, dict):  # the texts themselves, by card
            texts = entries.get(card)
        else:
            texts = next((entry.get("text") for entry in entries if card in map(entry.get, _IDENTITIES)), None)
        if texts:
            return quoted_text(named(texts))
    return ""


def with_printed_text(words: str, pack: Pack, card: str | int, *sections: str) -> str:
    """The table's own `words` about a card, and then its printed text."""
    return sentences(words, printed_text(pack, card, *sections))
