"""Where a league lives: its database, and the copies of its bots."""

from __future__ import annotations

import fcntl
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace as replace_field
from pathlib import Path
from tempfile import mkdtemp
from urllib.parse import quote, unquote

from filelock import FileLock
from msgspec.structs import replace

from nightmarket.ai.bots.bot_spec import BotSpec, parse_bot
from nightmarket.ai.bots.registry import builtin_version, is_builtin, load_bot, short_name
from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.files.database import share_database, write_database
from nightmarket.games.files.private import make_private_database, make_private_folder
from nightmarket.games.names import composed
from nightmarket.tournaments.config.changes import differences
from nightmarket.tournaments.config.definition import file_stem
from nightmarket.tournaments.config.file import read_name
from nightmarket.tournaments.config.league_file import League
from nightmarket.tournaments.league.bot_copy import BotCopy, plan_copy
from nightmarket.tournaments.storage.facts import as_json
from nightmarket.tournaments.storage.roster import Roster
from nightmarket.tournaments.storage.schema import TOURNAMENT_DATABASE
from nightmarket.tournaments.storage.store import NoTournamentYet, TournamentStore, open_to_read

BUSY_SECONDS = 60
_ANY_BYTES = "surrogateescape"  # a path need not be UTF-8, and SQLite's text must
FREE_KEYS = ("name", "score", "move_ms", "bank_ms", "memory_mb", "sandbox")
"""An organiser may change these between one week and the next."""
_DATABASE = replace_field(TOURNAMENT_DATABASE, if_in_use="this league is being run already; stop that run first")


class LeagueHome:
    def __init__(self, league: League, data: Path) -> None:
        self.league = league
        self.folder = data.absolute() / "leagues" / file_stem(league.tournament.name)
        self.database = self.folder / "league.db"
        self._bots = self.folder / "bots"

    @contextmanager
    def read(self) -> Iterator[TournamentStore]:
        """The league as it stands now, unchanged by what is written meanwhile."""
        if not self.database.is_file():
            raise NoTournamentYet(f"the league {quoted(self.league.tournament.name)} has not begun")
        with open_to_read(self.database) as store:
            yield store

    @contextmanager
    def write(self, follow_file: bool = False) -> Iterator[TournamentStore]:
        """For short changes, also while games are played. It begins the league if need be.

        A host has read the file long ago, so only the organiser's commands may `follow_file`.
        """
        make_private_folder(self._bots)
        with ExitStack() as stack:
            with FileLock(self.folder / "edit.lock", mode=0o600):
                make_private_database(self.database)
                db = stack.enter_context(share_database(self.database, _DATABASE, timeout=BUSY_SECONDS))
                db.execute("PRAGMA synchronous = FULL")  # unlike a game, a submission cannot be played again
                store = TournamentStore(db, self.database)
                self._claim(store)
                if follow_file or store.fact("tournament") is None:
                    with self._copying(), store.transaction():
                        self._follow_file(store)
            yield store

    @contextmanager
    def write_games(self) -> Iterator[TournamentStore]:
        """Only one at a time may."""
        with self.write(follow_file=True), write_database(self.database, _DATABASE, timeout=BUSY_SECONDS) as db:
            store = TournamentStore(db, self.database)
            if store.count() and store.has_damaged_index:
                raise store.too_damaged()
            yield store

    @contextmanager
    def copied(self, copy: BotCopy) -> Iterator[str]:
        """The `BOT` of a new copy. Unless a version names it by the end, the next sweep deletes it."""
        with self._copying():
            (folder := Path(mkdtemp(prefix="", dir=self._bots))).chmod(0o755)
            copy.write_to(folder)
            yield str(BotSpec(str(folder.relative_to(self.folder)), settings=copy.settings))

    def sweep_copies(self) -> None:
        """Delete what refused or killed submissions have left, unless one is under way."""
        with suppress(BlockingIOError), self._copying(fcntl.LOCK_EX | fcntl.LOCK_NB), self.read() as store:
            kept = {parse_bot(version.bot).path(self.folder) for version in store.roster.versions()}
            for folder in set(self._bots.iterdir()) - kept:
                shutil.rmtree(folder, ignore_errors=True)

    def builtin_digest(self, bot: str) -> str:
        return f"built-in {builtin_version(bot, self.league.tournament.game)}"

    @contextmanager
    def _copying(self, kind: int = fcntl.LOCK_SH) -> Iterator[None]:
        with (self.folder / "bots.lock").open("a") as lock:
            fcntl.flock(lock, kind)
            yield

    def _claim(self, store: TournamentStore) -> None:
        """Two classes may both call their league "autumn". A file that has moved takes its league along."""
        own, owner = os.path.realpath(self.league.file), unquote(store.fact("league_file") or "", errors=_ANY_BYTES)
        if own == owner:
            return
        if os.path.isfile(owner) and file_stem(composed(read_name(Path(owner)))) == self.folder.name:
            raise BadInput(
                f"{self.league.file}: the league {quoted(self.league.tournament.name)} belongs to {owner}. "
                "Use that file or, for another league, give this one another name."
            )
        store.set_facts(league_file=quote(own, errors=_ANY_BYTES))

    def _follow_file(self, store: TournamentStore) -> None:
        given = self.league.tournament
        if store.count():
            stored = replace(store.tournament(), entrants=(), **{key: getattr(given, key) for key in FREE_KEYS})
            if found := differences(stored, given):
                raise BadInput(
                    f"{self.league.file}: the league {quoted(given.name)} has played by other rules: "
                    f"{'; '.join(found)}. Undo the change, or give the file a new name = for a new league."
                )
        self._follow_anchors(store.roster)
        for version in store.roster.current():  # so that no rating mixes two releases' built-in bots
            if is_builtin(version.bot) and version.digest != (digest := self.builtin_digest(version.bot)):
                store.roster.add_version(version.name, version.bot, digest, version.origin)
        store.set_facts(tournament=as_json(given), secret=store.secret() or secrets.token_hex(16))

    def _follow_anchors(self, roster: Roster) -> None:
        for version in roster.current():
            if version.is_anchor:
                roster.remove(version.entrant)
        for position, bot in enumerate(self.league.anchors, 1):
            settings = {key: Path(text).name or text for key, text in parse_bot(bot).settings.items()}  # it is public
            name = str(BotSpec(short_name(bot), settings=settings))
            latest = next(reversed(roster.versions_of(name)), None)
            if latest is not None and (latest.is_current or not latest.is_anchor):
                raise BadInput(f"{self.league.file}: anchors: another bot is called {quoted(name)}; rename this one")
            if is_builtin(bot):
                load_bot(bot)(self.league.tournament.game)  # refuses a game that it does not play
                latest = latest or roster.add_version(name, bot, self.builtin_digest(bot), bot)
            else:
                copy = plan_copy(bot, self.league.file.parent, [self.folder.parent.resolve()])
                if latest is None or latest.digest != copy.digest():
                    with self.copied(copy) as copied:
                        latest = roster.add_version(name, copied, copy.digest(), str(copy.origin))
            roster.make_current(latest)
            roster.set_anchor(latest.entrant, position)
