"""`settings.toml`, where a player at their own machine keeps their settings."""

from __future__ import annotations

import os
from pathlib import Path

import msgspec

from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.files import read_toml
from nightmarket.tui.settings.preferences import FORMAT, Preferences, choices

NAME = "settings.toml"
MOST_BYTES = 16 * 1024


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


def write_settings(data: Path, preferences: Preferences) -> None:
    """Whole or not at all, since another interface may be reading."""
    data.mkdir(parents=True, exist_ok=True)
    lines = [f"{key} = {_written(value)}\n" for key, value in msgspec.structs.asdict(preferences).items()]
    draft = data / f"{NAME}.{os.getpid()}"
    try:
        draft.write_text("".join(lines), encoding="utf-8")
        draft.replace(data / NAME)
    finally:
        draft.unlink(missing_ok=True)
