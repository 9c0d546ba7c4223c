"""`settings.toml`, where a player at their own machine keeps their settings."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from nightmarket.games.errors import BadInput
from nightmarket.games.files.checking import FileChecker, Reader, known_version, list_of, one_of, text, whole
from nightmarket.games.files.private import make_private_folder
from nightmarket.games.files.reading import read_text, read_toml
from nightmarket.games.files.writing import with_value, write_whole
from nightmarket.tui.preferences.values import FORMAT, Preferences, choices

NAME = "settings.toml"
MOST_BYTES = 16 * 1024


def read_settings(data: Path) -> Preferences:
    """The usual settings if there is no file, or `BadInput` naming every key at fault."""
    path = data / NAME
    if not os.path.exists(path):
        return Preferences()
    readers: dict[str, Reader] = {key: _choice(key) for key in Preferences.__struct_fields__ if choices(key)}
    readers |= {
        "format": lambda value: known_version(FORMAT, "format")(_unquoted(value)),
        "learnt": list_of(_game),
        "game": _game,
        "seats": lambda value: whole(0, 1000)(_unquoted(value)),
    }
    checker = FileChecker()
    values = checker.table("", read_toml(path, MOST_BYTES), {}, readers)
    try:
        checker.raise_mistakes(path)
    except BadInput as error:
        raise BadInput(f"{error}\nMend the file, or delete it to start afresh.") from None
    return Preferences(**values)


def _choice(key: str) -> Reader:
    """Quotes do not matter: 16 is "16", and "false" is false."""
    spellings = {str(choice).lower() if isinstance(choice, bool) else str(choice): choice for choice in choices(key)}
    return lambda value: spellings[one_of(spellings)(str(value))]


def _unquoted(value: Any) -> Any:
    with suppress(ValueError):
        return int(value) if isinstance(value, str) else value
    return value


def _game(value: Any) -> str:
    return text(value).lower()


def write_settings(data: Path, preferences: Preferences, before: Preferences | None = None) -> None:
    """Write what has changed since `before`, and keep the rest: comments, and what a person or another window set.

    Raises `OSError`, or `BadInput` if the file has a mistake, which is left there to be mended.
    """
    make_private_folder(data)
    path = data / NAME
    stored = read_settings(data)
    source = read_text(path, MOST_BYTES) if path.exists() else ""
    is_new = not source  # a new file lists every setting
    for key, value in msgspec.structs.asdict(preferences).items():
        if is_new or value != getattr(before or stored, key):
            source = with_value(source, key, value)
    write_whole(path, source.encode(), private=True)
