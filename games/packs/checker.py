"""Checking a pack as people type it: forgiving about case and spaces, and reporting every mistake at once."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import Any, Final

from nightmarket.games.errors import BadInput, quoted

PACK_FORMAT: Final = 1
MAX_DECK: Final = 500
MAX_TEXT: Final = 40
MAX_LANGUAGES: Final = 8
MAX_SHOWN: Final = 60

Card = dict[str, Any]
Reader = Callable[[Any], Any]
"""Returns a value in its clean form, or raises `Mistake`."""


class Mistake(Exception):
    pass


class BadPack(BadInput):
    def __init__(self, mistakes: list[str]) -> None:
        shown = mistakes[:MAX_SHOWN] + [f"and {len(mistakes) - MAX_SHOWN} more"] * (len(mistakes) > MAX_SHOWN)
        count = "1 mistake" if len(mistakes) == 1 else f"{len(mistakes)} mistakes"
        super().__init__(f"the pack has {count}:\n  " + "\n  ".join(shown))


def suggestion(word: str, choices: Iterable[str]) -> str:
    known = list(choices)
    nearest = get_close_matches(word[:MAX_TEXT], known, n=1)
    return f"did you mean {nearest[0]}?" if nearest else f"choose from: {', '.join(known)}"


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise Mistake(f"must be text in quotes, not {quoted(value)}")
    if len(value.strip()) > 3 * MAX_TEXT + 8:
        raise Mistake(f"is far too long, at {len(value):,} characters")
    return value.strip()


def whole(low: int, high: int) -> Reader:
    def read(value: Any) -> int:
        if isinstance(value, bool) or not isinstance(value, int) or not low <= value <= high:
            raise Mistake(f"must be a whole number from {low} to {high}, not {quoted(value)}")
        return value

    return read


def one_of(choices: Iterable[str], what: str = "value") -> Reader:
    known = {choice.lower(): choice for choice in choices}

    def read(value: Any) -> str:
        word = text(value).lower()
        if word not in known:
            raise Mistake(f"unknown {what} {quoted(value)}; {suggestion(word, known.values())}")
        return known[word]

    return read


def identifier(value: Any) -> str:
    """Ids are words in move strings, so they hold no spaces or signs."""
    word = text(value)
    if len(word) > MAX_TEXT or not re.fullmatch(r"\w[\w-]*", word):
        raise Mistake(f"must be one word of up to {MAX_TEXT} letters, digits, - or _, not {quoted(value)}")
    return word


def names(value: Any) -> dict[str, str]:
    given = {"en": value} if isinstance(value, str) else value
    if not isinstance(given, dict) or len(given) > MAX_LANGUAGES:
        raise Mistake(f'must be like {{ en = "Flour", zh-TW = "麵粉" }}, in up to {MAX_LANGUAGES} languages')
    clean: dict[str, str] = {}
    for tag, name in given.items():
        language = re.fullmatch(r"([A-Za-z]{2,3})(?:[-_]([A-Za-z]{2,4}))?", str(tag).strip())
        if language is None:
            raise Mistake(f"{quoted(tag)} is not a language, such as en or zh-TW")
        words = " ".join(text(name).split())
        if len(words) > MAX_TEXT:
            raise Mistake(f"has {len(words)} characters, over the limit of {MAX_TEXT}")
        if not words.isprintable():
            raise Mistake(f"{quoted(words)} holds a control or invisible character")
        if words:
            clean[language[1].lower() + (f"-{language[2].upper()}" if language[2] else "")] = words
    return clean


def as_is(value: Any) -> Any:
    return value


def _not_null(value: Any) -> Any:
    if value is None:  # TOML has no null, but a pack can also come as JSON
        raise Mistake("is missing")
    return value


class Checker:
    """Reads one pack. A value that is wrong is left out of what it returns, so one mistake is reported once."""

    def __init__(self) -> None:
        self.mistakes: list[str] = []

    def report(self, where: str, key: str, problem: str) -> None:
        self.mistakes.append(f"{where}: {key}: {problem}" if where else f"{key}: {problem}")

    def read(self, where: str, key: str, reader: Reader, value: Any) -> Any:
        try:
            return reader(value)
        except Mistake as mistake:
            self.report(where, key, str(mistake))
            return None

    def table(self, where: str, raw: dict[Any, Any], required: dict[str, Reader], optional: dict[str, Reader]) -> Card:
        readers = required | optional
        if len(raw) > MAX_SHOWN:
            self.report(where, "keys", f"there are {len(raw):,}; choose from: {', '.join(readers)}")
            return {}
        clean: Card = {}
        given: list[str] = []
        for written, value in raw.items():
            key = str(written).strip().lower()
            if key in given:
                self.report(where, key, "is given twice")
            elif key not in readers:
                self.report(where, quoted(written), f"unknown key; {suggestion(key, readers)}")
                given += get_close_matches(key[:MAX_TEXT], [name for name in required if name not in raw], n=1)
            else:
                given.append(key)
                clean[key] = self.read(where, key, readers[key], value)
        for key in required:
            if key not in given:
                self.report(where, key, "is missing")
        return {key: value for key, value in clean.items() if value is not None}

    def top(self, raw: dict[str, Any], game: str, required: list[str], optional: list[str]) -> Card:
        """The keys that every pack has, and the game's own sections, still unread."""
        common = {"format": _known_format, "game": one_of([game], "game"), "id": identifier}
        return self.table("", raw, common | dict.fromkeys(required, _not_null), dict.fromkeys(optional, as_is))

    def entries(self, pack: Card, section: str, most: int) -> list[Any]:
        found = pack.get(section, [])
        if not isinstance(found, list):
            self.report("", section, "must be a list, in [ ]")
        elif len(found) > most:
            self.report("", section, f"has {len(found):,} entries, over the limit of {most}")
        else:
            return found
        return []

    def cards(
        self, pack: Card, section: str, most: int, required: dict[str, Reader], optional: dict[str, Reader]
    ) -> list[tuple[str, Card]]:
        """Read a section in place, and return each card with its label. The first required key identifies a card."""
        identity = next(iter(required))
        labelled: list[tuple[str, Card]] = []
        seen: set[str] = set()
        for position, raw in enumerate(self.entries(pack, section, most), 1):
            if not isinstance(raw, dict):
                self.report(section, f"entry {position}", "must be a card, in { }")
                continue
            called = next((value for key, value in raw.items() if str(key).strip().lower() == identity), None)
            where = f"{section}, entry {position}" if called is None else f"{section}, {identity} {quoted(called, 44)}"
            card = self.table(where, raw, required, optional | {"name": names})
            if identity in card:
                if str(card[identity]).lower() in seen:
                    self.report(where, identity, "another card has it too")
                seen.add(str(card[identity]).lower())
                card["name"] = card.get("name") or {"en": str(card[identity])}
            labelled.append((where, card))
        pack[section] = [card for _, card in labelled]
        return labelled

    def companions(self, where: str, card: Card, leader: str, needed_by: list[str], keys: list[str]) -> None:
        """`keys` must be there when the card's `leader` (such as its effect) is one of `needed_by`, and only then."""
        for key in keys:
            if any(self.has_reported(where, name) for name in (leader, key)):
                continue
            if card.get(leader) in needed_by and key not in card:
                self.report(where, key, f"is missing; the {leader} {card[leader]} needs it")
            elif card.get(leader) not in needed_by and card.get(key):
                self.report(where, key, f"does nothing here; it goes with the {leader} {' or '.join(needed_by)}")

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

    def finish(self, pack: Card) -> Card:
        if self.mistakes:
            raise BadPack(self.mistakes)
        return pack


def _known_format(value: Any) -> int:
    if whole(1, 999)(value) != PACK_FORMAT:
        raise Mistake(
            f"this Night Market reads format {PACK_FORMAT}, not {quoted(value)}; a later one needs an upgrade"
        )
    return PACK_FORMAT
