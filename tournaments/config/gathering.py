"""The entrants that a pattern such as `submissions/*` gathers. Nothing of them is run."""

from __future__ import annotations

import glob
import os
import re
from contextlib import suppress
from os.path import expanduser, isdir, isfile, normpath
from pathlib import Path
from typing import NamedTuple

from nightmarket.ai.bots.bot_folder import MANIFEST
from nightmarket.ai.bots.bot_module import python_imports
from nightmarket.ai.bots.bot_spec import BotSpec, parse_bot
from nightmarket.ai.bots.registry import is_builtin
from nightmarket.ai.programs.folder_files import files_under
from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.files.checking import BadValue
from nightmarket.games.files.typing_slips import likely_slip
from nightmarket.games.names import clean_name
from nightmarket.tournaments.config.bot_files import is_source, source_of
from nightmarket.tournaments.config.play_keys import MAX_NAME_LENGTH, read_entrant_name

MAX_MATCHES = 10_000
_DEFINES_BOT = re.compile(rb"\bdef\s+decide\b|^class\s+\w+\s*\(.*\wBot\b", re.MULTILINE)


class GatheredBot(NamedTuple):
    name: str
    bot: str
    """Its path from the tournament's folder, as a `BOT`."""


def gather_bots(folder: Path, pattern: str) -> tuple[list[GatheredBot], list[str]]:
    """The bots in the order of their names, and the other matches, which are helper modules or no code."""
    parts = Path(expanduser(pattern)).parts
    matches = _matches(folder, pattern, parts)
    bot_folders = {path for path in matches if isfile(folder / path / MANIFEST)}
    if "**" in parts:  # the folders on the way down are not meant
        matches = [path for path in matches if path in bot_folders or not isdir(folder / path)]
    matches = [path for path in matches if bot_folders.isdisjoint(path.parents)]
    imported = {module for path in matches for module in _imported_beside(folder, path)}
    bots = [path for path in matches if path in bot_folders or _is_meant_as_bot(folder / path, path in imported)]
    if not bots:
        raise _no_bots(pattern, matches)
    gathered = [_gathered(name, path) for name, path in zip(_names(bots, parts), bots, strict=True)]
    return sorted(gathered, key=_order), sorted(map(str, set(matches).difference(bots)))


def _no_bots(pattern: str, matches: list[Path]) -> BadValue:
    if matches:
        some = ", ".join(quoted(str(path), 80) for path in matches[:3])
        return BadValue(f"{quoted(pattern, 200)} matches {some}, but no .py file or folder with a {MANIFEST}")
    advice = "; write / between folders" if "\\" in pattern else "; paths start from this file's folder"
    return BadValue(f"{quoted(pattern, 200)} matches nothing{likely_slip(pattern) or advice}")


def _matches(folder: Path, pattern: str, parts: tuple[str, ...]) -> list[Path]:
    if not glob.has_magic(pattern) and isdir(named := folder.joinpath(*parts)) and not isfile(named / MANIFEST):
        raise BadValue(
            f"{quoted(pattern, 200)} is a folder; for the bots in it, write {quoted(f'{Path(pattern)}/*', 200)}"
        )
    found: set[Path] = set()
    fixed = _first_wildcard(parts)
    for count, match in enumerate(glob.iglob(expanduser(pattern), root_dir=folder, recursive=True)):
        if count == MAX_MATCHES:
            raise BadValue(f"{quoted(pattern, 200)} matches over {MAX_MATCHES:,} files; make it narrower")
        path = Path(match)
        if not any(part.startswith("_") for part in path.parts[fixed:]):  # such as __pycache__ and __MACOSX
            found.add(path.parent if path.name == MANIFEST else path)
    return sorted(found)


def _first_wildcard(parts: tuple[str, ...]) -> int:
    return next((index for index, part in enumerate(parts) if glob.has_magic(part)), len(parts))


def _imported_beside(folder: Path, path: Path) -> set[Path]:
    if not _is_python_file(folder / path):
        return set()
    names = {name.lstrip(".").partition(".")[0] for _, name in python_imports(source_of(folder / path))}
    return {path.parent / f"{name}{suffix}" for name in names for suffix in ("", ".py")} - {path}


def _is_python_file(path: Path) -> bool:
    return path.suffix.lower() == ".py" and isfile(path)


def _is_meant_as_bot(path: Path, is_imported: bool) -> bool:
    """Code that nothing imports is an entrant even if it holds no bot, so that its author hears of it."""
    if isdir(path):
        return any(map(_defines_bot if is_imported else is_source, files_under(path)))
    return _is_python_file(path) and (not is_imported or _defines_bot(path))


def _defines_bot(file: Path) -> bool:
    return _is_python_file(file) and _DEFINES_BOT.search(source_of(file)) is not None


def _names(bots: list[Path], pattern: tuple[str, ...]) -> list[str]:
    """What the first wildcard stands for or, where that is not enough, the whole path from there."""
    start = _first_wildcard(pattern)
    tails = [path.parts[start:] or (Path(normpath(path)).name,) for path in bots]
    is_first_enough = "**" not in pattern and len({tail[0] for tail in tails}) == len(tails)
    return [re.sub(r"(?i)\.py$", "", tail[0] if is_first_enough else "/".join(tail)) for tail in tails]


def _gathered(name: str, path: Path) -> GatheredBot:
    bot = str(path)
    if is_builtin(bot) or bot.startswith(("~", " ")):
        bot = os.path.join(os.curdir, bot)
    with suppress(BadInput, UnicodeEncodeError):
        if parse_bot(bot.encode().decode()) == BotSpec(bot):
            return GatheredBot(read_entrant_name(clean_name(name)[:MAX_NAME_LENGTH]), bot)
    raise BadValue(f"{quoted(str(path), 200)} cannot be an entrant's name; rename it, with letters and no colon")


def _order(bot: GatheredBot) -> tuple[list[str | int], str]:
    """`team2` comes before `team10`, on any machine."""
    pieces = re.split(r"([0-9]+)", bot.name.casefold())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)], bot.bot
