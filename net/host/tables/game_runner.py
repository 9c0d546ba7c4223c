"""Running one table's game: asking the seats, taking their answers, and keeping their clocks."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol

from nightmarket.games.chance import SeededChance
from nightmarket.games.errors import IllegalMove
from nightmarket.games.event_log import SPECTATOR
from nightmarket.games.match import Match
from nightmarket.games.records import split_move
from nightmarket.net.host.bots import Bots, SeatedBot
from nightmarket.net.host.days import is_withheld
from nightmarket.net.host.league.opponents import LeagueOpponents
from nightmarket.net.host.players import Player
from nightmarket.net.host.storage.queries import SavedAnswer
from nightmarket.net.host.tables.absences import Absences
from nightmarket.net.host.tables.daily_game import anonymous_start, past_asks
from nightmarket.net.host.tables.league_seat import LeagueSeat
from nightmarket.net.host.tables.outbox import Outbox
from nightmarket.net.host.tables.rated_game import add_hint_terms, has_rated_rivals
from nightmarket.net.host.tables.seats import TableOptions, TableSeat
from nightmarket.net.host.tables.slow_turns import SlowTurns
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal
from nightmarket.net.protocol.game_frames import SeatFrames
from nightmarket.net.protocol.host_frames import AskFrame, GameRecord, ResultFrame, StandInReason, StartFrame

log = logging.getLogger(__name__)


class GameTable(Protocol):
    """What a game runner needs of its table."""

    id: str
    options: TableOptions
    seats: list[TableSeat]
    outbox: Outbox
    absences: Absences
    turns: SlowTurns

    def clocks_run(self) -> bool: ...

    def timed_out(self, index: int, times_running: int) -> None: ...

    def league_bot_failed(self, index: int, reason: StandInReason) -> None: ...

    def game_over(self) -> None: ...


class BotSeat:
    """A built-in bot at a seat. It is shown even an ask that has lapsed, so timing never changes what it has seen."""

    def __init__(self, bot: SeatedBot, feed: SeatFrames, play: Callable[[int, str], None]) -> None:
        self.feed = feed
        self.asks: asyncio.Queue[tuple[AskFrame, str]] = asyncio.Queue()  # each with its default move
        self._bot = bot
        self._play = play
        self._task = asyncio.create_task(self._run())

    async def _run(self) -> None:
        while True:
            ask, move = await self.asks.get()
            legal = ask["legal"].copy()
            try:
                move = legal[legal.index(await self._bot.answer(dict(ask)))]
            except Exception as error:  # its message might name a hidden card
                log.error("A bot at table %s failed with %s; a default move is played", ask["table"], type(error))
            self._play(ask["ask"], move)

    def stop(self) -> None:
        self._task.cancel()


@dataclass
class _AskState:
    """How one seat is being asked."""

    feed: SeatFrames
    bot: BotSeat | LeagueSeat | None = None
    ask: int | None = None
    is_shown: bool = False  # whether the ask has left the outbox
    clock: asyncio.TimerHandle | None = None
    timeouts: int = 0

    def stop_clock(self) -> None:
        if self.clock is not None:
            self.clock.cancel()
            self.clock = None


class _NumberedAnswer(NamedTuple):
    seat: int
    number: int  # among the game's answers, from 1
    is_stand_in: bool


class GameRunner:
    def __init__(
        self, table: GameTable, bots: Bots, opponents: LeagueOpponents, deal: str, answers: Iterable[SavedAnswer]
    ) -> None:
        """`answers` are those already stored, for a game that goes on after a restart."""
        self.deal = deal
        self.match = Match(table.options.setup, SeededChance(deal))
        self._table = table
        self._bots = bots
        self._opponents = opponents
        self.answer_count = 0
        self._answered: dict[int, _NumberedAnswer] = {}  # in the open window
        self._counted: list[_NumberedAnswer] = []  # the one that made each move
        self._events_seen: dict[int, int] = {}  # by each seat, when its player last answered
        for answer in answers:
            self._take(answer)
        self._ask_states = [_AskState(self._feed(index)) for index in range(len(table.seats))]
        self._spectators: set[Player] = set()
        self._public_feed = self._feed(SPECTATOR)
        self.match.log.listener = self._show_event

    def begin(self) -> None:
        for index in range(len(self._ask_states)):
            self.send_game_so_far(index)
            self.seat_changed(index)
        self._ask_next()

    def send_game_so_far(self, index: int) -> None:
        """Tell a seat's player, who has just sat down or come back, about the game so far."""
        player = self._table.seats[index].player
        if player is not None:
            self._send_start(player, self._ask_states[index].feed, self._table.seats[index].seed)

    def seat_changed(self, index: int) -> None:
        """Hand the seat, and any open ask, to whoever plays it now."""
        seat, asking = self._table.seats[index], self._ask_states[index]
        if asking.bot is not None:
            asking.bot.stop()
            asking.bot = None
            asking.timeouts = 0
        if seat.bot is not None:
            self._cancel(index)
            asking.stop_clock()
            self._table.absences.no_longer_asked(seat)
            asking.bot = self._seat_bot(index, seat.bot)
        self._send_ask(index)

    def _seat_bot(self, index: int, built_in: str) -> BotSeat | LeagueSeat:
        seat, play = self._table.seats[index], partial(self._bot_answers, index)
        feed = self._feed(index)
        if self._table.options.daily:
            start_frame = anonymous_start(feed, self._table.seats, seat.seed)
            bot = BotSeat(self._bots.seat_repeatable(built_in, dict(start_frame)), feed, play)
            for ask in past_asks(self.match, self.deal, feed, index, has_answered=index in self._answered):
                bot.asks.put_nowait((ask, ""))
            return bot
        if seat.league_bot is None or seat.stand_in_reason is not None:
            return BotSeat(self._bots.seat(built_in, dict(self._start(feed, seat.seed))), feed, play)

        def fail(reason: StandInReason) -> None:
            with self._table.outbox.step():
                self._table.league_bot_failed(index, reason)

        start = partial(self._opponents.started, seat.league_bot, self.match.setup, index, seat.seed, self.deal)
        return LeagueSeat(self._opponents, start, self.match, play, fail)

    def add_spectator(self, player: Player) -> None:
        """This leaves the feed at the latest event, where the other spectators are, so they all share it."""
        self._spectators.add(player)
        self._send_start(player, self._public_feed, 0)

    def drop_spectator(self, player: Player) -> None:
        self._spectators.discard(player)

    def move(self, index: int, ask: int, move: str) -> bool:
        """Take a player's answer. False if it came too late to count."""
        asking = self._ask_states[index]
        if ask == asking.ask and asking.is_shown and asking.bot is None:
            try:
                self._answer(SavedAnswer(index, move, False))
            except IllegalMove as error:
                raise Refusal(ErrorReason.ILLEGAL_MOVE, detail=str(error)) from None
            asking.timeouts = 0
            self._table.absences.heard_from(self._table.seats[index])
            return True
        latest = self._ask_number(index)
        was_asked = index in self._answered or (ask == asking.ask and asking.is_shown)
        if 0 < ask <= latest and (latest - ask) % len(self._ask_states) == 0 and (ask < latest or was_asked):
            return False
        raise Refusal(ErrorReason.NOT_ASKED)

    def update_clocks(self) -> None:
        """A clock runs while a person has an ask in front of them, unless the table is paused or empty."""
        seconds, running = self._table.options.clock, self._table.clocks_run()
        for index, asking in enumerate(self._ask_states):
            if seconds is None or not running or asking.ask is None or not asking.is_shown or asking.bot is not None:
                asking.stop_clock()
            elif asking.clock is None:
                asking.clock = self._table.outbox.later(seconds, partial(self._time_out, index))

    def stop_clocks(self) -> None:
        for asking in self._ask_states:
            asking.stop_clock()

    def record(self) -> GameRecord:
        """A latecomer made none of their seat's moves from before they came."""
        seats = self._table.seats
        came_at = [seat.takeovers[-1].answers if seat.takeovers else 0 for seat in seats]
        stood_in = [
            move
            for move, answer in enumerate(self._counted, 1)
            if answer.is_stand_in or answer.number <= came_at[answer.seat]
        ]
        taken_over = [
            {"seat": index, "from": takeover.name, "after": takeover.moves}
            for index, seat in enumerate(seats)
            for takeover in seat.takeovers
        ]
        optional = {"stood_in": stood_in, "taken_over": taken_over, "daily": self._table.options.daily}
        return self.match.record() | {key: value for key, value in optional.items() if value}

    def send_results(self, record: GameRecord, add_rating: Callable[[Player, ResultFrame], None]) -> None:
        for seat, asking in zip(self._table.seats, self._ask_states, strict=True):
            if seat.player is not None:
                result = asking.feed.result(record["places"])
                if not is_withheld(record):
                    result["record"] = record
                self._table.outbox.then(partial(add_rating, seat.player, result))
                self._table.outbox.tell(seat.player, result)
        if self._spectators:
            result = self._public_feed.result(record["places"])
            result["record"] = record
            self._table.outbox.tell_all(self._spectators, result)

    def stop(self) -> None:
        self.match.log.listener = None
        for asking in self._ask_states:
            asking.ask = None
            asking.stop_clock()
            if asking.bot is not None:
                asking.bot.stop()

    def _feed(self, seat: int) -> SeatFrames:
        return SeatFrames(self.match, self._table.id, seat)

    def _start(self, feed: SeatFrames, seed: int) -> StartFrame:
        seats = self._table.seats
        start = feed.start([seat.name for seat in seats], seed)
        start["humans"] = [index for index, seat in enumerate(seats) if seat.player and seat.player.kind == "human"]
        if self._table.options.daily:
            start["daily"] = self._table.options.daily
        start["rated"] = has_rated_rivals(self._table.options, seats)
        if (days := self._table.options.days) is not None:
            start["days"] = days
            start["seen"] = 0 if start["seat"] is None else self._events_seen.get(start["seat"], 0)
        return start

    def _send_start(self, player: Player, feed: SeatFrames, seed: int) -> None:
        if player.session is not None:
            start = self._start(feed, seed)
            add_hint_terms(self._table.outbox.store, self.match, player, start)
            self._table.outbox.tell(player, start)
            if player.follows_updates():
                self._table.outbox.tell(player, feed.update())

    def _show_event(self) -> None:
        for seat, asking in zip(self._table.seats, self._ask_states, strict=True):
            if seat.player is not None and seat.player.follows_updates():
                self._table.outbox.tell(seat.player, asking.feed.update())
        if self._spectators:
            self._table.outbox.tell_all(self._spectators, self._public_feed.update())

    def _ask_number(self, index: int) -> int:
        """It follows from the position, so it is the same after a restart."""
        return len(self.match.moves) * len(self._ask_states) + index + 1

    def _ask_next(self) -> None:
        if self.match.state.is_over():
            self._table.game_over()
            return
        self._table.turns.asking(self.match.state.actor, self.match.log.events)
        for index in self.match.state.asked():
            if index not in self._answered:
                self._ask_states[index].ask = self._ask_number(index)
                self._send_ask(index)

    def _send_ask(self, index: int) -> None:
        asking, player, outbox = self._ask_states[index], self._table.seats[index].player, self._table.outbox
        if asking.ask is None:
            return
        if isinstance(asking.bot, LeagueSeat):
            outbox.then(asking.bot.asker(asking.ask))
        elif asking.bot is not None:
            ask = asking.bot.feed.ask(asking.ask, None)
            outbox.then(partial(asking.bot.asks.put_nowait, (ask, self.match.state.default_move(index))))
        elif player is not None and player.session is not None:
            seconds = (
                asking.clock.when() - asyncio.get_running_loop().time() if asking.clock else self._table.options.clock
            )
            seconds = self._table.turns.seconds_left() if seconds is None else seconds
            outbox.tell(player, asking.feed.ask(asking.ask, None if seconds is None else max(0, int(seconds * 1000))))
            player.session.unanswered += 1
        outbox.then(partial(self._mark_shown, index, asking.ask))

    def _mark_shown(self, index: int, ask: int) -> None:
        asking = self._ask_states[index]
        asking.is_shown = asking.ask == ask
        if asking.is_shown:
            self._table.absences.asked(self._table.seats[index])
        if self._table.options.clock is not None:
            self.update_clocks()

    def _cancel(self, index: int) -> None:
        asking, player = self._ask_states[index], self._table.seats[index].player
        if asking.ask is not None and asking.bot is None and player is not None:
            self._table.outbox.tell(player, asking.feed.cancel(asking.ask))

    def _bot_answers(self, index: int, ask: int, move: str) -> None:
        if ask == self._ask_states[index].ask:
            seat = self._table.seats[index]
            with self._table.outbox.step():
                self._answer(SavedAnswer(index, move, seat.is_stood_in))

    def _time_out(self, index: int) -> None:
        asking = self._ask_states[index]
        asking.timeouts += 1
        self._cancel(index)
        self._answer(SavedAnswer(index, self.match.state.default_move(index), True))
        if not self.match.state.is_over():
            self._table.timed_out(index, asking.timeouts)

    def _take(self, answer: SavedAnswer) -> bool:
        played = len(self.match.moves)
        if not answer.is_stand_in:
            self._events_seen[answer.seat] = len(self.match.log.events)
        settled = self.match.answer(answer.seat, answer.move)
        self.answer_count += 1
        self._answered[answer.seat] = _NumberedAnswer(answer.seat, self.answer_count, answer.is_stand_in)
        if settled:
            self._counted += [self._answered[split_move(move)[0]] for move in self.match.moves[played:]]
            self._answered.clear()
        return settled

    def _answer(self, answer: SavedAnswer) -> None:
        index, settled = answer.seat, self._take(answer)
        table, number = self._table.id, self.answer_count
        self._table.outbox.write(lambda db: db.add_answer(table, number, answer))
        for other, asking in enumerate(self._ask_states):
            if other == index or settled:
                if other != index:
                    self._cancel(other)
                asking.ask, asking.is_shown = None, False
                asking.stop_clock()
                self._table.absences.no_longer_asked(self._table.seats[other])
        if settled:
            self._ask_next()
