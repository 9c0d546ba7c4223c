"""Noticing that a bot was edited, or changed by a release, so that no rating mixes two versions of it."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import file_digest, sha256
from pathlib import Path
from typing import NamedTuple

import msgspec

from nightmarket.ai.bots.registry import builtin_version, is_builtin, short_name
from nightmarket.games.errors import BadInput
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.config.bot_files import find_bot_files, is_code, is_source
from nightmarket.tournaments.config.definition import FILL, Entrant, Tournament
from nightmarket.tournaments.storage.facts import FactStore, as_json

ALIVE_NS = 3 * 10**9
"""How long after its last sign of life a killed run's bots may still have written."""
FILE_CLOCK_LAG_NS = 20 * 10**6
"""Files are stamped by a coarser clock than ours."""


class Edit(NamedTuple):
    entrant: str
    file: str
    """Or the name of a built-in bot."""
    is_builtin: bool = False

    def __str__(self) -> str:
        if self.is_builtin:
            return f"the built-in bot {self.file} has changed with a release"
        return f"{plain(self.file)}, a file of {self.entrant}, has changed"


class _Snapshot(msgspec.Struct):
    digests: dict[int, dict[str, str]]
    """For each entrant's files, by their paths from the tournament's folder."""
    written: set[str] = set()
    """The files that the bots built or wrote while they started or played. They never count as edits."""
    taken_at: int | None = None


def find_edit(store: FactStore, tournament: Tournament) -> Edit | None:
    """A file or a built-in bot that is not as it was for the games in `store`."""
    if not store.count():
        return None
    return _compare(store, tournament, _digests(tournament))[0] or _changed_builtin(store, tournament)


def find_own_edit(store: FactStore, tournament: Tournament, number: int) -> Edit | None:
    """The same, for one entrant."""
    if changed := _changed_builtin(store, tournament, [number]):
        return changed
    if store.fact("bot_files") is None:
        name = tournament.entrant(number).name
        return next((edit for edit in _edits_since_version_1(store, tournament) if edit.entrant == name), None)
    return _compare(store, tournament, {number: _digests(tournament, [number]).get(number, {})})[0]


def files_digest(tournament: Tournament, entrant: Entrant) -> str:
    """Changes with any of its files."""
    folder = Path(tournament.folder).resolve()
    files = sorted((os.path.relpath(file, folder), _digest(file)) for file in find_bot_files(folder, entrant))
    return sha256(ascii(files).encode()).hexdigest()


class VersionWatch:
    """Keeps the bots' digests in the database, and refuses games once their code has changed."""

    def __init__(self, store: FactStore, tournament: Tournament) -> None:
        self._store = store
        self._tournament = tournament
        self._folder = Path(tournament.folder).resolve()
        if store.count() and (changed := _changed_builtin(store, tournament)):
            raise BadInput(
                f"{changed} since the games in {store.path} were played, and a rating never mixes two versions of a "
                "bot. Those games can still be read. Go on with the release that played them, or start a new run: "
                "give another --db, or none."
            )
        digests = _digests(tournament)
        edit, written = _compare(store, tournament, digests) if store.count() else (None, set())
        if edit is not None:
            raise BadInput(
                f"{edit} since the games in {store.path} were played, and a rating never mixes two versions of a "
                "bot. Undo the change, or start a new run: give another --db, or none."
            )
        self._changed_at: dict[str, int] = {}
        self._alive_until = 0
        self._keep(digests, written)
        store.set_facts(builtin_versions=as_json(_builtin_versions(tournament)))

    def _keep(self, digests: dict[int, dict[str, str]], written: set[str]) -> None:
        self._snapshot = _Snapshot(digests, written, time.time_ns() - FILE_CLOCK_LAG_NS)
        self._code = {
            name: number
            for number, files in digests.items()
            for name in files.keys() - written
            if is_code(self._folder / name)
        }
        self._store.set_facts(bot_files=as_json(self._snapshot))

    @contextmanager
    def bots_starting(self) -> Iterator[None]:
        """What changes meanwhile is what the bots build as they start, unless it is source that was there before."""
        digests, written = self._snapshot.digests, self._snapshot.written
        before = {name: _changed_at(self._folder / name) for files in digests.values() for name in files}
        try:
            yield
        finally:
            now = {name for files in _files(self._tournament).values() for name in files}
            changed = {name for name in before if _changed_at(self._folder / name) != before[name]}
            built = (now - before.keys()) | {name for name in changed if not is_source(self._folder / name)}
            # Before the first game, even source may change: a build can write it too.
            self._keep(_digests(self._tournament) if changed and not self._store.count() else digests, written | built)

    def check(self) -> None:
        """Call this before storing games. A bot's process may start anew at any moment, and would load the edit."""
        for name, number in self._code.items():
            if (changed_at := _changed_at(self._folder / name)) != self._changed_at.get(name):
                if _digest(self._folder / name) != self._snapshot.digests[number][name]:
                    raise BadInput(
                        f"{Edit(self._tournament.entrant(number).name, name)}, so the run has stopped: a rating never "
                        "mixes two versions of a bot. The games played are kept. Undo the change to go on from them."
                    )
                self._changed_at[name] = changed_at
        self.note_alive()

    def note_alive(self) -> None:
        if time.time_ns() > self._alive_until - ALIVE_NS * 2 // 3:
            self._alive_until = time.time_ns() + ALIVE_NS
            self._store.set_facts(played_until=str(self._alive_until))

    def close(self) -> None:
        """Call this once the bots have ended."""
        self._store.set_facts(played_until=str(time.time_ns()))
        self._snapshot.written = _compare(self._store, self._tournament, _digests(self._tournament))[1]
        self._store.set_facts(bot_files=as_json(self._snapshot))


def _builtin_versions(tournament: Tournament, numbers: list[int] | None = None) -> dict[str, int]:
    bots = [tournament.entrant(number).bot for number in numbers or [*range(len(tournament.entrants)), FILL]]
    return {short_name(bot): builtin_version(bot, tournament.game) for bot in bots if bot and is_builtin(bot)}


def _changed_builtin(store: FactStore, tournament: Tournament, numbers: list[int] | None = None) -> Edit | None:
    before = store.decode(store.fact("builtin_versions") or "{}", dict[str, int])
    now = _builtin_versions(tournament, numbers)
    return next((Edit(name, name, is_builtin=True) for name in now if now[name] != before.get(name, 1)), None)


def _compare(store: FactStore, tournament: Tournament, now: dict[int, dict[str, str]]) -> tuple[Edit | None, set[str]]:
    """The first edit, and all the files that the bots are known to write."""
    folder = Path(tournament.folder).resolve()
    stored = store.fact("bot_files")
    if stored is None:
        return next(_edits_since_version_1(store, tournament), None), set()
    before = store.decode(stored, _Snapshot)
    played_until = store.decode(store.fact("played_until") or "0", int)
    edits = []
    for number, files in now.items():
        known = before.digests.get(number, {})
        for name in sorted((known.keys() | files.keys()) - before.written):
            if known.get(name) == files.get(name):
                continue
            changed_at = _changed_at(folder / name)
            is_new = name not in known and before.taken_at is not None and changed_at >= before.taken_at
            if changed_at <= played_until and (is_new or not is_code(folder / name)):
                before.written.add(name)
            elif changed_at <= played_until and name not in known:
                continue  # it was there for those games, but an older release did not count it among the bot's files
            else:
                edits.append((name in known and name in files, Edit(tournament.entrant(number).name, name)))
    # An edit that adds or drops an import is named by the file that was edited.
    edits.sort(key=lambda edit: not edit[0])
    return (edits[0][1] if edits else None), before.written


def _edits_since_version_1(store: FactStore, tournament: Tournament) -> Iterator[Edit]:
    """Such a database knows only the files that entries name, and not which of those the bots write."""
    for fact, digest in store.rows("SELECT name, value FROM facts WHERE name LIKE 'file %'"):
        _, number, name = fact.split(" ", 2)
        file = Path(tournament.folder, os.path.expanduser(name))
        if is_code(file) and _digest(file) != digest:
            yield Edit(tournament.entrant(int(number)).name, name)


def _files(tournament: Tournament, numbers: list[int] | None = None) -> dict[int, dict[str, Path]]:
    """Each entrant's, by their paths from the tournament's folder."""
    folder = Path(tournament.folder).resolve()
    numbers = numbers or [*range(len(tournament.entrants)), FILL]
    entrants = {n: tournament.entrant(n) for n in numbers}
    found = {n: find_bot_files(folder, entrant, tournament.is_sandboxed(entrant)) for n, entrant in entrants.items()}
    return {n: {os.path.relpath(file, folder): file for file in files} for n, files in found.items() if files}


def _digests(tournament: Tournament, numbers: list[int] | None = None) -> dict[int, dict[str, str]]:
    digest = cache(_digest)  # entrants may share a file
    found = _files(tournament, numbers)
    return {n: {name: digest(file) for name, file in files.items()} for n, files in found.items()}


def _digest(file: Path) -> str:
    with suppress(OSError), file.open("rb") as opened:
        return file_digest(opened, "sha256").hexdigest()
    return ""


def _changed_at(file: Path) -> int:
    """Unlike its time of writing, no copying tool can set this back. A file that has gone has its folder's."""
    for path in (file, *file.parents):
        with suppress(OSError):
            return path.stat().st_ctime_ns
    return 0
