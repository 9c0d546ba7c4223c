"""Players who are away or slow: how long a table waits for them, nudging them, and who is in charge meanwhile."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING

from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.host.players import Player
from nightmarket.net.host.tables.seats import TableSeat
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal

if TYPE_CHECKING:
    from nightmarket.net.host.tables.table import Table

SLOW_SECONDS = 30.0  # over one decision, until the others are told who it is
NUDGE_SECONDS = 10.0  # between two nudges of one seat
IDLE_SECONDS = 20.0  # with no answer to a nudge, until a player can no longer be in charge


class Absences:
    """Its methods are called inside a step of the table's outbox."""

    def __init__(self, table: Table, settings: HostSettings) -> None:
        self.slow: set[TableSeat] = set()
        self._idle: set[TableSeat] = set()
        self._table = table
        self._settings = settings
        self._graces: dict[TableSeat, asyncio.TimerHandle] = {}
        self._until_slow: dict[TableSeat, asyncio.TimerHandle] = {}
        self._until_idle: dict[TableSeat, asyncio.TimerHandle] = {}
        self._nudged_at: dict[TableSeat, float] = {}
        self._abandon: asyncio.TimerHandle | None = None

    def is_attended(self) -> bool:
        return any(player.session is not None for player in self._table.players())

    def in_charge(self) -> Player | None:
        """The creator or, while they are not there to decide, another player who is: a person before a program."""
        table = self._table
        there = [
            seat.player
            for seat in table.seats
            if seat.player and seat.player.session and seat.bot is None and seat not in self._idle
        ]
        if table.game_runner is None or table.creator in there:
            return table.creator
        return min(there, key=lambda player: player.kind != "human", default=table.creator)

    def grace_left(self, seat: TableSeat) -> float | None:
        timer = self._graces.get(seat)
        return None if timer is None else max(0.0, timer.when() - asyncio.get_running_loop().time())

    def update(self) -> None:
        """Set the timers by who is here. With nobody here a game sleeps, so it is still theirs when they return."""
        if self._table.options.days is not None:
            return
        table, limits, attended = self._table, self._settings.limits, self.is_attended()
        away = [seat for seat in table.seats if seat.player and seat.player.session is None and seat.bot is None]
        awaited = away if attended or table.game_runner is None else []
        for seat in [seat for seat in self._graces if seat not in awaited]:
            self._graces.pop(seat).cancel()
        for seat in awaited:
            if seat not in self._graces:
                self._graces[seat] = table.outbox.later(limits.grace_seconds, partial(table.end_grace, seat))
        if attended and self._abandon is not None:
            self._abandon.cancel()
            self._abandon = None
        elif not attended and self._abandon is None:
            self._abandon = table.outbox.later(limits.abandon_seconds, table.suspend)

    def asked(self, seat: TableSeat) -> None:
        if seat.bot is None and seat.player and seat.player.kind == "human" and self._table.options.days is None:
            self._start(self._until_slow, seat, SLOW_SECONDS, self.slow.add)

    def no_longer_asked(self, seat: TableSeat) -> None:
        self._end(self._until_slow, seat, self.slow)

    def heard_from(self, seat: TableSeat) -> None:
        self._end(self._until_idle, seat, self._idle)

    def nudge(self, seat: TableSeat, by: Player) -> None:
        assert seat.player is not None
        table, now = self._table, monotonic()
        if seat in self._nudged_at and now - self._nudged_at[seat] < NUDGE_SECONDS:
            raise Refusal(ErrorReason.JUST_NUDGED, name=seat.name)
        self._nudged_at[seat] = now
        told = [player for player in table.players() if player.follows_updates() and by.id not in player.muted]
        table.outbox.tell_all(told, {"type": "nudged", "table": table.id, "name": seat.name, "by": by.name})
        # Someone who was not told can only be judged by a decision that they keep waiting.
        if seat.player in told or seat in self.slow:
            self._start(self._until_idle, seat, IDLE_SECONDS, self._idle.add)

    def stop(self) -> None:
        for timers in (self._graces, self._until_slow, self._until_idle):
            while timers:
                timers.popitem()[1].cancel()
        if self._abandon is not None:
            self._abandon.cancel()

    def _start(
        self,
        timers: dict[TableSeat, asyncio.TimerHandle],
        seat: TableSeat,
        seconds: float,
        mark: Callable[[TableSeat], None],
    ) -> None:
        def run_out() -> None:
            mark(seat)
            self._table.publish_description()

        if seat not in timers and not self._table.closed:
            timers[seat] = self._table.outbox.later(seconds, run_out)

    def _end(self, timers: dict[TableSeat, asyncio.TimerHandle], seat: TableSeat, marked: set[TableSeat]) -> None:
        if (timer := timers.pop(seat, None)) is not None:
            timer.cancel()
        if seat in marked:
            marked.remove(seat)
            self._table.publish_description()
