"""The databases in the data folder. Each belongs to one tournament file, which may have several runs."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from os.path import isfile, realpath
from pathlib import Path
from typing import NamedTuple

from nightmarket.games.errors import BadInput
from nightmarket.games.files.private import make_private_folder
from nightmarket.tournaments.config.changes import change_of_gathered, differences
from nightmarket.tournaments.config.definition import Tournament, file_stem
from nightmarket.tournaments.config.file import read_name, read_tournament
from nightmarket.tournaments.storage.bot_versions import Edit, files_digest, find_edit
from nightmarket.tournaments.storage.store import NoTournamentYet, TournamentStore, open_to_read


class ChosenDatabase(NamedTuple):
    database: Path
    news: str = ""
    """Which databases could not be read, and why this is a new run if the file has an earlier one."""


def find_latest_run(folder: Path, file: Path, warn: Callable[[str], object] = lambda _: None) -> Path | None:
    """The file need not be sound, so that results can be found even when a bot has gone.

    `warn` is told of each database that may be a later run, but cannot be read.
    """
    name = read_name(file)
    for _, database in sorted(numbered_databases(folder, name).items(), reverse=True):
        try:
            with suppress(NoTournamentYet), open_to_read(database) as store:
                is_named_so = store.tournament().name == name
                with suppress(BadInput):
                    if is_named_so and _belongs_to(store, file):
                        return database
        except BadInput as error:
            warn(f"Skipped {error}")
    return None


def choose_database(folder: Path, file: Path, tournament: Tournament) -> ChosenDatabase:
    """The file's latest run or, if it has none or its bots have changed since, a new and empty database."""
    news: list[str] = []
    latest = find_latest_run(folder, file, news.append)
    if latest is None:
        return ChosenDatabase(create_database(folder, tournament.name), "\n".join(news))
    with open_to_read(latest) as store:
        edit = _change_of_bots(store, tournament)
    if edit is not None:
        news.append(f"{edit}, so this is a new run. The last one is kept in {latest}")
    return ChosenDatabase(latest if edit is None else create_database(folder, tournament.name), "\n".join(news))


def _change_of_bots(store: TournamentStore, given: Tournament) -> Edit | str | None:
    stored, tournament = store.tournament(), _as_begun(store, given)
    if store.count():
        if change := change_of_gathered(stored, tournament):
            return change
        by_name = {entrant.name: entrant for entrant in given.entrants}
        for old in stored.left_out or ():
            now = by_name.get(old.entrant.name)
            if now is not None and (now != old.entrant or files_digest(given, now) != old.digest):
                return f"{now.name}, which was left out, has changed"
    # If only the file has changed, the run refuses and says how.
    return find_edit(store, stored if _differs(store, tournament) else tournament)


def _as_begun(store: TournamentStore, tournament: Tournament) -> Tournament:
    return tournament.without(store.tournament().left_out or ()) if tournament.skip_broken else tournament


def numbered_databases(folder: Path, name: str) -> dict[int, Path]:
    """`NAME.db`, `NAME.2.db` and so on, by number."""
    pattern = re.compile(rf"{re.escape(file_stem(name))}(?:\.(\d+))?\.db")
    return {int(found[1] or 1): path for path in folder.glob("*.db") if (found := pattern.fullmatch(path.name))}


def create_database(folder: Path, name: str) -> Path:
    try:
        make_private_folder(folder)
        for number in count(max(numbered_databases(folder, name), default=0) + 1):
            database = folder / f"{file_stem(name)}{f'.{number}' * (number > 1)}.db"
            with suppress(FileExistsError):  # another run has just taken it
                database.touch(0o600, exist_ok=False)
                break
    except OSError as error:
        raise BadInput(f"{folder}: cannot write there: {error.strerror}") from None
    return database


def _belongs_to(store: TournamentStore, file: Path) -> bool:
    stored = store.tournament()
    is_here = realpath(stored.folder) == realpath(file.absolute().parent)
    if is_here and stored.file in (file.name, None):  # version 1 did not keep the file's name
        return True
    if isfile(Path(stored.folder, stored.file or file.name)):
        return False
    # Its file has gone. This is that file, moved, if it and its bots are just the same.
    tournament = _as_begun(store, read_tournament(file))
    return not _differs(store, tournament) and ((edit := find_edit(store, tournament)) is None or edit.is_builtin)


def _differs(store: TournamentStore, tournament: Tournament) -> bool:
    return bool(differences(store.tournament(), store.with_its_defaults(tournament)))
