"""A stand-in for the interface, which takes a slot for a review and keeps it."""

import asyncio
import os

from nightmarket.net.ssh.worker_slots import worker_slot


def visit(sock, **arguments):
    async def hold():
        async with worker_slot("reviews", lambda is_waiting: os.write(1, b"waiting;" * is_waiting)):
            os.write(1, b"running;")
            os.read(0, 1)

    os.write(1, f"pid={os.getpid()};ready;".encode())
    asyncio.run(hold())
