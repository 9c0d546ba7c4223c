"""One table at the host: who sits and watches there, and who plays for those who are away.

The methods that change a table are called inside a step of its outbox.
"""

from __future__ import annotations

import logging
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from nightmarket.games.names import look_alike
from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.fault_log import log_fault
from nightmarket.net.host.bots import Bots
from nightmarket.net.host.broadcast import Broadcast
from nightmarket.net.host.league.opponents import LeagueOpponents
from nightmarket.net.host.players import Player, Players
from nightmarket.net.host.ratings.rating import rate_abandoned
from nightmarket.net.host.session import Session
from nightmarket.net.host.storage.saved import SavedTakeover
from nightmarket.net.host.storage.slow_invitations import delete_invitation
from nightmarket.net.host.storage.store import HostStore
from nightmarket.net.host.tables.absences import Absences
from nightmarket.net.host.tables.description import full_description
from nightmarket.net.host.tables.finished_game import save_finished_game
from nightmarket.net.host.tables.game_runner import GameRunner
from nightmarket.net.host.tables.latecomers import Latecomers
from nightmarket.net.host.tables.outbox import Outbox
from nightmarket.net.host.tables.rated_game import add_rating
from nightmarket.net.host.tables.rematch_invitations import RematchInvitations
from nightmarket.net.host.tables.saving import encode_table
from nightmarket.net.host.tables.seats import (
    ChosenBot,
    TableOptions,
    TableSeat,
    league_bot_name,
    new_bot_name,
    new_seat_code,
)
from nightmarket.net.host.tables.slow_turns import SlowTurns
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal
from nightmarket.net.protocol.host_frames import GameRecord, JoinedFrame, LeftReason, StandInReason, TableFrame

log = logging.getLogger(__name__)

TIMEOUTS_FOR_STAND_IN = 2
ENDED = Refusal(ErrorReason.TABLE_ENDED)
SUSPENDED = Refusal(ErrorReason.TABLE_SUSPENDED)


@dataclass(frozen=True)
class TableServices:
    """What every table shares."""

    store: HostStore
    settings: HostSettings
    bots: Bots
    opponents: LeagueOpponents
    players: Players
    on_change: Callable[[Table], None]


class Table:
    def __init__(self, table_id: str, options: TableOptions, services: TableServices) -> None:
        self.id = table_id
        self.options = options
        self.seats: list[TableSeat] = []
        self.spectators: dict[Player, Session] = {}
        self.creator: Player | None = None
        self.barred: set[int] = set()
        self.invitees: list[Player] = []  # who have yet to answer an `invite`
        self.game_runner: GameRunner | None = None
        self.closed = False
        self.has_failed = False
        self.is_released = False  # closed, with that saved and told
        self._sessions_at_close: dict[Player, object] = {}
        self.outbox = Outbox(services.store, self._show_pause, self._fail)
        self._services = services
        self._broadcast = Broadcast()
        self.absences = Absences(self, services.settings)
        self.turns = SlowTurns(self, services.settings)
        self.latecomers = Latecomers(self, services.players)
        self.rematch_invitations = RematchInvitations(self, services.players)

    def resume(self) -> None:
        self.outbox.write(lambda db: db.reopen_table(self.id))
        for seat in self.seats:
            if seat.player is not None and seat.player.session is not None:
                self._note_return(seat)
                seat.bot = None
        for player in self.players():
            if player.follows_updates():
                self.outbox.tell(player, self._joined(player))
        self.send_description()
        if self.game_runner is not None:
            self.game_runner.begin()

    def record(self) -> GameRecord:
        assert self.game_runner is not None
        return self.game_runner.record() | {"names": [seat.name for seat in self.seats]}

    def missed_the_end(self) -> list[Player]:
        """Those who came back on a new connection while the table's closing was being saved."""
        return [player for player in self.players() if player.session not in (None, self._sessions_at_close[player])]

    def players(self) -> list[Player]:
        return [seat.player for seat in self.seats if seat.player is not None]

    def audience(self) -> list[Player]:
        return [*self.players(), *self.spectators]

    def free_seats(self) -> int:
        return self.options.setup.players - len(self.seats)

    def takes_league_bots(self) -> bool:
        return self.options.days is None and self._services.opponents.fits(self.options.setup)

    def sit(self, player: Player, bots: Sequence[ChosenBot]) -> None:
        player.tables.add(self.id)
        self.creator = self.creator or player
        if self.options.days is not None:
            player.slow_tables.add(self.id)
            self.invitees = [each for each in self.invitees if each.id != player.id]
            self.outbox.write(lambda db: delete_invitation(db, self.id, player.id))
        self._rename_bots_called(player.name)
        self.seats.append(TableSeat(player.name, player))
        self.rematch_invitations.accepted(player)
        self.outbox.tell(player, self._joined(player))
        self.add_bots(bots)

    def hand_over(self, seat: TableSeat, player: Player) -> None:
        """Give a latecomer a built-in bot's seat in the game under way."""
        assert self.game_runner is not None
        if player in self.spectators:
            self._drop_spectator(player)
        answers, moves = self.game_runner.answer_count, len(self.game_runner.match.moves)
        seat.takeovers.append(SavedTakeover(seat.name, seat.left_by, answers, moves))
        seat.name, seat.player, seat.left_by, seat.code = player.name, player, None, new_seat_code()
        seat.league_bot = seat.stand_in_reason = None
        self._rename_bots_called(player.name)
        player.tables.add(self.id)
        self.save()
        self.outbox.tell(player, self._joined(player))
        self._return_seat(seat)

    def add_bots(self, bots: Sequence[ChosenBot]) -> None:
        for bot in bots:
            if isinstance(bot, str):
                self.seats.append(TableSeat(new_bot_name(self.seats, self._services.bots), bot=bot))
            else:
                self.seats.append(TableSeat(league_bot_name(self.seats, bot), bot=self.options.bot, league_bot=bot))
        if self.free_seats():
            self._changed()
            return
        secrets.SystemRandom().shuffle(self.seats)
        self._begin(secrets.token_hex(16))

    def sit_at_deal(self, player: Player, seats: list[TableSeat], deal: str) -> None:
        """Begin a game whose seats, the player's among them, and whose deal are settled already."""
        player.tables.add(self.id)
        self.creator, self.seats = player, seats
        self.outbox.tell(player, self._joined(player))
        self._begin(deal)

    def _begin(self, deal: str) -> None:
        self.game_runner = GameRunner(self, self._services.bots, self._services.opponents, deal, ())
        self._changed()
        self.rematch_invitations.game_began()
        self.game_runner.begin()
        for spectator in self.spectators:
            self.game_runner.add_spectator(spectator)

    def watch(self, player: Player, session: Session) -> None:
        player.watching = self.id
        self.spectators[player] = session
        self.outbox.tell(player, {"type": "watching", "table": self.id})
        self.outbox.tell(player, self.publish_description())
        self.outbox.then(partial(self._broadcast.add, session))
        if self.game_runner is not None:
            self.game_runner.add_spectator(player)

    def stop_watching(self, player: Player) -> None:
        self._drop_spectator(player)
        self.outbox.tell(player, {"type": "left", "table": self.id, "reason": "left"})
        self.publish_description()

    def vacate(self, seat: TableSeat, reason: LeftReason) -> None:
        """Take a player or a bot off a seat. In a game under way, a bot plays on."""
        player, seat.player, seat.is_lent = seat.player, None, False
        if player is not None:
            self.outbox.tell(player, {"type": "left", "table": self.id, "reason": reason})
            self._release_player(player)
            if reason == "removed":
                self.barred.add(player.id)
            if self.game_runner is not None and reason != "left":
                self.turns.note_ending(player, reason)
        if self.game_runner is not None:
            seat.left_by = player.id if player else None
        if not self.players():
            self._give_up()
            return
        if self.creator is player:
            self.creator = min(self.players(), key=lambda other: (other.session is None, other.kind != "human"))
        if self.game_runner is None:
            self.seats.remove(seat)
        else:
            self.set_bot(seat, seat.bot or self.options.bot)
        self._changed()

    def seat_of(self, player: Player) -> TableSeat:
        return next(seat for seat in self.seats if seat.player is player)

    def rename_seat(self, player: Player) -> None:
        """The player has a new name, and the game has not begun."""
        self._rename_bots_called(player.name)
        self.seat_of(player).name = player.name
        self._changed()

    def player_returned(self, player: Player) -> None:
        if self.game_runner is None or player.follows_updates():
            self.outbox.tell(player, self._joined(player))
        self._return_seat(self.seat_of(player))
        if self.outbox.paused:
            self._tell_pause(player)

    def take_back(self, player: Player) -> None:
        """The player, who was nudged or had a bot stand in, is there again."""
        seat = self.seat_of(player)
        self._note_return(seat)
        if seat.bot is not None:
            self.set_bot(seat, None)
            self.send_description()

    def lend(self, seat: TableSeat) -> None:
        if not seat.is_lent:
            seat.is_lent = True
            self.save()
            self._stand_in(seat)

    def set_clock(self, seconds: float | None) -> None:
        """A decision that is open gets the whole of the new time."""
        if self.game_runner is not None and seconds != self.options.clock:
            self.options = replace(self.options, clock=seconds)
            self.game_runner.stop_clocks()
            self._changed()

    def player_dropped(self) -> None:
        self.send_description()

    def clocks_run(self) -> bool:
        return self.outbox.paused is None and self.absences.is_attended()

    def timed_out(self, index: int, times_running: int) -> None:
        # Only a client that follows updates learns of a stand-in, and so can ask for its seat back.
        seat = self.seats[index]
        if times_running >= TIMEOUTS_FOR_STAND_IN and seat.player is not None and seat.player.follows_updates():
            self._stand_in(seat)

    def league_bot_failed(self, index: int, reason: StandInReason) -> None:
        seat = self.seats[index]
        log.info("A built-in bot stands in for the league's %s at table %s: %s", seat.name, self.id, reason)
        seat.stand_in_reason = reason
        self._stand_in(seat)

    def game_over(self) -> None:
        assert self.game_runner is not None
        record = save_finished_game(self, self._services)
        self.game_runner.send_results(record, partial(add_rating, self._services.store))
        self.outbox.then(self._mark_told)
        self._close(None)

    def save(self) -> None:
        packed = encode_table(self)
        self.outbox.write(lambda db: db.save_table(self.id, packed))
        self.turns.save()

    def publish_description(self) -> TableFrame:
        """For a change that the game's frames do not depend on, so a large audience may get it a little later."""
        description = full_description(self)
        self.latecomers.tell_of_requests(self.absences.in_charge())
        self.outbox.then(partial(self._broadcast.publish, description))
        self.outbox.then(partial(self._services.on_change, self))
        return description

    def end_grace(self, seat: TableSeat) -> None:
        if self.game_runner is None:
            self.vacate(seat, "away")
        else:
            self._stand_in(seat)

    def suspend(self) -> None:
        self.outbox.write(lambda db: db.suspend_table(self.id, has_failed=False))
        self._close("abandoned")

    def can_be_put_aside(self) -> bool:
        return self.game_runner is not None and len(self.players()) == 1

    def put_aside(self, player: Player) -> None:
        self.outbox.write(lambda db: db.suspend_table(self.id, has_failed=False))
        self.outbox.tell_all(self.spectators, {"type": "left", "table": self.id, "reason": "put_aside"})
        player.tables.discard(self.id)
        self._close(None)

    def stop(self) -> None:
        """End the table's timers and bots. What is stored stays, and a later host goes on from it."""
        self.absences.stop()
        self._broadcast.close()
        if self.game_runner is not None:
            self.game_runner.stop()

    def _joined(self, player: Player) -> JoinedFrame:
        joined = JoinedFrame(type="joined", table=self.id)
        if self.options.code:
            joined["code"] = self.options.code
        if player.guest:
            code = self.seat_of(player).code
            joined["seat_code"] = f"{code[:4]}-{code[4:]}"
        return joined

    def _drop_spectator(self, player: Player) -> None:
        player.watching = None
        self.outbox.then(partial(self._broadcast.discard, self.spectators.pop(player)))
        if self.game_runner is not None:
            self.game_runner.drop_spectator(player)

    def _note_return(self, seat: TableSeat) -> None:
        self.absences.heard_from(seat)
        if seat.is_lent:
            seat.is_lent = False
            self.save()

    def _return_seat(self, seat: TableSeat) -> None:
        """Its player, on a connection that knows nothing of the game yet, plays from here on."""
        seat.bot = None
        self._note_return(seat)
        self.send_description()
        if self.game_runner is not None:
            self.game_runner.send_game_so_far(self.seats.index(seat))
        self.set_bot(seat, None)

    def _rename_bots_called(self, name: str) -> None:
        for seat in self.seats:
            if seat.player is None and look_alike(seat.name, name):
                bots, own = self._services.bots, seat.league_bot
                seat.name = new_bot_name(self.seats, bots) if own is None else league_bot_name(self.seats, own)

    def set_bot(self, seat: TableSeat, bot: str | None) -> None:
        seat.bot = bot
        if self.game_runner is not None:
            self.game_runner.seat_changed(self.seats.index(seat))

    def _stand_in(self, seat: TableSeat) -> None:
        self.set_bot(seat, self.options.bot)
        self.send_description()

    def _changed(self) -> None:
        self.save()
        self.send_description()

    def send_description(self) -> None:
        """A change of seats goes to all at once, since the game's frames that follow depend on it."""
        self._update_timers()
        followers = {
            player: player.session for player in self.audience() if player.session and player.follows_updates()
        }
        description = self.publish_description()
        self.outbox.tell_all(followers, description)
        self.outbox.then(partial(self._broadcast.restart, followers.values()))

    def _update_timers(self) -> None:
        if not self.closed:
            self.absences.update()
            if self.game_runner is not None:
                self.game_runner.update_clocks()

    def _show_pause(self) -> None:
        for player in self.audience():
            self._tell_pause(player)
        if self.game_runner is not None:
            self.game_runner.update_clocks()

    def _tell_pause(self, player: Player) -> None:
        if self.outbox.paused:
            player.send(Refusal(ErrorReason.PAUSED, cause=self.outbox.paused.cause).frame({"table": self.id}))
        elif not self.closed:
            player.send({"type": "resumed", "table": self.id})

    def _mark_told(self) -> None:
        told = [
            player.id for player, session in self._sessions_at_close.items() if session and session is player.session
        ]
        self._services.store.try_to_write(lambda db: db.mark_told(self.id, told))

    def _release_player(self, player: Player) -> None:
        player.tables.discard(self.id)
        self._services.players.release(player)

    def _give_up(self) -> None:
        """Every player has given up their seat, so nobody can come back to it."""
        if self.game_runner is None:
            self.outbox.write(lambda db: db.delete_table(self.id))
        else:
            self.save()
            self.outbox.write(lambda db: rate_abandoned(db, [self.id], self._services.store.find_standing))
            self.outbox.write(lambda db: db.mark_unfinished([self.id]))
        self._close("closed")

    def _stop_play(self) -> None:
        self.closed = True
        self._sessions_at_close = {player: player.session for player in self.players()}
        self.stop()

    def _close(self, reason: LeftReason | None) -> None:
        """`reason` is told to those still here; with none, they have had a result."""
        self._stop_play()
        self.latecomers.decline_all("over")
        if reason is not None:
            for player in self.audience():
                self.outbox.tell(player, {"type": "left", "table": self.id, "reason": reason})
        self.outbox.then(self._release_everyone)

    def _release_everyone(self) -> None:
        self.is_released = True
        for spectator in self.spectators:
            if spectator.watching == self.id:
                spectator.watching = None
        for player in self.players():
            self._release_player(player)
        self._services.on_change(self)

    def _fail(self, error: Exception) -> None:
        log_fault(f"Table {self.id} failed", error)
        self.has_failed = True
        self._stop_play()
        # Until the writes under way have ended, the table stays in memory, so that it is not loaded without them.
        suspending = self._services.store.try_to_write(lambda db: db.suspend_table(self.id, has_failed=True))
        suspending.add_done_callback(lambda _: self._tell_failure())

    def _tell_failure(self) -> None:
        if self.is_released:
            return
        missed = self.missed_the_end()
        for player in self.audience():
            if player not in missed:
                is_kept = self.game_runner is not None and player not in self.spectators
                player.send((SUSPENDED if is_kept else ENDED).frame({"table": self.id}))
        self._release_everyone()
