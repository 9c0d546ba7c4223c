"""Reading a tournament file, and reporting all its mistakes at once."""

from __future__ import annotations

import re
from functools import partial
from os.path import isdir, realpath
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from nightmarket.ai.bots.bot_folder import folder_path, read_command
from nightmarket.ai.bots.bot_spec import parse_bot
from nightmarket.ai.bots.registry import is_builtin
from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.files.checking import (
    MAX_SHOWN,
    BadValue,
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
from nightmarket.games.names import look_alike_keys, typed_form
from nightmarket.net.protocol.framing import FRAMINGS
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.config.definition import DEFAULT_PORT, FORMATS, Entrant, Tournament
from nightmarket.tournaments.config.gathering import GatheredBot, gather_bots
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

_ADVICE = {"game": GAME_ADVICE, "entrant": 'add an [[entrant]] section for each bot, or entrants = "folder/*"'}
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
    if any(value_of(content, key) is not None for key in ("anchors", "members")):
        raise BadInput(f"{path} is a league's file; use `nightmarket league`")
    listing = {"entrant": sections("entrant", "bot")}
    required = {"game": read_game} | (listing if value_of(content, "entrants") is None else {})
    optional: dict[str, Reader] = {
        **PLAY_KEYS,
        **listing,
        "entrants": _read_patterns,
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
    entrants, marked = _check_entrants(checker, values.pop("entrant", []), folder, values.get("skip_broken", False))
    if "entrants" in values:
        is_sandboxed = None if "sandbox" in values else True
        entrants, values["passed_over"] = _with_gathered(
            checker, entrants, values.pop("entrants"), folder, is_sandboxed
        )
    if marked or "challengers" in values:
        values["challengers"] = _check_challengers(checker, (*values.get("challengers", ()), *marked), entrants)
    if "format" in values or value_of(content, "format") is None:
        _check_format(checker, values)
    if values.get("ssh_port") and values["ssh_port"] == values.get("port", DEFAULT_PORT):
        checker.report("", "ssh_port", "it is the same as port; give each its own")
    checker.raise_mistakes(path)
    values.setdefault("name", plain(path.stem))
    return Tournament(entrants=entrants, folder=str(folder), file=path.name, **values)


def _read_patterns(value: Any) -> tuple[str, ...]:
    patterns = [value] if isinstance(value, str) else value
    if not isinstance(patterns, list) or not patterns or not all(isinstance(pattern, str) for pattern in patterns):
        raise BadValue(
            'must be a pattern such as "submissions/*", or a list of them; one bot\'s section is [[entrant]]'
        )
    return tuple(map(filled, patterns))


def _read_bot_that_may_be_broken(folder: Path, value: Any) -> str:
    """What is wrong with its files is found when it is started."""
    spec = filled(value)
    is_path = not is_builtin(spec) and (parse_bot(spec).is_file or isdir(folder_path(parse_bot(spec), folder)))
    return spec if is_path else read_bot(folder, spec)


def _with_gathered(
    checker: FileChecker, listed: tuple[Entrant, ...], patterns: tuple[str, ...], folder: Path, sandbox: bool | None
) -> tuple[tuple[Entrant, ...], tuple[str, ...]]:
    """Those listed, then each pattern's, and the matches that are no bots. A bot that is listed is not added again."""

    def place(bot: str | None) -> str | None:
        return None if bot is None or is_builtin(bot) else realpath(folder_path(parse_bot(bot), folder))

    found: dict[str | None, GatheredBot] = {}
    others: list[str] = []
    for pattern in patterns:
        bots, passed_over = checker.read("", "entrants", partial(gather_bots, folder), pattern) or ([], [])
        others += passed_over
        for bot in bots:
            found.setdefault(place(bot.bot), bot)
    # Giving a gathered bot a name or settings must not take it out of the sandbox.
    entrants = [replace(e, sandbox=sandbox) if e.sandbox is None and place(e.bot) in found else e for e in listed]
    holders = {key: f"the entrant {quoted(e.name)}" for e in listed for key in look_alike_keys(e.name)}
    taken = {place(entrant.bot) for entrant in listed}
    for name, spec in (bot for where, bot in found.items() if where not in taken):
        keys = look_alike_keys(name)
        if first := next((holders[key] for key in sorted(keys) if key in holders), None):
            problem = f"{quoted(spec, 200)} would be called {quoted(name)}, which looks like {first}; rename one"
            checker.report("", "entrants", problem)
        holders |= dict.fromkeys(keys, f"the name of {quoted(spec, 200)}")
        entrants.append(Entrant(name, bot=spec, sandbox=sandbox, is_gathered=True))
    unlisted = (plain(path) for path in others if realpath(folder / path) not in taken)
    return tuple(entrants), tuple(dict.fromkeys(unlisted))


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
    checker: FileChecker, tables: list[dict[str, Any]], folder: Path, skip_broken: bool
) -> tuple[tuple[Entrant, ...], list[str]]:
    """The entrants, and the names of those marked as challengers."""
    optional: dict[str, Reader] = {
        "bot": partial(_read_bot_that_may_be_broken if skip_broken else read_bot, folder),
        "sandbox": flag,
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
        elif values.get("sandbox") and kinds == ["remote"]:
            checker.report(where, "sandbox", "a remote entrant runs on its own machine, so it cannot have one")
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
