"""Seating a bot at a host's table, or at a tournament's port."""

from __future__ import annotations

import asyncio
import sys
import traceback
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from nightmarket.ai.bots.bot import BotFactory
from nightmarket.ai.protocol_bot import ProtocolBot, authors_traceback
from nightmarket.games.base import not_legal
from nightmarket.games.errors import BadInput
from nightmarket.net.client.connect import Address, HostKeyPolicy, Unreachable, connect
from nightmarket.net.client.reconnecting import ReconnectingConnection
from nightmarket.net.client.token_files import KeptToken
from nightmarket.net.loop_thread import LoopThread
from nightmarket.net.protocol.frames import Frame, ReceivedRefusal
from nightmarket.net.protocol.plain_text import plain

# A tournament waits five minutes for a remote entrant, from when it notices the loss, which may be well after we do.
PATIENCE_SECONDS = 900


@dataclass(frozen=True)
class Seating:
    """Where a bot is to play. With no table and no tournament, it takes the first free seat."""

    name: str
    any_name: bool = False
    table: str | None = None
    tournament: str | None = None
    key: str | None = None
    patience: float = PATIENCE_SECONDS  # seconds to go on dialling a host that has gone


async def run_bot(
    factory: BotFactory,
    address: Address,
    seating: Seating,
    tell: Callable[[str], None],
    data: Path | None = None,
    fingerprint: str | None = None,
    allow_plain_tcp: bool = False,
) -> None:
    """Play one game, or all of a tournament's, and `tell` what happens. Raises `BadInput` if refused or cut off.

    The bot's token, and the keys of `ssh://` hosts, are kept in `data`.
    """
    trust = HostKeyPolicy(None if data is None else data / "known_hosts", tell, fingerprint)
    kept = None if data is None else KeptToken(data, str(address), seating.name)
    dial = partial(connect, address, trust, allow_plain_tcp)
    # A tournament tells a stalled connection from a slow bot by the heartbeat. A host would drop a bot that misses it.
    hello = {"any_name": seating.any_name, "pongs": True, "heartbeat": seating.tournament is not None}
    connection = _BackgroundConnection(
        ReconnectingConnection(dial, seating.name, "bot", kept, seating.patience, **hello)
    )
    client = _BotClient(connection, ProtocolBot(factory), seating, lambda text: tell(plain(text)))
    try:
        welcome = await connection.open()
        await client.play(welcome, f"Connected to {address} as {welcome['name']}.")
    except ReceivedRefusal as refusal:
        raise BadInput(plain(f"{address} says: {refusal}")) from None
    finally:
        client.leave()
        await connection.hang_up()


class _BackgroundConnection:
    """Runs a connection in another thread, so that its heartbeat goes on while the bot thinks in this one."""

    def __init__(self, connection: ReconnectingConnection) -> None:
        self._connection = connection
        self._thread = LoopThread()

    @property
    def ending(self) -> str:
        return self._connection.ending

    async def open(self) -> Frame:
        return await asyncio.wrap_future(self._thread.submit(self._connection.open()))

    def send(self, frame: Frame) -> None:
        self._thread.call_soon(partial(self._connection.send, frame))

    async def receive(self) -> Frame | None:
        return await asyncio.wrap_future(self._thread.submit(self._connection.receive()))

    async def hang_up(self) -> None:
        with closing(self._thread):
            await asyncio.wrap_future(self._thread.submit(self._connection.hang_up()))


class _BotClient:
    def __init__(
        self, connection: _BackgroundConnection, player: ProtocolBot, seating: Seating, tell: Callable[[str], None]
    ):
        self.tell = tell
        self._connection = connection
        self._player = player
        self._seating = seating
        self._table: str | None = None  # the host's table that it has, or has asked for
        self._is_seated = False
        self._said_waiting = False
        self._once_entered: list[str] = []  # what to tell if the tournament takes the key
        self._games = 0

    async def play(self, welcome: Frame, greeting: str) -> None:
        seating = self._seating
        self._sit_down(welcome, greeting)
        while (frame := await self._connection.receive()) is not None:
            if frame["type"] in ("start", "ask", "result") and seating.tournament is None and not self._is_ours(frame):
                continue  # a game that an earlier run was cut off from
            self._follow(frame)
            self._answer(frame)
            if frame["type"] == "done" or (frame["type"] == "result" and seating.tournament is None):
                return
        said = f" ({plain(self._connection.ending)})" if self._connection.ending else ""
        raise Unreachable(
            f"the connection was cut before the {'tournament' if seating.tournament else 'game'} ended{said}"
        )

    def _is_ours(self, frame: Frame) -> bool:
        return self._is_seated and frame.get("table") == self._table

    def _sit_down(self, welcome: Frame, greeting: str) -> None:
        seating = self._seating
        if seating.tournament is not None:
            enter = {"type": "enter", "tournament": seating.tournament, "entrant": seating.name, "confirm": True}
            self._connection.send(enter if seating.key is None else enter | {"key": seating.key})
            self._once_entered = [greeting, f"Waiting for games in {seating.tournament}."]
            return
        self.tell(greeting)
        if self._is_seated:
            return  # the host gives the seat back, or says how the game ended
        if (held := welcome.get("tables")) and seating.table in (None, *held):
            self._table, self._is_seated = seating.table or held[0], True
            self.tell(f"Back at table {self._table}.")
        else:
            for table in held or ():
                self._connection.send({"type": "leave", "table": table})
            self._table = None
            if seating.table is not None:
                self._join(seating.table)
            else:
                self._connection.send({"type": "lobby"})

    def leave(self) -> None:
        """Give up the seat, so that the table does not wait for a bot that has stopped."""
        if self._table is not None:
            self._connection.send({"type": "leave", "table": self._table})

    def _join(self, table: str) -> None:
        self._table = table
        self._connection.send({"type": "join", "table": table})

    def _answer(self, frame: Frame) -> None:
        try:
            reply = self._player.reply(frame)
        except Exception as error:
            if self._seating.tournament is not None and (note := self._player.crash_note()) is not None:
                self._connection.send(note)
            if frame["type"] != "result" or self._seating.tournament is None:
                if isinstance(error, BadInput) and (crash := authors_traceback(error)) is not None:
                    print(crash, end="", file=sys.stderr)  # the command shows only a `BadInput`'s message
                raise
            traceback.print_exc()  # that game is over, and the next must not pay for it
            return
        if reply is None:
            return
        # A host would keep the ask open for ever. A tournament plays a default move, and says so.
        if frame["type"] == "ask" and reply["move"] not in frame["legal"] and self._seating.tournament is None:
            raise BadInput(f"the bot's move {not_legal(reply['move'], frame['legal'])}")
        self._connection.send(reply)

    def _follow(self, frame: Frame) -> None:
        if frame["type"] in ("entered", "ping", "start", "done"):  # an older runner sends no `entered`
            while self._once_entered:
                self.tell(self._once_entered.pop(0))
        match frame["type"]:
            case "lobby" if self._table is None:
                self._choose_table(frame["tables"])
            case "reconnecting":
                self.tell(f"{frame['message'] or 'The connection was lost.'} Reconnecting; Ctrl-C stops.")
            case "welcome":
                self._sit_down(frame, "Connected again.")
            case "left" if self._is_ours(frame):
                raise BadInput(f"the bot has lost its seat at table {self._table} ({plain(str(frame.get('reason')))})")
            case "joined":
                self._table, self._is_seated = frame["table"], True
                self._connection.send({"type": "lobby", "watch": False})
                self.tell(f"Joined table {frame['table']}; the game starts when it is full.")
            case "start" if self._seating.tournament is None:
                self.tell(f"Playing {frame['game']}. In order of play: {', '.join(frame['names'])}.")
            case "result":
                self._table = None
                self._games += 1
                self.tell(f"Game {self._games}: place {frame['places'][frame['seat']]} of {len(frame['places'])}.")
            case "done":
                self.tell(f"No more games; played {self._games}.")
            case "error":
                self._take_refusal(ReceivedRefusal(frame))

    def _choose_table(self, tables: list[Frame]) -> None:
        for table in tables:
            if not table["started"] and len(table["seated"]) < table["players"]:
                self._join(table["table"])
                return
        if not self._said_waiting:
            self._said_waiting = True
            self.tell("No table has a free seat. Waiting for one; Ctrl-C stops.")

    def _take_refusal(self, refusal: ReceivedRefusal) -> None:
        if refusal.code in ("illegal_move", "paused", "forfeit", "stopped"):
            self.tell(f"The host says: {refusal}")
        elif refusal.code == "enter_first" and self._seating.tournament is not None:
            pass  # an outage held up our `enter`: the runner hangs up, and we dial again
        elif refusal.code in ("table_full", "no_table") and self._table is not None and self._seating.table is None:
            # Somebody else was quicker to the free seat.
            self._table = None
            self._connection.send({"type": "lobby"})
        else:
            raise refusal
