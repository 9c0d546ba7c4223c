"""Reading a tournament file, and reporting all its mistakes at once."""

from __future__ import annotations

import re
from functools import partial
from pathlib import Path
from typing import Any

from nightmarket.ai.bots.bot_folder import read_command
from nightmarket.games.errors import quoted
from nightmarket.games.files.checking import (
    MAX_SHOWN,
    FileChecker,
    Reader,
    flag,
    list_of,
    one_of,
    positive,
    sections,
    suggestion,
    value_of,
    whole,
)
from nightmarket.games.files.reading import read_toml
from nightmarket.games.names import typed_form
from nightmarket.net.protocol.framing import FRAMINGS
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.config.definition import DEFAULT_PORT, FORMATS, Entrant, Tournament
from nightmarket.tournaments.config.play_keys import (
    GAME_ADVICE,
    MAX_FILE_BYTES,
    PLAY_KEYS,
    check_setup,
    filled,
    read_bot,
    read_entrant_name,
    read_game,
)

MAX_HOURS = 24 * 365
FORMAT_OF_KEY = {"challengers": "gauntlet", "rounds": "swiss", "advance": "knockout"}

_ADVICE = {"game": GAME_ADVICE, "entrant": "add an [[entrant]] section for each bot"}
_ENTRANT_ADVICE = {
    **dict.fromkeys(
        Tournament.__struct_fields__, "it belongs to the whole tournament, so move it above the first [[entrant]]"
    ),
    "name": 'add a line such as name = "mine"',
}


def read_tournament(path: Path) -> Tournament:
    return check_tournament(read_toml(path, MAX_FILE_BYTES), path)


def read_name(path: Path) -> str:
    """Only its name, so that results can be found even when a bot's file has gone."""
    checker, written = FileChecker(), value_of(read_toml(path, MAX_FILE_BYTES), "name")
    name: str = plain(path.stem) if written is None else checker.read("", "name", read_entrant_name, written)
    checker.raise_mistakes(path)
    return name


def check_tournament(content: dict[str, Any], path: Path) -> Tournament:
    """The tournament that `content` describes, if it were the file at `path`."""
    folder, checker = path.absolute().parent, FileChecker()
    if re.search("[\ud800-\udfff]", str(path.absolute())):  # results store it as text
        checker.report("", "", "its path is not UTF-8 text; rename the file or its folder")
    required = {"game": read_game, "entrant": sections("entrant", "bot")}
    optional: dict[str, Reader] = {
        **PLAY_KEYS,
        "format": one_of(FORMATS, "format"),
        "deals": whole(1, 10**9),
        "hours": lambda value: float(positive(MAX_HOURS)(value)),
        "challengers": lambda value: list_of(filled)([value] if isinstance(value, str) else value),
        "rounds": whole(1, 10_000),
        "advance": whole(1, 99),
        "seed": whole(-(2**63), 2**63 - 1),
        "fill": partial(read_bot, folder),
        "fresh_deals": flag,
        "aliases": flag,
        "skip_broken": flag,
        "port": whole(0, 65535),
        "ssh_port": whole(0, 65535),
    }
    values = checker.table("", content, required, optional, _ADVICE)
    check_setup(checker, values, folder)
    entrants, marked = _check_entrants(checker, values.pop("entrant", []), folder)
    if marked or "challengers" in values:
        values["challengers"] = _check_challengers(checker, (*values.get("challengers", ()), *marked), entrants)
    if "format" in values or value_of(content, "format") is None:
        _check_format(checker, values)
    if values.get("ssh_port") and values["ssh_port"] == values.get("port", DEFAULT_PORT):
        checker.report("", "ssh_port", "it is the same as port; give each its own")
    checker.raise_mistakes(path)
    values.setdefault("name", plain(path.stem))
    return Tournament(entrants=entrants, folder=str(folder), file=path.name, **values)


def _check_format(checker: FileChecker, values: dict[str, Any]) -> None:
    report = partial(checker.report, "")
    chosen = values.get("format", "round-robin")
    for key, owner in FORMAT_OF_KEY.items():
        if key in values and chosen != owner:
            report(key, f'only for format = "{owner}", and this is a {chosen}')
    if "hours" in values:
        replaced = "rounds" if chosen == "swiss" else "deals"
        if chosen == "knockout":
            report("hours", "a knockout ends with its final, not by the clock; give deals, and try --dry-run")
        elif replaced in values:
            report("hours", f"it takes the place of {replaced}; give only one of them")
        values.setdefault("deals", 1)
    if "advance" in values and values["advance"] >= values.get("players", 100):
        report("advance", f"must be less than players ({values['players']}), or nobody is knocked out")


def _check_challengers(
    checker: FileChecker, written: tuple[str, ...], entrants: tuple[Entrant, ...]
) -> tuple[str, ...]:
    """Their names as the entrants spell them, in the entrants' order."""
    names = {typed_form(entrant.name): entrant.name for entrant in entrants}
    wanted = {typed_form(name): name for name in written}
    for key, name in wanted.items():
        if key not in names:
            advice = f"; {suggestion(key, names.values())}" if names and len(checker.mistakes) < MAX_SHOWN else ""
            checker.report("", "challengers", f"no entrant is called {quoted(name)}{advice}")
    return tuple(name for key, name in names.items() if key in wanted)


def _check_entrants(
    checker: FileChecker, tables: list[dict[str, Any]], folder: Path
) -> tuple[tuple[Entrant, ...], list[str]]:
    """The entrants, and the names of those marked as challengers."""
    optional: dict[str, Reader] = {
        "bot": partial(read_bot, folder),
        "command": read_command,
        "frames": one_of(tuple(FRAMINGS), "framing"),
        "remote": flag,
        "key": filled,
        "challenger": flag,
    }
    entrants, challengers = [], []
    taken: dict[str, int] = {}
    for number, table in enumerate(tables, 1):
        label = value_of(table, "name")
        where = f"entrant {number}" if label is None else f"entrant {number} ({quoted(label)})"
        values = checker.table(where, table, {"name": read_entrant_name}, optional, _ENTRANT_ADVICE)
        kinds = [kind for kind in ("bot", "command", "remote") if values.get(kind, value_of(table, kind) is not None)]
        if len(kinds) != 1:
            checker.report(where, "", f"needs exactly one of bot, command and remote = true, not {len(kinds)}")
        elif "key" in values and kinds != ["remote"]:
            checker.report(where, "key", "only a remote entrant has one")
        elif "frames" in values and kinds != ["command"]:
            checker.report(where, "frames", "only an entrant with a command has it")
        if "name" in values:
            first = taken.setdefault(values["name"].casefold(), number)
            if first != number:
                checker.report(where, "name", f"entrant {first} has it too; give each its own")
            if values.pop("challenger", False):
                challengers.append(values["name"])
            entrants.append(Entrant(**values))
    return tuple(entrants), challengers
