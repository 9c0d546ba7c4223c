"""Reading a tournament file, and reporting all its mistakes at once."""

from __future__ import annotations

from collections.abc import Callable
from difflib import get_close_matches
from functools import partial
from os.path import expanduser
from pathlib import Path
from typing import Any

from nightmarket.ai.bots.registry import is_builtin, load_bot
from nightmarket.games.catalogue import find_game, make_setup
from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.files.reading import read_toml
from nightmarket.games.packs.pack_file import load_pack
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.config.bot_files import bot_file
from nightmarket.tournaments.config.definition import DEFAULT_PORT, FORMATS, Entrant, Score, Tournament

FILE_VERSION = 1
MAX_FILE_BYTES = 256 * 1024
MAX_NAME_LENGTH = 60
MAX_HOURS = 24 * 365
FORMAT_OF_KEY = {"challengers": "gauntlet", "rounds": "swiss", "advance": "knockout"}

Check = Callable[[Any], Any]
"""Returns a key's value in its clean form, or raises `BadInput`."""


def read_tournament(path: Path) -> Tournament:
    return check_tournament(read_toml(path, MAX_FILE_BYTES), path)


def read_name(path: Path) -> str:
    """Only its name, so that results can be found even when a bot's file has gone."""
    mistakes: list[str] = []
    content = {key: value for key, value in read_toml(path, MAX_FILE_BYTES).items() if _tidy(key) == "name"}
    name: str = _check_keys(content, {"name": _name}, "", mistakes).get("name", plain(path.stem))
    if mistakes:
        raise BadInput(f"{path}: {mistakes[0]}")
    return name


def check_tournament(content: dict[str, Any], path: Path) -> Tournament:
    """The tournament that `content` describes, if it were the file at `path`."""
    folder = path.absolute().parent
    mistakes: list[str] = []
    checks: dict[str, Check] = {
        "version": _version,
        "name": _name,
        "game": lambda value: find_game(_text(value)).name,
        "players": partial(_whole, 1, 100),
        "variants": _texts,
        "pack": _text,
        "format": _format,
        "deals": partial(_whole, 1, 10**9),
        "hours": _hours,
        "challengers": lambda value: _texts([value] if isinstance(value, str) else value),
        "rounds": partial(_whole, 1, 10_000),
        "advance": partial(_whole, 1, 99),
        "score": read_score,
        "seed": partial(_whole, -(2**63), 2**63 - 1),
        "move_ms": partial(_whole, 1, 3_600_000),
        "bank_ms": partial(_whole, 0, 86_400_000),
        "start_ms": partial(_whole, 1, 3_600_000),
        "memory_mb": partial(_whole, 16, 2**24),
        "fill": partial(_bot, folder),
        "fresh_deals": _flag,
        "port": partial(_whole, 0, 65535),
        "ssh_port": partial(_whole, 0, 65535),
        "entrant": _tables,
    }
    values = _check_keys(content, checks, "", mistakes)
    if "game" not in _keys(content):
        mistakes.append('game: missing; add a line such as game = "merchants"')
    if "entrant" not in _keys(content):
        mistakes.append("entrant: missing; add an [[entrant]] section for each bot")
    if "game" in values:
        _check_setup(values, folder, mistakes)
    entrants, marked = _check_entrants(values.pop("entrant", []), folder, mistakes)
    if marked or "challengers" in values:
        values["challengers"] = _check_challengers((*values.get("challengers", ()), *marked), entrants, mistakes)
    if "format" in values or "format" not in _keys(content):
        _check_format(values, mistakes)
    if values.get("ssh_port") and values["ssh_port"] == values.get("port", DEFAULT_PORT):
        mistakes.append("ssh_port: it is the same as port; give each its own")
    if mistakes:
        raise BadInput("\n".join(f"{path}: {mistake}" for mistake in mistakes))
    values.pop("version", None)
    values.setdefault("name", plain(path.stem))
    return Tournament(entrants=entrants, folder=str(folder), file=path.name, **values)


def _tidy(key: str) -> str:
    return key.strip().lower().replace("-", "_")


def _keys(table: dict[str, Any]) -> set[str]:
    return {_tidy(key) for key in table}


def _check_keys(table: dict[str, Any], checks: dict[str, Check], where: str, mistakes: list[str]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for written, value in table.items():
        key = _tidy(written)
        if key not in checks:
            close = get_close_matches(key, checks, 1)
            advice = f"did you mean {close[0]}?" if close else f"the keys here are {', '.join(checks)}"
            if where and key in Tournament.__struct_fields__:
                advice = "it belongs to the whole tournament, so move it above the first [[entrant]]"
            mistakes.append(f"{where}{quoted(written)}: unknown key; {advice}")
        elif key in values:
            mistakes.append(f"{where}{key}: given twice, once as {quoted(written)}; spell it one way")
        else:
            try:
                values[key] = checks[key](value)
            except BadInput as error:
                mistakes.append(f"{where}{key}: {error}")
    return values


def _check_setup(values: dict[str, Any], folder: Path, mistakes: list[str]) -> None:
    if (pack := values.pop("pack", "house")).lower() != "house":
        try:
            values["pack"] = load_pack(folder / expanduser(pack), values["game"]).content
        except BadInput as error:
            mistakes.append(f"pack: {error}")
    try:
        values["players"] = make_setup(values["game"], values.get("players")).players
    except BadInput as error:
        mistakes.append(f"players: {error}")
    try:
        values["variants"] = make_setup(values["game"], None, values.get("variants", ())).variants
    except BadInput as error:
        mistakes.append(f"variants: {error}")


def _check_format(values: dict[str, Any], mistakes: list[str]) -> None:
    chosen = values.get("format", "round-robin")
    for key, owner in FORMAT_OF_KEY.items():
        if key in values and chosen != owner:
            mistakes.append(f'{key}: only for format = "{owner}", and this is a {chosen}')
    if "hours" in values:
        replaced = "rounds" if chosen == "swiss" else "deals"
        if chosen == "knockout":
            mistakes.append("hours: a knockout ends with its final, not by the clock; give deals, and try --dry-run")
        elif replaced in values:
            mistakes.append(f"hours: it takes the place of {replaced}; give only one of them")
        values.setdefault("deals", 1)
    if "advance" in values and values["advance"] >= values.get("players", 100):
        mistakes.append(f"advance: must be less than players ({values['players']}), or nobody is knocked out")


def _check_challengers(written: tuple[str, ...], entrants: tuple[Entrant, ...], mistakes: list[str]) -> tuple[str, ...]:
    """Their names as the entrants spell them, in the entrants' order."""
    names = {entrant.name.casefold(): entrant.name for entrant in entrants}
    wanted = {plain(name).casefold(): name for name in written}
    for key, name in wanted.items():
        if key not in names:
            close = get_close_matches(key, names, 1)
            advice = f"; did you mean {names[close[0]]}?" if close else ""
            mistakes.append(f"challengers: no entrant is called {quoted(name)}{advice}")
    return tuple(name for key, name in names.items() if key in wanted)


def _check_entrants(
    tables: list[dict[str, Any]], folder: Path, mistakes: list[str]
) -> tuple[tuple[Entrant, ...], list[str]]:
    """The entrants, and the names of those marked as challengers."""
    checks: dict[str, Check] = {
        "name": _name,
        "bot": partial(_bot, folder),
        "command": _command,
        "remote": _flag,
        "key": _text,
        "challenger": _flag,
    }
    entrants, challengers = [], []
    taken: dict[str, int] = {}
    for number, table in enumerate(tables, 1):
        label = next((value for key, value in table.items() if _tidy(key) == "name"), None)
        where = f"entrant {number}: " if label is None else f"entrant {number} ({quoted(label)}): "
        values = _check_keys(table, checks, where, mistakes)
        kinds = [kind for kind in ("bot", "command", "remote") if kind in _keys(table) and values.get(kind, True)]
        if len(kinds) != 1:
            mistakes.append(f"{where}needs exactly one of bot, command and remote = true, not {len(kinds)}")
        elif "key" in values and kinds != ["remote"]:
            mistakes.append(f"{where}key: only a remote entrant has one")
        if label is None:
            mistakes.append(f'{where}name: missing; add a line such as name = "mine"')
        elif "name" in values:
            first = taken.setdefault(values["name"].casefold(), number)
            if first != number:
                mistakes.append(f"{where}name: entrant {first} has it too; give each its own")
            if values.pop("challenger", False):
                challengers.append(values["name"])
            entrants.append(Entrant(**values))
    return tuple(entrants), challengers


def _text(value: Any) -> str:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise BadInput(f"must be some text in quotes, not {quoted(value)}")
    return value.strip()


def _texts(value: Any) -> tuple[str, ...]:
    if not isinstance(value, list):
        raise BadInput(f'must be a list such as ["one", "two"], not {quoted(value)}')
    return tuple(_text(item) for item in value)


def _name(value: Any) -> str:
    name = plain(_text(value))
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise BadInput(f"must have 1 to {MAX_NAME_LENGTH} visible characters")
    if name.startswith("(fill"):
        raise BadInput("names that begin with (fill are kept for the fill bot")
    return name


def _whole(least: int, most: int, value: Any) -> int:
    if isinstance(value, bool) or not isinstance(value, int):
        raise BadInput(f"must be a whole number, without quotes, not {quoted(value)}")
    if not least <= value <= most:
        raise BadInput(f"must be from {least:,} to {most:,}, not {quoted(value)}")
    return value


def _hours(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise BadInput(f"must be a number such as 8 or 0.5, without quotes, not {quoted(value)}")
    if not 0 < value <= MAX_HOURS:
        raise BadInput(f"must be above 0 and at most {MAX_HOURS:,}, not {quoted(value)}")
    return float(value)


def _flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise BadInput(f"must be true or false, without quotes, not {quoted(value)}")
    return value


def _version(value: Any) -> int:
    if _whole(1, 10**6, value) > FILE_VERSION:
        raise BadInput(f"this file has version {value}, and this Night Market reads {FILE_VERSION}; upgrade it")
    return FILE_VERSION


def _format(value: Any) -> str:
    name = "-".join(_text(value).lower().replace("_", " ").split())
    if name not in FORMATS:
        raise BadInput(f"there is no format {quoted(value)}; choose from: {', '.join(FORMATS)}")
    return name


def read_score(value: Any) -> Score:
    name = _text(value).lower()
    if name not in ("wins", "places"):
        raise BadInput(f"there is no score {quoted(value)}; choose from: wins, places")
    return "wins" if name == "wins" else "places"


def _tables(value: Any) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not value or not all(isinstance(table, dict) for table in value):
        raise BadInput("write one [[entrant]] section, with double brackets, for each bot")
    return value


def _command(value: Any) -> tuple[str, ...]:
    if not isinstance(value, list) or not value or not all(isinstance(w, str) and "\0" not in w for w in value):
        raise BadInput(f'must list a program and its arguments, such as ["./bot", "--fast"], not {quoted(value)}')
    return (_text(value[0]), *value[1:])


def _bot(folder: Path, value: Any) -> str:
    """A user's file is only looked for here. Its code runs nowhere but in its own process."""
    spec = _text(value)
    if is_builtin(spec) or ".py" not in spec.lower():
        load_bot(spec)
        return spec.lower()
    file = folder / expanduser(bot_file(spec))
    try:
        file.stat()
    except OSError as error:
        raise BadInput(f"{plain(str(file))}: {error.strerror}; paths start from the tournament file's folder") from None
    return spec
