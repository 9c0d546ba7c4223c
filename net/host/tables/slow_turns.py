"""Whose turn it is at a slow table, until when, and what happens when that time has passed."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from nightmarket.games.event_log import Event
from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.host.players import Player
from nightmarket.net.host.storage.waiting import SavedTurn, note_ending, save_turn
from nightmarket.net.host.tables.seats import TableSeat

if TYPE_CHECKING:
    from nightmarket.net.host.tables.table import Table

DAY_SECONDS = 24 * 3600
MISSES_TO_LOSE_SEAT = 2  # deadlines in a row


class SlowTurns:
    """Its methods are called inside a step of the table's outbox, and do nothing at a live table."""

    def __init__(self, table: Table, settings: HostSettings) -> None:
        self.seat: int | None = None
        self.deadline = 0.0
        self._table = table
        self._settings = settings
        self._events_read: int | None = None
        self._is_missed = False

    @property
    def awaited(self) -> TableSeat | None:
        """The seat whose turn it is, unless a bot plays it."""
        seat = None if self.seat is None else self._table.seats[self.seat]
        return seat if seat is not None and seat.bot is None else None

    def seconds_left(self) -> float | None:
        return None if self.seat is None else max(0.0, self.deadline - time.time())

    def asking(self, index: int, events: list[Event]) -> None:
        """A seat is about to be asked. The moves of one turn share a deadline."""
        table = self._table
        if table.options.days is None:
            return
        read, self._events_read = self._events_read, len(events)
        if index == self.seat and (read is None or all(event["kind"] != "turn" for event in events[read:])):
            return
        if self.seat is not None and (last := table.seats[self.seat]).player is not None:
            last.missed_turns = last.missed_turns + 1 if self._is_missed else 0
            table.set_bot(last, None)
        self.seat, self.deadline, self._is_missed = index, time.time() + table.options.days * DAY_SECONDS, False
        table.save()
        table.send_description()

    def enforce_deadline(self) -> None:
        """A bot plays the rest of a turn that is overdue. A player who keeps missing turns loses the seat."""
        table, seat = self._table, self.awaited
        if seat is None or time.time() < self.deadline:
            return
        if seat.missed_turns + 1 >= MISSES_TO_LOSE_SEAT:
            table.vacate(seat, "deadline")
        else:
            self._is_missed = True
            table.set_bot(seat, table.options.bot)
            table.send_description()

    def save(self) -> None:
        table = self._table
        if table.options.days is None:
            return
        if table.game_runner is None:
            turn = SavedTurn(None, time.time() + self._settings.limits.resume_days * DAY_SECONDS)
        else:
            index = self.seat or 0
            turn = SavedTurn(index, self.deadline if table.seats[index].player else time.time())
        table.outbox.write(lambda db: save_turn(db, table.id, table.options.code, turn))

    def note_ending(self, player: Player, ending: str) -> None:
        """For the history. At a slow table, it is also kept to be told on the player's next visit."""
        table = self._table
        is_told = table.options.days is None or (ending != "finished" and player.session is not None)
        if table.options.days is not None or ending != "finished":
            table.outbox.write(lambda db: note_ending(db, table.id, player.id, ending, is_told))
