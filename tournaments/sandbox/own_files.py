"""Which of a bot's files its sandbox shows. Its author chooses what it names and links to, so neither is trusted."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from functools import lru_cache
from os.path import expanduser, isdir, isfile, realpath
from pathlib import Path

from platformdirs import user_data_path

from nightmarket.ai.bots.bot_folder import MANIFEST
from nightmarket.ai.programs.build import builds_folder
from nightmarket.ai.programs.folder_files import is_a_bots
from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.bot_files import (
    find_bot_files,
    find_data_files,
    find_packages,
    is_organisers,
    named_paths,
)
from nightmarket.tournaments.config.definition import FILL, Entrant, Tournament
from nightmarket.tournaments.config.launch import Launch
from nightmarket.tournaments.sandbox.runtimes import common_view, programs_view
from nightmarket.tournaments.sandbox.view import FileView, is_within

MAX_MOUNTS = 1000  # bwrap slows down with their square
FEW_FILES = 50
SCRIPT_BYTES = 65536


def bot_view(tournament: Tournament, entrant: Entrant, launch: Launch) -> FileView:
    """All that the entrant sees. Raises `BadInput`."""
    folder = Path(realpath(tournament.folder))
    named = _named(folder, entrant)
    rules = _Rules(tournament, folder, named)
    view = FileView(hidden=rules.private | rules.others)
    view.folders.add(view.follow(Path(launch.folder)))
    for path in named_paths(folder, entrant):
        view.follow(path)
    try:
        if entrant.bot is not None and (homes := [path for path in named if isdir(path)]):
            _show_folder(view, homes[0], rules)
        else:
            _show_files(view, folder, entrant, rules)
    except (OSError, RecursionError) as error:
        cause = error.strerror if isinstance(error, OSError) else "its folders are too deep"
        raise BadInput(f"the files of {entrant.name!r} cannot be listed: {cause}") from None
    if len(view.shown) + len(view.links) > MAX_MOUNTS:
        raise BadInput(
            f"{entrant.name!r} has over {MAX_MOUNTS:,} loose files; keep them in a folder below its {MANIFEST}"
        )
    # The organiser wrote a `command` entrant's words, and a stranger may have written a bot.toml.
    program = Path(launch.folder, launch.command[0])
    is_trusted = entrant.command is not None and os.path.isabs(launch.command[0])
    is_trusted = is_trusted and not program.is_relative_to(folder)
    words = " ".join([*launch.command, *launch.build, *map(_script, view.shown)])
    return common_view() | programs_view(set(re.findall(r"[\w.+-]+", words)), [program] * is_trusted) | view


@lru_cache(maxsize=8192)
def _named(folder: Path, entrant: Entrant) -> frozenset[Path]:
    """Its own file or folder, or those in its command. Remembered, since a league has thousands of entrants."""
    with suppress(BadInput):
        paths = {Path(realpath(path)) for path in named_paths(folder, entrant)}
        return frozenset(path for path in paths if entrant.is_gathered or isfile(path) or isfile(path / MANIFEST))
    return frozenset()


class _Rules:
    def __init__(self, tournament: Tournament, folder: Path, named: frozenset[Path]) -> None:
        self.named = named
        data = (os.environ.get("NIGHTMARKET_DATA"), user_data_path("nightmarket", appauthor=False))
        self.user_home = Path(realpath(expanduser("~")))
        private = (self.user_home, folder, builds_folder(), tournament.file and folder / tournament.file, *data)
        self.private = {Path(realpath(expanduser(path))) for path in private if path}
        if common_view().has(folder):  # so it is in a checkout, and may be one of the folders that must be shown
            self.private |= {file for file in folder.iterdir() if isfile(file) and is_organisers(file)}
        everyone = (
            *tournament.entrants,
            tournament.entrant(FILL),
            *(each.entrant for each in tournament.left_out or ()),
        )
        others = {path for other in everyone for path in _named(folder, other)} - named
        # Another entrant's command may name an installed program or library.
        installed = {path for path in others if path.parent != folder and isfile(path) and common_view().has(path)}
        self.others = others - installed
        self.passed_over = {Path(realpath(folder / path)) for path in tournament.passed_over}

    def allows(self, path: Path) -> bool:
        return path not in self.private and path not in self.others and not (isfile(path) and is_organisers(path))


def _show_folder(view: FileView, home: Path, rules: _Rules) -> None:
    """File by file if they are few, so that a database that is made there later is not seen either."""
    view.folders.add(home)
    parts, is_whole = _parts_of(home, rules)
    if is_whole and len(parts.shown) > FEW_FILES and home not in rules.private:
        view.shown.add(home)
    else:
        view.shown |= parts.shown
        view.links |= parts.links


def _parts_of(folder: Path, rules: _Rules) -> tuple[FileView, bool]:
    """Also whether that is all that the folder holds. No link is followed."""
    view, is_whole = FileView(), True
    for entry in list(os.scandir(folder)):
        path = Path(entry.path)
        if entry.is_symlink():
            view.links[path] = os.readlink(path)
        elif entry.name == "__pycache__":
            continue
        elif not (entry.is_file() or entry.is_dir()) or not rules.allows(path):
            is_whole = False
        elif entry.is_dir() and isfile(path / "pyvenv.cfg"):
            view.shown.add(path)
        elif not is_a_bots(path):
            is_whole = False
        elif entry.is_file():
            view.shown.add(path)
        else:
            below, is_all = _parts_of(path, rules)
            view.shown |= {path} if is_all else below.shown
            view.links |= {} if is_all else below.links
            is_whole &= is_all
    return view, is_whole


def _show_files(view: FileView, folder: Path, entrant: Entrant, rules: _Rules) -> None:
    code = find_bot_files(folder, entrant, is_sandboxed=True)
    mine = {up for path in rules.named for up in (path, *path.parents)}
    homes = {path if isdir(path) else path.parent for path in rules.named}
    # A link may lead only to where the bot could have named a file anyway.
    reach = homes | find_packages(rules.named)
    closed = rules.private | rules.others | {path.parent for path in rules.others}
    closed -= mine | {folder}
    unused = rules.passed_over - mine - {up for file in code for up in file.parents}
    for file in code | find_data_files(code, is_sandboxed=True):
        real = Path(realpath(file))
        if not rules.allows(real) or is_within(real, closed):
            continue
        if file not in code and is_within(real, unused):  # such as a classmate's zip
            continue
        if any(isfile(up / MANIFEST) for up in real.parents if up not in mine):
            continue
        if real not in rules.named:
            if real != file and not any(_is_plainly_in(real, home) for home in reach):
                continue
            # A bot that lies loose in the home folder does not get Documents by naming it.
            if file not in code and rules.user_home in homes and real.parent != rules.user_home:
                continue
        view.shown.add(view.follow(file))


def _is_plainly_in(path: Path, folder: Path) -> bool:
    return folder in path.parents and not any(part.startswith(".") for part in path.relative_to(folder).parts)


def _script(file: Path) -> str:
    """The part of it that may name programs: all of a shell script, and another script's first line."""
    with suppress(OSError), file.open("rb") as opened:
        first = opened.readline(256)
        if file.suffix == ".sh" or file.name == "Makefile" or re.match(rb"#!.*sh\b", first):
            return (first + opened.read(SCRIPT_BYTES)).decode(errors="replace")
        if first.startswith(b"#!"):
            return first.decode(errors="replace")
    return ""
