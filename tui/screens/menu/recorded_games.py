"""The player's finished games, wherever they were played, from the records in the data folder."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec

from nightmarket.games.errors import BadInput
from nightmarket.games.files.private import hide_from_others
from nightmarket.games.records import read_record, records_in
from nightmarket.net.protocol.frames import Frame
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.client.lobby_data import GameHistory, PastGame
from nightmarket.tui.i18n.language import _
from nightmarket.tui.screens.lobby.past_games import PastGamesDialog

MOST_LISTED = 200


class _RecordHeader(msgspec.Struct):
    game: str
    names: list[str]
    places: list[int]
    seat: int
    date: datetime
    variants: list[str] = []


def read_history(folder: Path, on_bad_file: Callable[[BadInput], None] = lambda error: None) -> GameHistory:
    """The latest first, each with its file's name as its `table`. Records of other people's games are left out."""
    games = []
    with suppress(OSError):
        hide_from_others(folder)
    with suppress(BadInput):
        for path in reversed(records_in(folder)):
            try:
                kept = msgspec.convert(read_record(path), _RecordHeader)
                if 0 <= kept.seat < len(kept.places) == len(kept.names):
                    ended, place = kept.date.timestamp(), kept.places[kept.seat]
                    games.append(PastGame(path.name, kept.game, kept.variants, ended, kept.names, kept.seat, place))
            except BadInput as error:
                on_bad_file(error)
            except (msgspec.ValidationError, ValueError, OverflowError):
                continue
    games.sort(key=lambda game: -(game.ended or 0))
    return GameHistory(len(games), sum(game.place == 1 for game in games), games[:MOST_LISTED])


class RecordedGamesDialog(PastGamesDialog):
    def __init__(self, folder: Path, open_replay: Callable[[Frame, int], None]) -> None:
        super().__init__()
        self._folder = folder
        self._open_replay = open_replay

    async def on_mount(self) -> None:
        bad_files: list[BadInput] = []
        self.show(await asyncio.to_thread(read_history, self._folder, bad_files.append))
        if bad_files:
            text = _("Records that cannot be read: {count}. The latest is {reason}")
            self.notify(plain(text.format(count=len(bad_files), reason=bad_files[0])), severity="warning", markup=False)

    def replay(self, game: PastGame) -> None:
        try:
            record = read_record(self._folder / game.table)
        except BadInput as error:
            text = _("That game cannot be replayed: {reason}").format(reason=error)
            self.notify(plain(text), severity="warning", markup=False)
        else:
            self._open_replay(record, game.seat)
