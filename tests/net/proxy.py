"""A TCP proxy on loopback that splits, delays, cuts and silences what passes through it."""

import asyncio
import contextlib
import random


class Proxy:
    def __init__(self, port, seed=0, cut_every=None):
        """`cut_every` is the range of bytes from the client after which each connection is cut."""
        self.target, self.cuts = port, 0
        self._rng, self._cut_every = random.Random(seed), cut_every
        self._links = []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()

    def cut(self):
        for link in self._links:
            for writer in link["writers"]:
                writer.transport.abort()

    def silence(self):
        """The connections so far stay open, but nothing more gets through: not even their closing."""
        for link in self._links:
            link["silent"] = True

    async def _relay(self, reader, writer):
        try:
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target)
        except OSError:
            writer.close()
            return
        link = {"writers": [writer, far_writer], "silent": False}
        self._links.append(link)
        budget = self._rng.randrange(*self._cut_every) if self._cut_every else None
        await asyncio.gather(self._pump(link, reader, far_writer, budget), self._pump(link, far_reader, writer, None))

    async def _pump(self, link, reader, writer, budget):
        with contextlib.suppress(OSError):
            while data := await reader.read(self._rng.choice([1, 3, 50, 5000, 50_000, 50_000])):
                if budget is not None and (budget := budget - len(data)) < 0:
                    self.cuts += 1
                    break
                if self._rng.random() < 0.05:
                    await asyncio.sleep(self._rng.random() / 100)
                if not link["silent"]:
                    writer.write(data)
        if not link["silent"]:
            for end in link["writers"]:
                end.close()
