"""SSH visitors who each press a key a second at a table, beside a one-line Textual app behind the same SSH server.

python -m benchmarks.ssh_load
python -m benchmarks.ssh_load --idle 20      they sit in a busy lobby for that many seconds instead
"""

from __future__ import annotations

import argparse
import asyncio
import json
import os
import random
from contextlib import suppress
from pathlib import Path
from time import perf_counter

import psutil

from benchmarks.crowd import ROOM, cpu_seconds, keep_changing, open_tables, player
from benchmarks.serving import HOST, LOOPBACK, percentiles, server
from nightmarket.ai.workers.hosted_bots import HostedBots
from nightmarket.net.host import Host
from nightmarket.net.ssh.server import SshServer

import asyncssh  # isort: skip  # after SshServer, which quietens its warnings

ARRIVALS_A_SECOND = 4
RIGHT = b"\x1b[C"


class Visitor:
    received = 0

    async def arrive(self, port: int, first_words: bytes) -> float:
        """The time from dialling to the first full frame."""
        began = perf_counter()
        self._ssh = await asyncssh.connect(
            LOOPBACK, port, username="play", password="", known_hosts=None, client_keys=None, config=None
        )
        self._screen = await self._ssh.create_process(term_type="xterm-256color", term_size=(80, 24), encoding=None)
        await self._screen.stdout.readuntil(first_words)
        return perf_counter() - began

    async def _read_all(self, quiet: float) -> bytes:
        drawn = b""
        with suppress(TimeoutError):
            while chunk := await asyncio.wait_for(self._screen.stdout.read(1 << 20), quiet):
                drawn += chunk
        return drawn

    async def reach_a_decision(self) -> None:
        """Start a game, and skip to where an arrow key moves the focus."""
        self._screen.stdin.write(b"p")
        while b"Enter" not in (drawn := await self._read_all(1.0))[-1500:] and drawn:
            self._screen.stdin.write(b" ")

    async def press_keys(self, count: int, waits: list[float]) -> None:
        """Each wait ends with the last byte of the redraw."""
        await self._read_all(0.5 + random.random())
        for _ in range(count):
            began = ended = perf_counter()
            self._screen.stdin.write(RIGHT)
            with suppress(TimeoutError):
                async with asyncio.timeout(1):
                    while await self._screen.stdout.read(1 << 20):
                        ended = perf_counter()
            waits.append(ended - began if ended > began else 1.0)  # no redraw counts as the whole second

    async def idle(self) -> None:
        while chunk := await self._screen.stdout.read(1 << 20):
            self.received += len(chunk)

    def leave(self) -> None:
        self._ssh.abort()


def pss(processes: list[psutil.Process]) -> float:
    return sum(float(process.memory_full_info().pss) for process in processes) / 1e6


async def visit(host: psutil.Process, port: int, count: int, keys: int, is_game: bool) -> None:
    resting = [host, *host.children(recursive=True)]
    before = pss(resting)
    visitors, waits = [Visitor() for _ in range(count)], list[float]()

    async def arrive(number: int) -> float:
        await asyncio.sleep(number / ARRIVALS_A_SECOND)
        return await visitors[number].arrive(port, b"Play now" if is_game else b"pressed")

    async def sit_down(number: int) -> None:
        await asyncio.sleep(number / ARRIVALS_A_SECOND / 2)
        await visitors[number].reach_a_decision()

    print(f"  first frame: {percentiles(await asyncio.gather(*map(arrive, range(count))))}")
    if is_game:
        await asyncio.gather(*map(sit_down, range(count)))
    await asyncio.gather(*(visitor.press_keys(keys, waits) for visitor in visitors))
    interfaces = [process for process in host.children(recursive=True) if process not in resting]
    print(f"  key to redraw: {percentiles(waits)}; {waits.count(1.0)} of {len(waits)} keys drew nothing")
    print(f"  {pss(interfaces) / len(interfaces):.1f} MB each (PSS), for {len(interfaces)} interfaces")
    began = perf_counter()
    for visitor in visitors:
        visitor.leave()
    while any(process.is_running() for process in interfaces):
        await asyncio.sleep(0.01)
    print(f"  all ended {perf_counter() - began:.2f} s after; the rest took {before:.0f} MB, now {pss(resting):.0f}")


async def sit_idle(host: psutil.Process, ports: dict[str, int], count: int, tables: int, seconds: float) -> None:
    changer = await player(ports["port"], "changer")
    _owner, opened = await open_tables(ports["port"], tables)
    visitors = [Visitor() for _ in range(count)]
    for visitor in visitors:
        await visitor.arrive(ports["ssh_port"], b"Tables:")
    work = [asyncio.create_task(visitor.idle()) for visitor in visitors]
    await asyncio.sleep(1)  # for the last screens to settle
    interfaces = host.children(recursive=True)
    sent, theirs, own = sum(each.received for each in visitors), cpu_seconds(interfaces), cpu_seconds([host])
    work.append(asyncio.create_task(keep_changing(changer, opened, [])))
    await asyncio.sleep(seconds)
    sent = sum(each.received for each in visitors) - sent
    theirs, own = cpu_seconds(interfaces) - theirs, cpu_seconds([host]) - own
    print(f"{count} idle visitors and {tables} tables for {seconds:g} s: {sent / seconds / 1e3:.0f} kB/s drawn")
    print(f"CPU: interfaces {theirs:.2f} s, host {own:.2f} s; {(theirs + own) / seconds:.2f} cores")


async def serve_baseline(data: Path) -> None:
    ssh_server = SshServer(Host(HostedBots()), data, "benchmarks.bare_app:run")
    print(json.dumps({"ssh_port": await ssh_server.listen(LOOPBACK, 0)}), flush=True)
    await asyncio.to_thread(os.read, 0, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=50)
    parser.add_argument("--keys", type=int, default=15, help="for each visitor")
    parser.add_argument("--idle", type=float, metavar="SECONDS")
    parser.add_argument("--tables", type=int, default=100, help="with --idle")
    parser.add_argument("--source", type=Path, help="another release's folder, with --idle")
    parser.add_argument("--data", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.data:
        asyncio.run(serve_baseline(options.data))
        return
    if options.idle:
        with server(*HOST, *ROOM, source=options.source) as (host, opened):
            work = sit_idle(host, opened, options.visitors, options.tables, options.idle)
            asyncio.run(asyncio.wait_for(work, options.idle + 300))
        return
    os.environ["PYTHONPATH"] = str(Path(__file__).parents[1])
    for title, command in [("one-line Textual app", ["-m", "benchmarks.ssh_load"]), ("Night Market", HOST)]:
        print(title)
        with server(*command) as (host, opened):
            work = visit(host, opened["ssh_port"], options.visitors, options.keys, command is HOST)
            asyncio.run(asyncio.wait_for(work, 300))


if __name__ == "__main__":
    main()
