"""The games that were left unfinished in the data folder."""

from __future__ import annotations

from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from nightmarket.games.errors import BadInput
from nightmarket.tui.i18n.language import _
from nightmarket.tui.widgets.labels import short_title, table_options


class SavedGame(NamedTuple):
    database: Path
    table: str
    game: str
    players: int
    pack: str = "house"
    variants: tuple[str, ...] = ()
    rules_version: int = 1
    package: str | None = None

    @property
    def title(self) -> str:
        return short_title(self.game)

    @property
    def details(self) -> str:
        return " · ".join(
            [_("{count} seats").format(count=self.players), *table_options(self.game, self.pack, [*self.variants])]
        )


def match_database(data: Path) -> Path:
    return data / "match" / "host.db"


def solo_database(data: Path, number: int) -> Path:
    """Interfaces that run at once have one each."""
    return data / ("solo.db" if number == 1 else f"solo-{number}.db")


def saved_solo_games(data: Path) -> list[SavedGame]:
    with suppress(OSError):
        return [game for path in sorted(data.glob("solo*.db"), reverse=True) for game in saved_games(path)]
    return []


def saved_games(database: Path) -> list[SavedGame]:
    """The latest first. A database that is in use, or cannot be read, offers none."""
    with suppress(BadInput, OSError, msgspec.MsgspecError):
        if database.is_file():
            return _read(database)
    return []


def _read(database: Path) -> list[SavedGame]:
    # The menu opens sooner without these.
    from nightmarket.net.host.storage.saved import SavedTable
    from nightmarket.net.host.storage.store import HostStore

    games = []
    with closing(HostStore(database)) as store:
        for table, packed in reversed(store.tables()):
            saved = msgspec.msgpack.decode(packed, type=SavedTable)
            if saved.deal is not None:
                pack = str(saved.pack.get("id")) if saved.pack else "house"
                game = SavedGame(database, table, saved.game, saved.players, pack, tuple(saved.variants))
                games.append(game._replace(rules_version=saved.rules_version, package=saved.package))
    return games
