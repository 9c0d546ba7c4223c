"""One table at the host: who sits there, and the asking that drives its game."""

from __future__ import annotations

import asyncio
import logging
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field

from nightmarket.games.catalogue import Setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.errors import IllegalMove
from nightmarket.games.match import Match
from nightmarket.net.bots import Bots, SeatedBot
from nightmarket.net.frames import Frame, Refusal
from nightmarket.net.game_frames import SeatFeed
from nightmarket.net.players import Player

log = logging.getLogger(__name__)

BOT_NAMES = ["Mochi", "Taro", "Boba", "Lychee", "Guava", "Pomelo", "Sesame", "Ginger", "Longan", "Tofu", "Mango"]


@dataclass(eq=False)
class Seat:
    name: str
    player: Player | None = None
    bot: str | None = None  # the built-in bot that plays here, alone or for a player who is away
    seed: int = field(default_factory=lambda: secrets.randbits(31))
    ask: int | None = None
    past_asks: set[int] = field(default_factory=set)
    bot_asks: asyncio.Queue[Frame] | None = None
    bot_task: asyncio.Task[None] | None = None


class Table:
    def __init__(self, table_id: str, setup: Setup, bots: Bots, on_change: Callable[[Table], None]) -> None:
        self.id = table_id
        self.setup = setup
        self.seats: list[Seat] = []
        self.closed = False
        self._bots = bots
        self._on_change = on_change
        self._match: Match | None = None
        self._feeds: list[SeatFeed] = []
        self._asks = 0

    @property
    def started(self) -> bool:
        return self._match is not None

    def players(self) -> list[Player]:
        return [seat.player for seat in self.seats if seat.player is not None]

    def describe(self) -> Frame:
        players = self.players()
        return {
            "type": "table",
            "table": self.id,
            "game": self.setup.game.name,
            "players": self.setup.players,
            "variants": list(self.setup.variants),
            "pack": self.setup.pack_name(),
            "creator": players[0].name if players else None,
            "started": self.started,
            "seated": [
                {"name": seat.name, "kind": seat.player.kind if seat.player else "built-in"} for seat in self.seats
            ],
        }

    def check_room(self) -> None:
        if len(self.seats) == self.setup.players:
            raise Refusal("table_full", "That table is full.")

    def sit(self, player: Player) -> None:
        player.tables.add(self.id)
        self._add(Seat(player.name, player))

    def add_bot(self, bot: str) -> None:
        taken = {seat.name.casefold() for seat in self.seats}
        self._add(Seat(secrets.choice([name for name in BOT_NAMES if name.casefold() not in taken]), bot=bot))

    def leave(self, player: Player) -> None:
        index = self._index_of(player)
        player.get_up(self.id)
        self.seats[index].player = None
        if not self.players():
            self.close()
        elif self.started:
            self._hand_to_bot(index)
            self._on_change(self)
        else:
            del self.seats[index]
            self._announce()

    def welcome_back(self, player: Player) -> None:
        if self.started:
            self._begin_for(self._index_of(player))
        elif player.follows_updates():
            player.send(self.describe())

    def move(self, player: Player, ask: int, move: str) -> None:
        index = self._index_of(player)
        if ask != self.seats[index].ask and ask not in self.seats[index].past_asks:
            raise Refusal("not_asked", "It is not your turn: answer the `ask` that you were sent.")
        try:
            self._answer(index, ask, move)
        except IllegalMove as error:
            raise Refusal("illegal_move", str(error)) from None

    def close(self) -> None:
        self.closed = True
        for seat in self.seats:
            if seat.bot_task is not None:
                seat.bot_task.cancel()
            if seat.player is not None:
                seat.player.get_up(self.id)
        self._on_change(self)

    @property
    def _game(self) -> Match:
        assert self._match is not None
        return self._match

    def _index_of(self, player: Player) -> int:
        return next(index for index, seat in enumerate(self.seats) if seat.player is player)

    def _add(self, seat: Seat) -> None:
        self.seats.append(seat)
        self._announce()
        if len(self.seats) == self.setup.players:
            self._start()

    def _announce(self) -> None:
        for player in self.players():
            if player.follows_updates():
                player.send(self.describe())
        self._on_change(self)

    def _start(self) -> None:
        secrets.SystemRandom().shuffle(self.seats)
        self._match = Match(self.setup, SeededChance(secrets.token_hex(16)))
        self._match.log.listener = self._show_event
        self._feeds = [SeatFeed(self._match, self.id, index) for index in range(len(self.seats))]
        for index in range(len(self.seats)):
            self._begin_for(index)
        self._ask_next()

    def _begin_for(self, index: int) -> None:
        """Tell whoever now plays a seat about the game so far."""
        seat, feed = self.seats[index], self._feeds[index]
        start = feed.start([other.name for other in self.seats], seat.seed)
        start["humans"] = [n for n, other in enumerate(self.seats) if other.player and other.player.kind == "human"]
        if seat.bot is not None:
            seat.bot_asks = asyncio.Queue()
            seat.bot_task = asyncio.create_task(self._run_bot(index, self._bots.seat(seat.bot, start), seat.bot_asks))
        elif seat.player is not None:
            seat.player.send(start)
            if seat.player.follows_updates():
                seat.player.send(feed.update())
        if seat.ask is not None:
            self._send_ask(index, seat.ask)

    def _hand_to_bot(self, index: int) -> None:
        self.seats[index].bot = self._bots.default
        self._begin_for(index)

    def _show_event(self) -> None:
        for seat, feed in zip(self.seats, self._feeds, strict=True):
            if seat.player is not None and seat.player.follows_updates():
                seat.player.send(feed.update())

    def _ask_next(self) -> None:
        for index in self._game.state.asked():
            self._asks += 1
            self.seats[index].ask = self._asks
            self._send_ask(index, self._asks)

    def _send_ask(self, index: int, number: int) -> None:
        seat, ask = self.seats[index], self._feeds[index].ask(number, None)
        if seat.bot_asks is not None:
            seat.bot_asks.put_nowait(ask)
        elif seat.player is not None:
            seat.player.send(ask)

    async def _run_bot(self, index: int, bot: SeatedBot, asks: asyncio.Queue[Frame]) -> None:
        # A bot is shown even an ask that has lapsed, so that timing never changes what it has seen.
        while True:
            ask = await asks.get()
            try:
                self._answer(index, ask["ask"], await bot.answer(ask))
            except Exception:
                log.exception("Table %s: the bot in seat %d failed, so a default move is played", self.id, index)
                if self.seats[index].ask == ask["ask"]:
                    self._answer(index, ask["ask"], self._game.state.default_move(index))

    def _answer(self, index: int, ask: int, move: str) -> None:
        if ask != self.seats[index].ask or self.closed:
            return
        try:
            settled = self._game.answer(index, move)
            self._close_ask(self.seats[index])
            if settled:
                self._move_on()
        except IllegalMove:
            raise
        except Exception:
            log.exception("Table %s failed", self.id)
            failure = Refusal("table_failed", "A fault in the host has ended this table. Sorry.")
            for player in self.players():
                player.send(failure.frame({"table": self.id}))
            self.close()

    def _close_ask(self, seat: Seat) -> None:
        if seat.ask is not None:
            seat.past_asks.add(seat.ask)
            seat.ask = None

    def _move_on(self) -> None:
        for seat in self.seats:
            if seat.ask is not None and seat.player is not None:
                seat.player.send({"type": "cancel", "table": self.id, "ask": seat.ask})
            self._close_ask(seat)
        if not self._game.state.is_over():
            self._ask_next()
            return
        places, record = self._game.state.places(), self._game.record()
        record |= {"names": [seat.name for seat in self.seats], "places": places}
        for seat, feed in zip(self.seats, self._feeds, strict=True):
            if seat.player is not None:
                seat.player.send(feed.result(places) | {"record": record})
        self.close()
