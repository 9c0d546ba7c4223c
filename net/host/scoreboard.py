"""Serving the scoreboard. Its frame is built again only after a change, however many ask."""

from __future__ import annotations

import asyncio
import os
from contextlib import suppress

from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.host.broadcast import Broadcast
from nightmarket.net.host.session import Session
from nightmarket.net.host.storage.scoreboard import begin_evening, latest_evening, score_rows
from nightmarket.net.host.storage.scoreboard_access import reset_request
from nightmarket.net.host.storage.store import HostStore
from nightmarket.net.protocol.frames import Refusal
from nightmarket.net.protocol.host_frames import ScoreboardFrame

MOST_ROWS = 100


class Scoreboard:
    def __init__(self, store: HostStore, settings: HostSettings) -> None:
        self._store = store
        self._settings = settings
        self._broadcast = Broadcast()
        self._frame: ScoreboardFrame | None = None
        self._built_from: object = None
        self._is_resetting = False
        self._delete_request()  # whoever left it was killed, and it might now end a later evening

    def show(self, session: Session, watch: bool) -> None:
        self.forget(session)
        session.send(self._latest())
        if watch:
            self._broadcast.add(session)

    def forget(self, session: Session) -> None:
        self._broadcast.discard(session)

    def keep_up(self) -> None:
        """Tell those who watch of any change, and take up the organiser's request for a reset."""
        if self._frame is not None:
            with suppress(Refusal):  # the store has logged its damage
                self._latest()
        if self._store.path and not self._is_resetting and os.path.exists(reset_request(self._store.path)):
            self._is_resetting = True
            self._store.try_to_write(lambda writes: begin_evening(writes.db)).add_done_callback(self._reset_ended)

    def close(self) -> None:
        self._broadcast.close()

    def _reset_ended(self, commit: asyncio.Future[None]) -> None:
        self._is_resetting = False
        if not commit.cancelled() and commit.exception() is None:
            self._delete_request()

    def _delete_request(self) -> None:
        if self._store.path:
            with suppress(OSError):
                reset_request(self._store.path).unlink()

    def _latest(self) -> ScoreboardFrame:
        evening, gap_hours = latest_evening(self._store), self._settings.limits.evening_gap_hours
        is_over = evening.is_over(gap_hours)
        if self._frame is None or (evening, is_over) != self._built_from:
            self._frame = {
                "type": "scoreboard",
                "rows": score_rows(self._store, evening.number, MOST_ROWS),
                "evening": evening.number,
                "game_count": evening.games,
                "player_count": evening.players,
                "over": is_over,
            }
            self._built_from = evening, is_over
            self._broadcast.publish(self._frame)
        return self._frame
