"""A `BOT` as users write it: `steady`, `file.py`, `file.py:Class` or a folder, and then any `:key=value,...`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from os.path import expanduser
from pathlib import Path

from nightmarket.games.errors import BadInput, quoted

MAX_SPEC_CHARS = 8192
_SETTINGS_BEGIN = re.compile(r":(?=[^:=/]*=)")
_FILE = re.compile(r"(.*\.py)(?:\s*:([^:/]*)(?::([^/]*))?)?", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class BotSpec:
    """`str` writes it back as a `BOT`."""

    name: str
    """A built-in bot's name, or the path of a file or folder as written."""
    class_name: str = ""
    settings: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_file(self) -> bool:
        return self.name.lower().endswith(".py")

    def path(self, folder: Path | None = None) -> Path:
        return (folder or Path()) / expanduser(self.name)

    def with_settings(self, settings: Mapping[str, object]) -> BotSpec:
        """These are added, or take the place of those with the same keys."""
        written = {key: _written(key, value) for key, value in settings.items()}
        return replace(self, settings={**self.settings, **written})

    def __str__(self) -> str:
        settings = ",".join(f"{key}={text}" for key, text in self.settings.items())
        return ":".join(filter(None, (self.name, self.class_name, settings)))


def parse_bot(text: str) -> BotSpec:
    """Looks at no file, and does not ask whether the bot has these settings."""
    if len(text) > MAX_SPEC_CHARS or "\0" in text:
        raise BadInput(f"{quoted(text)} is not a bot's name, which is text of {MAX_SPEC_CHARS:,} characters at most")
    name, *tail = (part.strip() for part in _SETTINGS_BEGIN.split(text, maxsplit=1))
    class_name = ""
    if file := _FILE.fullmatch(name):
        name, class_name, stray = file[1], (file[2] or "").strip(), file[3] or ""
    else:  # a colon may be part of a path, but not of its last name
        above, slash, last = name.rpartition("/")
        last, _, stray = last.partition(":")
        name = above + slash + last.strip()
    return BotSpec(name, class_name, _read_settings(name, ",".join((stray, *tail))))


def _read_settings(name: str, written: str) -> dict[str, str]:
    settings: dict[str, str] = {}
    for entry in filter(str.strip, written.split(",")):
        key, equals, text = (part.strip() for part in entry.partition("="))
        if not equals or not _is_key(key):
            raise BadInput(f"{name}: {quoted(entry.strip())} is not a setting; write key=value, with commas between")
        if key in settings:
            raise BadInput(f"{name} is given {key} twice")
        settings[key] = text
    return settings


def _is_key(key: str) -> bool:
    return re.fullmatch(r"\w[\w.-]*", key) is not None


def _written(key: str, value: object) -> str:
    text = str(value).lower() if value is None or isinstance(value, bool) else str(value)
    if not _is_key(key) or "," in text:
        raise BadInput(f"{quoted(f'{key}={text}')} cannot be a setting: a key is one word, and a value has no comma")
    return text
