"""Checking what a TOML file holds: forgiving about case and spaces, and reporting every mistake at once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from typing import Any, Final
from unicodedata import normalize

from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.files.typing_slips import likely_slip
from nightmarket.games.names import composed

MAX_TEXT_CHARS: Final = 128
MAX_SHOWN: Final = 60
MAX_KEYS: Final = 60
# How alike two words must be, as difflib measures it, for one to be taken for the other misspelt.
NEAR_KEY: Final = 0.75  # `count` and `amount`, which are two keys, come to 0.73
NEAR_VALUE: Final = 0.66

Reader = Callable[[Any], Any]
"""Returns a value in its clean form, or raises `BadValue` or another `BadInput`."""


class BadValue(BadInput):
    """What is wrong with one value, in words that follow its key: "must be a number"."""


class FileChecker:
    """Collects one file's mistakes. A wrong value is left out of what it returns, so one mistake is reported once."""

    def __init__(self) -> None:
        self.mistakes: list[str] = []
        self._strays: dict[int, tuple[str, str, str, list[str]]] = {}  # by mistake: where, as written, key, keys there

    def report(self, where: str, key: str, problem: str) -> None:
        self.mistakes.append(": ".join(filter(None, (where, key, problem))))

    def read(self, where: str, key: str, reader: Reader, value: Any) -> Any:
        try:
            return reader(value)
        except BadInput as mistake:
            self.report(where, key, f"{mistake}{_slip_in(value, str(mistake))}")
            return None

    def table(
        self,
        where: str,
        raw: Mapping[Any, Any],
        required: dict[str, Reader],
        optional: dict[str, Reader],
        advice: Mapping[str, str] = {},
    ) -> dict[str, Any]:
        """Read a table's keys. `advice` says what to do about a key that is missing, or that belongs elsewhere."""
        readers = required | optional
        if len(raw) > MAX_KEYS:
            self.report(where, "keys", f"there are {len(raw):,}; choose from: {', '.join(readers)}")
            return {}
        clean: dict[str, Any] = {}
        given: set[str] = set()
        misspelt: set[str] = set()
        for written, value in raw.items():
            key = _key(written, readers)
            if key in given:
                self.report(where, key, f"is given twice, once as {quoted(written)}; keep one")
            elif key in readers:
                given.add(key)
                clean[key] = self.read(where, key, readers[key], value)
            else:
                if key not in advice:
                    self._strays[len(self.mistakes)] = where, quoted(written), key, list(readers)
                remedy = advice.get(key) or suggestion(key, readers, NEAR_KEY)
                self.report(where, quoted(written), f"unknown key; {remedy}{likely_slip(key)}")
                misspelt.update(() if key in advice else _nearest(key, readers, NEAR_KEY))
        for key in required:
            if key not in given | misspelt:
                self.report(where, key, f"is missing; {advice[key]}" if key in advice else "is missing")
        return {key: value for key, value in clean.items() if value is not None}

    def entries(self, table: dict[str, Any], key: str, most: int) -> list[Any]:
        """The list under a key at the top of the file, still unread."""
        found = table.get(key, [])
        if not isinstance(found, list):
            self.report("", key, "must be a list, in [ ]")
        elif len(found) > most:
            self.report("", key, f"has {len(found):,} entries, over the limit of {most}")
        else:
            return found
        return []

    def redirect_keys(self, places: Mapping[str, str]) -> None:
        """Once the whole file is read, tell each unknown key that is in `places` where it belongs."""
        for index, (where, written, key, known) in self._strays.items():
            if key in places:
                problem = f"does not go here; it belongs {places[key]}. Here, choose from: {', '.join(known)}"
                self.mistakes[index] = ": ".join(filter(None, (where, written, problem)))

    def shown(self) -> list[str]:
        hidden = len(self.mistakes) - MAX_SHOWN
        return self.mistakes[:MAX_SHOWN] + [f"and {hidden} more"] * (hidden > 0)

    def raise_mistakes(self, file: object) -> None:
        """Raise `BadInput` with a line for each mistake, if there is any."""
        if self.mistakes:
            raise BadInput("\n".join(f"{file}: {mistake}" for mistake in self.shown()))


def _slip_in(value: object, problem: str) -> str:
    """Only for a text that the message shows: one that is too long, say, may hold any sign."""
    is_shown = isinstance(value, str) and (quoted(value) in problem or quoted(value.strip()) in problem)
    return likely_slip(str(value)) if is_shown else ""


def value_of(raw: Mapping[Any, Any], key: str) -> Any:
    """An unread table's value for a key, however that is spelt, or None."""
    return next((value for written, value in raw.items() if _key(written, (key,)) == key), None)


def _key(written: object, known: Iterable[str]) -> str:
    key = composed(str(written).strip()).lower()
    return key if key in known else key.replace("-", "_")


def _nearest(word: str, choices: Iterable[str], likeness: float) -> list[str]:
    spellings = {choice.lower(): choice for choice in choices}
    narrow = normalize("NFKC", word[:MAX_TEXT_CHARS]).lower()
    return [spellings[close] for close in get_close_matches(narrow, spellings, n=1, cutoff=likeness)]


def suggestion(word: str, choices: Iterable[str], likeness: float = NEAR_VALUE) -> str:
    known = list(choices)
    nearest = _nearest(word, known, likeness)
    listed = ", ".join(known[:MAX_SHOWN] + ["…"] * (len(known) > MAX_SHOWN))
    return f"did you mean {nearest[0]}?" if nearest else f"choose from: {listed}"


def as_is(value: Any) -> Any:
    return value


def text(value: Any, most: int = MAX_TEXT_CHARS) -> str:
    if not isinstance(value, str):
        raise BadValue(f"must be text in quotes, not {quoted(value)}")
    if len(value.strip()) > most:
        raise BadValue(f"has {len(value.strip()):,} characters, over the limit of {most:,}")
    return value.strip()


def whole(low: int, high: int) -> Reader:
    def read(value: Any) -> int:
        if isinstance(value, bool) or not isinstance(value, int) or not low <= value <= high:
            raise BadValue(f"must be a whole number from {low:,} to {high:,}, {_instead_of(value)}")
        return value

    return read


def positive(most: int) -> Reader:
    def read(value: Any) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value <= most:
            raise BadValue(f"must be a number above 0 and at most {most:,}, {_instead_of(value)}")
        return value

    return read


def flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise BadValue(f"must be true or false, {_instead_of(value)}")
    return value


def _instead_of(value: Any) -> str:
    return f"{'without quotes, ' * isinstance(value, str)}not {quoted(value)}"


def one_of(choices: Iterable[str], what: str = "value") -> Reader:
    """A space or an underscore may stand for a hyphen."""
    known = {choice.lower(): choice for choice in choices}

    def read(value: Any) -> str:
        word = composed(text(value)).lower()
        for spelling in (word, "-".join(word.replace("_", " ").split())):
            if spelling in known:
                return known[spelling]
        raise BadValue(f"unknown {what} {quoted(value)}; {suggestion(word, known.values())}")

    return read


def list_of(reader: Reader) -> Reader:
    def read(value: Any) -> tuple[Any, ...]:
        if not isinstance(value, list):
            raise BadValue(f'must be a list such as ["one", "two"], not {quoted(value)}')
        return tuple(map(reader, value))

    return read


def section(name: str) -> Reader:
    def read(value: Any) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise BadValue(f"must be a section: [{name}], then a line for each key")
        return value

    return read


def sections(name: str, one: str) -> Reader:
    def read(value: Any) -> list[dict[str, Any]]:
        if not isinstance(value, list) or not value or not all(isinstance(table, dict) for table in value):
            raise BadValue(f"write one [[{name}]] section, with double brackets, for each {one}")
        return value

    return read


def known_version(newest: int, word: str) -> Reader:
    """For the key, called `word`, that gives the version of a file's format."""

    def read(value: Any) -> int:
        if whole(1, 10**6)(value) > newest:
            raise BadValue(f"this file has {word} {value}, and this Night Market reads {word} {newest}; upgrade it")
        return int(value)

    return read
