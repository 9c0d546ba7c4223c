"""A client's connection to a host or a tournament. It notices silence, dials again, and says hello with its token."""

from __future__ import annotations

import asyncio
import random
from typing import Literal

from nightmarket.games.errors import BadInput
from nightmarket.net.client.connect import Connector, Unreachable, greet, way_of
from nightmarket.net.protocol.connection import Connection
from nightmarket.net.protocol.frames import BadFrame, Frame, ReceivedRefusal, message_in
from nightmarket.net.protocol.parts import PartJoiner
from nightmarket.net.protocol.tokens import Tokens

FIRST_RETRY_SECONDS = 0.1
LONGEST_RETRY_SECONDS = 3.0
# Refusals of a `hello` that may pass. After any other, coming back would only be refused again.
TEMPORARY_REFUSALS = (
    "busy",
    "enter_first",
    "hello_first",
    "host_stopping",
    "internal",
    "rate_limited",
    "stopped",
    "storage",
    "too_many_connections",
)


class ReconnectingConnection:
    """`receive` gives the host's frames. When the connection is lost it gives `{"type": "reconnecting"}`, and then
    the next `welcome`. What is sent meanwhile is dropped: the host asks again for whatever it still needs."""

    def __init__(
        self,
        connector: Connector,
        name: str,
        kind: Literal["human", "bot"],
        kept: Tokens | None = None,
        patience: float = 0,
        **hello: object,
    ) -> None:
        """`patience` is how many seconds to go on dialling. `hello` holds more keys for that frame."""
        self.name = name
        self.ending = ""  # the host's last word, if it had one
        self._connector = connector
        self._kind: Literal["human", "bot"] = kind
        self._tokens = kept or Tokens()
        self._patience = patience
        self._hello = hello
        self._tables: set[str] = set()
        self._connection: Connection | None = None
        self._parts = PartJoiner()
        self._heartbeat: float | None = None
        self._pinging: asyncio.TimerHandle | None = None

    async def open(self) -> Frame:
        """Connect and return the `welcome`. Raises `ReceivedRefusal`, or `BadInput` such as `Unreachable`."""
        connection = await self._connector()
        way = way_of(connection)
        try:
            hello = self._hello | {"token": self._tokens.to_offer(*way), "tables": sorted(self._tables)}
            hello["earlier_tokens"] = self._tokens.earlier(*way)
            welcome = await greet(connection, self.name, self._kind, **hello)
        except BaseException:
            connection.close()
            raise
        self._connection, self._parts, self.ending = connection, PartJoiner(), ""
        self.name = str(welcome.get("name"))
        self._tokens.keep(str(welcome.get("token")), *way)
        # A client that would dial again pings, promised or not, so that the host's silence means something.
        beat = welcome.get("heartbeat") if self._patience or self._hello.get("heartbeat") else None
        self._heartbeat = max(0.02, beat) if isinstance(beat, int | float) else None
        self._plan_ping()
        return welcome

    def send(self, frame: Frame) -> None:
        if self._connection is not None:
            self._connection.send(frame)

    async def receive(self) -> Frame | None:
        """The next frame, or None once the host has gone for good."""
        if self._connection is None:
            return await self._dial_again()
        while (frame := await self._next(self._connection)) is not None:
            if frame["type"] == "error" and frame.get("code") in ("replaced", "banned", "host_stopping"):
                self.ending = message_in(frame)
                if frame["code"] not in TEMPORARY_REFUSALS:  # coming back could throw out the connection that took over
                    self._patience = 0
            elif frame["type"] != "pong":
                self._follow(frame)
                return frame
        if (lost := self._drop()) is not None:
            lost.abort()
        return {"type": "reconnecting", "message": self.ending} if self._patience else None

    def close(self) -> None:
        if (connection := self._give_up()) is not None:
            connection.close()

    async def hang_up(self) -> None:
        """Close, making sure that the last frames sent are read."""
        if (connection := self._give_up()) is not None:
            await connection.hang_up()

    def _give_up(self) -> Connection | None:
        self._patience = 0
        self._tokens.close()
        return self._drop()

    def _drop(self) -> Connection | None:
        if self._pinging is not None:
            self._pinging.cancel()
        connection, self._connection = self._connection, None
        return connection

    async def _next(self, connection: Connection) -> Frame | None:
        try:
            while True:
                async with asyncio.timeout(self._heartbeat and 3 * self._heartbeat):
                    frame = await connection.receive()
                if frame is None or (frame := self._parts.take(frame)) is not None:
                    return frame
        except BadFrame as bad:
            if bad.code == "too_large":  # coming back would bring the same frame
                self.ending, self._patience = bad.message, 0
            return None
        except TimeoutError:
            return None

    def _plan_ping(self) -> None:
        def ping() -> None:
            self.send({"type": "ping"})
            self._plan_ping()

        if self._heartbeat is not None:
            self._pinging = asyncio.get_running_loop().call_later(self._heartbeat, ping)

    def _follow(self, frame: Frame) -> None:
        if frame["type"] == "joined" or (frame["type"] == "start" and frame.get("seat") is not None):
            self._tables.add(str(frame.get("table")))
        elif frame["type"] in ("result", "left"):
            self._tables.discard(str(frame.get("table")))

    async def _dial_again(self) -> Frame | None:
        loop = asyncio.get_running_loop()
        lost_at, wait = loop.time(), FIRST_RETRY_SECONDS
        while loop.time() - lost_at < self._patience:
            await asyncio.sleep(wait * random.uniform(0.5, 1))  # so that a restarted host is not met by all at once
            wait = min(2 * wait, LONGEST_RETRY_SECONDS)
            try:
                welcome = await self.open()
            except Unreachable:
                continue
            except (ReceivedRefusal, BadInput) as refusal:
                if isinstance(refusal, ReceivedRefusal) and refusal.code in TEMPORARY_REFUSALS:
                    continue
                self.ending = str(refusal)
                break
            if self._patience:
                return welcome
        self.close()
        return None
