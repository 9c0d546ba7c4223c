"""What checking a pack needs beyond `FileChecker`."""

from __future__ import annotations

import re
import sys
from typing import Any, Final

from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.files.checking import BadValue, FileChecker, Reader, as_is, known_version, one_of, text, value_of
from nightmarket.games.names import composed, is_word, without_controls

PACK_FORMAT: Final = 1
MAX_DECK: Final = 500
MAX_NAME: Final = 40
MAX_CARD_TEXT: Final = 300
MAX_LANGUAGES: Final = 8

CardKeys = dict[str, Any]


class BadPack(BadInput):
    """Its message lists every mistake."""


def identifier(value: Any) -> str:
    """Ids are words in move strings, so they hold no spaces or signs."""
    word = composed(text(value))
    if len(word) > MAX_NAME or not is_word(word):
        raise BadValue(f"must be one word of up to {MAX_NAME} letters, digits, - or _, not {quoted(value)}")
    return word


def names(value: Any) -> dict[str, str]:
    return _by_language(value, MAX_NAME)


def printed_text(value: Any) -> dict[str, str] | None:
    """What is printed on a card. A blank text is none, so the card has no such key."""
    return _by_language(value, MAX_CARD_TEXT) or None


def _by_language(value: Any, most: int) -> dict[str, str]:
    given = {"en": value} if isinstance(value, str) else value
    if not isinstance(given, dict) or len(given) > MAX_LANGUAGES:
        raise BadValue(f'must be like {{ en = "Flour", zh-TW = "麵粉" }}, in up to {MAX_LANGUAGES} languages')
    clean: dict[str, str] = {}
    for tag, name in given.items():
        language = re.fullmatch(r"([A-Za-z]{2,3})(?:[-_]([A-Za-z]{2,4}))?", str(tag).strip())
        if language is None:
            raise BadValue(f"{quoted(tag)} is not a language, such as en or zh-TW")
        words = " ".join(text(name, sys.maxsize).split())
        if len(words) > most:
            raise BadValue(f"has {len(words):,} characters, over the limit of {most}")
        if without_controls(words) != words:
            raise BadValue(f"{quoted(words)} holds a control or invisible character")
        if words:
            clean[language[1].lower() + (f"-{language[2].upper()}" if language[2] else "")] = words
    return clean


def _not_null(value: Any) -> Any:
    if value is None:  # TOML has no null, but a pack can also come as JSON
        raise BadValue("is missing")
    return value


class PackChecker(FileChecker):
    def __init__(self) -> None:
        super().__init__()
        self._top_keys: list[str] = []
        self._sections: dict[str, list[str]] = {}  # by key, those whose cards take it

    def top(self, raw: dict[str, Any], game: str, required: list[str], optional: list[str]) -> CardKeys:
        """The keys that every pack has, and the game's own sections, still unread."""
        common = {"format": known_version(PACK_FORMAT, "format"), "game": one_of([game], "game"), "id": identifier}
        self._top_keys = [*common, *required, *optional]
        return self.table("", raw, common | dict.fromkeys(required, _not_null), dict.fromkeys(optional, as_is))

    def cards(
        self, pack: CardKeys, section: str, most: int, required: dict[str, Reader], optional: dict[str, Reader]
    ) -> list[tuple[str, CardKeys]]:
        """Read a section in place, and return each card with its label. The first required key identifies a card."""
        identity = next(iter(required))
        optional = optional | {"name": names, "text": printed_text}
        for key in required | optional:
            self._sections.setdefault(key, []).append(section)
        labelled: list[tuple[str, CardKeys]] = []
        seen: set[str] = set()
        for position, raw in enumerate(self.entries(pack, section, most), 1):
            if not isinstance(raw, dict):
                self.report(section, f"entry {position}", "must be a card, in { }")
                continue
            called = value_of(raw, identity)
            where = f"{section}, entry {position}" if called is None else f"{section}, {identity} {quoted(called, 44)}"
            card = self.table(where, raw, required, optional)
            if identity in card:
                if str(card[identity]).lower() in seen:
                    self.report(where, identity, "another card has it too")
                seen.add(str(card[identity]).lower())
                card["name"] = card.get("name") or {"en": str(card[identity])}
            labelled.append((where, card))
        pack[section] = [card for _, card in labelled]
        return labelled

    def dependent_keys(self, where: str, card: CardKeys, main_key: str, needed_by: list[str], keys: list[str]) -> None:
        """`keys` must be there when the card's `main_key` (such as its effect) is one of `needed_by`, and only then."""
        for key in keys:
            if any(self.has_reported(where, name) for name in (main_key, key)):
                continue
            if card.get(main_key) in needed_by and key not in card:
                self.report(where, key, f"is missing; the {main_key} {card[main_key]} needs it")
            elif card.get(main_key) not in needed_by and card.get(key):
                self.report(where, key, f"does nothing here; it goes with the {main_key} {' or '.join(needed_by)}")

    def has_reported(self, where: str, key: str) -> bool:
        return any(
            mistake.startswith(f"{where}: {key}:") or (mistake.startswith(f"{where}:") and f"mean {key}?" in mistake)
            for mistake in self.mistakes
        )

    def deck_size(self, section: str, size: int, least: int, why: str = "") -> None:
        if size < least:
            self.report("", section, f"too few cards to deal: there are {size}, and {why} {least}")
        elif size > MAX_DECK:
            self.report("", section, f"there are {size:,} cards, over the limit of {MAX_DECK}")

    def finish(self, pack: CardKeys) -> CardKeys:
        if self.mistakes:
            self.redirect_keys(
                dict.fromkeys(self._top_keys, "at the top of the file, above any line in [ ]")
                | {key: f"on a card in {' or '.join(sections)}" for key, sections in self._sections.items()}
            )
            count = "1 mistake" if len(self.mistakes) == 1 else f"{len(self.mistakes)} mistakes"
            raise BadPack("\n  ".join([f"the pack has {count}:", *self.shown()]))
        return pack
