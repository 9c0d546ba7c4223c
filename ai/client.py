"""Seating a bot at a host's table, or at a tournament's port."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from nightmarket.ai.bot import BotFactory
from nightmarket.ai.player import BotPlayer
from nightmarket.games.base import not_legal
from nightmarket.games.errors import BadInput
from nightmarket.net.client import Address, Unreachable, connect, greet
from nightmarket.net.connection import Connection
from nightmarket.net.frames import Frame, Refusal
from nightmarket.net.text import plain


@dataclass(frozen=True)
class Seating:
    """Where a bot is to play. With no table and no tournament, it takes the first free seat."""

    name: str
    any_name: bool = False
    table: str | None = None
    tournament: str | None = None
    key: str | None = None


async def run_bot(factory: BotFactory, address: Address, seating: Seating, tell: Callable[[str], None]) -> None:
    """Play one game, or all of a tournament's, and `tell` what happens. Raises `BadInput` if refused or cut off."""
    connection = await connect(address)
    visit = _Visit(connection, BotPlayer(factory), seating, lambda line: tell(plain(line)))
    try:
        welcome = await greet(connection, seating.name, "bot", any_name=seating.any_name)
        visit.tell(f"Connected to {address} as {welcome['name']}.")
        await visit.play()
    except Refusal as refusal:
        raise BadInput(plain(f"{address} says: {refusal}")) from None
    finally:
        visit.leave()
        await connection.hang_up()


class _Visit:
    def __init__(self, connection: Connection, player: BotPlayer, seating: Seating, tell: Callable[[str], None]):
        self.tell = tell
        self._connection = connection
        self._player = player
        self._seating = seating
        self._table: str | None = None  # the host's table that it has, or has asked for
        self._said_waiting = False
        self._games = 0

    async def play(self) -> None:
        seating = self._seating
        if seating.tournament is not None:
            key = {} if seating.key is None else {"key": seating.key}
            self._connection.send({"type": "enter", "tournament": seating.tournament, "entrant": seating.name, **key})
            self.tell(f"Waiting for games in {seating.tournament}.")
        elif seating.table is not None:
            self._join(seating.table)
        else:
            self._connection.send({"type": "lobby"})
        while (frame := await self._connection.receive()) is not None:
            self._follow(frame)
            self._answer(frame)
            if frame["type"] == "done" or (frame["type"] == "result" and seating.tournament is None):
                return
        raise Unreachable(f"the connection was cut before the {'tournament' if seating.tournament else 'game'} ended")

    def leave(self) -> None:
        """Give up the seat, so that the table does not wait for a bot that has stopped."""
        if self._table is not None:
            self._connection.send({"type": "leave", "table": self._table})

    def _join(self, table: str) -> None:
        self._table = table
        self._connection.send({"type": "join", "table": table})

    def _answer(self, frame: Frame) -> None:
        reply = self._player.reply(frame)
        if reply is None:
            return
        # A host would keep the ask open for ever. A tournament plays a default move, and says so.
        if reply["move"] not in frame["legal"] and self._seating.tournament is None:
            raise BadInput(f"the bot's move {not_legal(reply['move'], frame['legal'])}")
        self._connection.send(reply)

    def _follow(self, frame: Frame) -> None:
        match frame["type"]:
            case "lobby" if self._table is None:
                self._choose_table(frame["tables"])
            case "joined":
                self._connection.send({"type": "lobby", "watch": False})
                self.tell(f"Joined table {frame['table']}; the game starts when it is full.")
            case "start" if self._seating.tournament is None:
                self.tell(f"Playing {frame['game']} in seat {frame['seat']}. Seats: {', '.join(frame['names'])}.")
            case "result":
                self._table = None
                self._games += 1
                self.tell(f"Game {self._games}: place {frame['places'][frame['seat']]} of {len(frame['places'])}.")
            case "done":
                self.tell(f"No more games; played {self._games}.")
            case "error":
                self._take_refusal(Refusal(str(frame.get("code")), str(frame.get("message"))))

    def _choose_table(self, tables: list[Frame]) -> None:
        for table in tables:
            if not table["started"] and len(table["seated"]) < table["players"]:
                self._join(table["table"])
                return
        if not self._said_waiting:
            self._said_waiting = True
            self.tell("No table has a free seat. Waiting for one; Ctrl-C stops.")

    def _take_refusal(self, refusal: Refusal) -> None:
        if refusal.code == "illegal_move":
            self.tell(f"Refused: {refusal}")
        elif refusal.code in ("table_full", "no_table") and self._table is not None and self._seating.table is None:
            # Somebody else was quicker to the free seat.
            self._table = None
            self._connection.send({"type": "lobby"})
        else:
            raise refusal
