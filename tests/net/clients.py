"""A protocol client for tests, written from the protocol's description alone."""

import asyncio
import random

import msgpack

WAIT = 20


class Client:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer
        self.seen = []

    @classmethod
    async def open(cls, port):
        return cls(*await asyncio.open_connection("127.0.0.1", port))

    async def hello(self, name, kind="bot", **keys):
        self.send("hello", protocol=1, name=name, kind=kind, **keys)
        self.welcome = await self.expect("welcome")
        return self

    def send(self, type, **keys):
        self.send_body(msgpack.packb({"type": type, **keys}))

    def send_body(self, body):
        self.writer.write(len(body).to_bytes(4, "big") + body)

    async def receive(self):
        """The next frame, or None when the host has closed the connection."""
        try:
            async with asyncio.timeout(WAIT):
                length = int.from_bytes(await self.reader.readexactly(4), "big")
                self.seen.append(msgpack.unpackb(await self.reader.readexactly(length)))
        except (asyncio.IncompleteReadError, ConnectionError):
            return None
        return self.seen[-1]

    async def expect(self, *types):
        """The next frame of one of these types. An `error` on the way fails the test."""
        while (frame := await self.receive()) is not None:
            if frame["type"] in types:
                return frame
            assert frame["type"] != "error", frame
        raise AssertionError(f"closed while waiting for {types}")

    async def table_where(self, condition):
        while not condition(frame := await self.expect("table")):
            pass
        return frame

    async def catch_up(self):
        """Every frame that the host has sent so far and that has not been read."""
        read = len(self.seen)
        self.send("ping")
        while (await self.receive())["type"] != "pong":
            pass
        return self.seen[read:-1]

    async def refused(self, type, **keys):
        self.send(type, **keys)
        return await self.expect("error")

    async def create(self, **keys):
        self.send("create", **{"game": "merchants", "players": 3} | keys)
        return (await self.expect("joined"))["table"]

    async def join(self, table):
        self.send("join", table=table)
        await self.expect("joined")

    def answer(self, ask, move):
        self.send("move", table=ask["table"], ask=ask["ask"], move=move)

    async def play_out(self, frame=None, seed=0):
        """Answer at random, from `frame` on, until a result."""
        rng = random.Random(seed)
        frame = frame or await self.expect("ask", "result")
        while frame["type"] == "ask":
            self.answer(frame, rng.choice(frame["legal"]))
            frame = await self.expect("ask", "result")
        return frame

    def close(self):
        self.writer.close()


async def until(condition):
    """Wait, within bounds, for something that has no event to wait on, such as another process ending."""
    async with asyncio.timeout(WAIT):
        while not condition():
            await asyncio.sleep(0.02)
