"""`settings.toml`, where a player at their own machine keeps their settings."""

from __future__ import annotations

import os
import re
from functools import partial
from pathlib import Path

import msgspec

from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.files.private import make_private_folder
from nightmarket.games.files.reading import read_text, read_toml
from nightmarket.tui.preferences.values import FORMAT, Preferences, choices

NAME = "settings.toml"
MOST_BYTES = 16 * 1024
_VALUE = r"""\[(?:#.*|[^\]#])*\]|"{3}[^"]*"{3}|'{3}[^']*'{3}|"[^"]*"|'[^']*'|[^\s#]+"""


def read_settings(data: Path) -> Preferences:
    """The usual settings if there is no file, or `BadInput` naming the key at fault."""
    path = data / NAME
    if not os.path.exists(path):
        return Preferences()
    content = read_toml(path, MOST_BYTES)
    typed = {key.strip().lower(): value for key, value in content.items()}
    if len(typed) < len(content):
        raise BadInput(f"{path}: a setting is there twice, in different letter cases; keep one")
    if _spelling(typed.get("format", FORMAT)) != str(FORMAT):
        raise BadInput(f"{path}: it has format {quoted(typed['format'])}, and this Night Market reads {FORMAT}")
    try:
        return msgspec.convert(
            {key: _understood(key, value) for key, value in typed.items()}, Preferences, strict=False
        )
    except (BadInput, msgspec.ValidationError) as error:
        raise BadInput(f"{path}: {error}. Mend it, or delete the file to start afresh") from None


def _understood(key: str, value: object) -> object:
    if key not in Preferences.__struct_fields__:
        raise BadInput(f"there is no setting {quoted(key)}; choose from: {', '.join(Preferences.__struct_fields__)}")
    spellings = {_spelling(choice): choice for choice in choices(key)}
    if not spellings:
        return [_spelling(each) for each in value] if isinstance(value, list) else _spelling(value)
    if _spelling(value) not in spellings:
        raise BadInput(f"{key} is {quoted(value)}; choose from: {', '.join(map(_written, choices(key)))}")
    return spellings[_spelling(value)]


def _written(value: object) -> str:
    """These values are spelt alike in JSON and TOML."""
    return msgspec.json.encode(value).decode()


def _spelling(value: object) -> str:
    return str(value).strip().lower().replace("_", "-")


def write_settings(data: Path, preferences: Preferences, before: Preferences | None = None) -> None:
    """Write what has changed since `before`, and keep the rest: comments, and what a person or another window set.

    Raises `OSError`, or `BadInput` if the file has a mistake, which is left there to be mended.
    """
    make_private_folder(data)
    path = Path(os.path.realpath(data / NAME))  # a link stays a link
    stored = read_settings(data)
    text = read_text(path, MOST_BYTES) if path.exists() else ""
    is_new = not text  # a new file lists every setting
    for key, value in msgspec.structs.asdict(preferences).items():
        if is_new or value != getattr(before or stored, key):
            text = _with_setting(text, key, value)
    _replace_whole(path, text)


def _replace_whole(path: Path, text: str) -> None:
    """Whole or not at all, since another interface may be reading."""
    draft = path.with_name(f"{path.name}.{os.getpid()}")
    try:
        with open(draft, "wb", opener=partial(os.open, mode=0o600)) as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())  # or a power cut could leave an empty file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _with_setting(text: str, key: str, value: object) -> str:
    line = re.compile(rf"""^([ \t]*["']? *{key} *["']?[ \t]*=[ \t]*)(?:{_VALUE})""", re.IGNORECASE | re.MULTILINE)
    changed, found = line.subn(lambda old: old[1] + _written(value), text, count=1)
    if found:
        return changed
    line_break = "\r\n" if "\r\n" in text else "\n"
    return text + ("" if text[-1:] in ("", "\n") else line_break) + f"{key} = {_written(value)}{line_break}"
