"""Writing the report's files. A report replaces only what was written for the same tournament, and not edited since."""

from __future__ import annotations

import os
from contextlib import suppress
from hashlib import blake2b, file_digest
from itertools import count
from pathlib import Path

import msgspec

from nightmarket.games.errors import BadInput
from nightmarket.games.files.writing import write_whole
from nightmarket.tournaments.config.definition import file_stem
from nightmarket.tournaments.report.csv_file import standings_csv
from nightmarket.tournaments.report.page import render_page
from nightmarket.tournaments.stats.standings import read_standings
from nightmarket.tournaments.storage.store import TournamentStore, open_to_read


class _Digests(msgspec.Struct):
    version: int = 1
    files: dict[str, str] = {}


def content_digest(content: bytes, secret: str) -> str:
    """The database's secret tells this run's files from those of an earlier one."""
    return blake2b(content, key=secret.encode()).hexdigest()


def stored_digest(path: Path, secret: str) -> str:
    """The `content_digest` of a file of any size."""
    with path.open("rb") as file:
        return file_digest(file, lambda: blake2b(key=secret.encode())).hexdigest()


class _WrittenFiles:
    """Kept in `DATABASE-written`: a CSV has no room for a mark, and a reader leaves the database as it is."""

    def __init__(self, store: TournamentStore) -> None:
        self._path = Path(f"{store.path.resolve()}-written")
        self._secret = store.secret()
        self._digests = _Digests()
        with suppress(OSError, msgspec.MsgspecError):
            self._digests = msgspec.json.decode(self._path.read_bytes(), type=_Digests)

    def may_replace(self, path: Path) -> bool:
        try:
            if not os.path.isfile(path) or not path.stat().st_size:
                return True
            return stored_digest(path, self._secret) in self._digests.files.values()
        except OSError:
            return False

    def write(self, path: Path, content: bytes, private: bool = False) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, content, private=private)
        except OSError as error:
            raise BadInput(f"{path}: cannot write there: {error.strerror}") from None
        self._digests.files[os.fsencode(path).decode(errors="replace")] = content_digest(content, self._secret)
        with suppress(OSError):  # then the next report refuses to replace this one
            write_whole(self._path, msgspec.json.encode(self._digests), private=True)


def write_report(
    database: Path, page: Path = Path(), sheet: Path | None = None, private: bool = False
) -> tuple[Path, Path | None]:
    """Returns where the page and the CSV went. In a folder, each is named after the tournament."""
    with open_to_read(database) as store:
        standings, written = read_standings(database), _WrittenFiles(store)
        page = _target(page, standings.name, ".html", written)
        sheet = _target(sheet, standings.name, ".csv", written) if sheet else None
        if sheet == page:
            raise BadInput(f"{page}: the page and the CSV need a file each")
        written.write(page, render_page(store, standings, private).encode(), private)
    if sheet:
        written.write(sheet, standings_csv(standings))
    return page, sheet


def write_sheet(store: TournamentStore, path: Path, content: bytes) -> Path:
    """A CSV with no page. Returns where it went."""
    written = _WrittenFiles(store)
    written.write(sheet := _target(path, store.tournament().name, ".csv", written), content)
    return sheet


def _target(path: Path, name: str, suffix: str, written: _WrittenFiles) -> Path:
    if os.path.isdir(path):
        stem = file_stem(name)[:60].strip("-") or "tournament"
        names = (path / f"{stem}{f'.{number}' * (number > 1)}{suffix}" for number in count(1))
        return next(filter(written.may_replace, names)).absolute()
    if not written.may_replace(path):
        raise BadInput(
            f"{path}: the report would overwrite this file, which is not an unedited report of these games; "
            "give another name, or delete the file"
        )
    return path.absolute()
