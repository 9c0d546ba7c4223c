"""The games that were left unfinished in the data folder."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from textual.content import Content

from nightmarket.games.errors import BadInput
from nightmarket.tui.i18n.language import _
from nightmarket.tui.preferences.player_file import LastHost
from nightmarket.tui.widgets.labels import cut, short_title, table_options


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


def rejoin_label(host: LastHost) -> str:
    return _("Rejoin {host}").format(host=cut(Content(host.label), 40).plain)


def match_database(data: Path) -> Path:
    return data / "match" / "host.db"


def solo_database(data: Path, number: int) -> Path:
    """Interfaces that run at once have one each."""
    return data / ("solo.db" if number == 1 else f"solo-{number}.db")


def saved_solo_games(data: Path, warn: Callable[[str], None] = lambda text: None) -> list[SavedGame]:
    with suppress(OSError):
        return [game for path in sorted(data.glob("solo*.db"), reverse=True) for game in saved_games(path, warn)]
    return []


def saved_games(database: Path, warn: Callable[[str], None]) -> list[SavedGame]:
    """The latest first. A database that is in use offers none. `warn` is told of what cannot be read."""
    if not os.path.isfile(database):
        return []
    # The menu opens sooner without these.
    from nightmarket.games.files.database import DatabaseInUse
    from nightmarket.net.host.storage.queries import readable_table
    from nightmarket.net.host.storage.store import HostStore

    try:
        with closing(HostStore(database)) as store:
            tables = {table: readable_table(packed) for table, packed in reversed(store.tables())}
    except DatabaseInUse:
        return []
    except BadInput as error:
        warn(_("Saved games cannot be read. {reason}").format(reason=error))
        return []
    if store.damaged_copy is not None:
        text = _("Saved games were damaged, and some may be missing. The old file is kept as {file}")
        warn(text.format(file=store.damaged_copy))
    if None in tables.values():
        warn(_("A saved game in {file} is damaged, and is left out.").format(file=database))
    games = []
    for table, saved in tables.items():
        if saved is not None and saved.deal is not None:
            pack = str(saved.pack.get("id")) if saved.pack else "house"
            game = SavedGame(database, table, saved.game, saved.players, pack, tuple(saved.variants))
            games.append(game._replace(rules_version=saved.rules_version, package=saved.package))
    return games
