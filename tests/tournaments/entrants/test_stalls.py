"""A connection that goes silent is an outage, and a bot that thinks too long is not."""

import asyncio
from contextlib import asynccontextmanager
from subprocess import PIPE

import pytest

from nightmarket.tournaments.entrants import channel, local_process
from tests.net.proxy import Proxy
from tests.tournaments.entrants.test_remote import ENTER, HELLO, VISITOR, calling, first_ask, frames, play_on, running
from tests.tournaments.helpers import COMMAND

PAUSING_BOT = """
from nightmarket import Bot

class Far(Bot):
    has_paused = False

    def pause(self, step):
        if step == {step!r} and not Far.has_paused:
            Far.has_paused = True
            input("paused\\n")

    def start(self, info):
        self.asked = 0
        self.pause("start")

    def decide(self, view, legal):
        self.asked += 1
        self.pause(self.asked)
        return legal[0]
"""


@pytest.fixture(autouse=True)
def _short_silence(monkeypatch):
    monkeypatch.setattr(channel, "SILENT_SECONDS", 1.5)


@asynccontextmanager
async def bot_run(folder, port, scheme="", pause_at=None):
    (folder / "far.py").write_text(PAUSING_BOT.format(step=pause_at))
    async with Proxy(port) as proxy, asyncio.timeout(60):
        where = ["--connect", f"{scheme}127.0.0.1:{proxy.port}", "--tournament", "cup", "--name", "visitor"]
        command = [*COMMAND, "bot", "run", f"{folder}/far.py:Far", *where, "--key", "k"]
        bot = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE)
        try:
            yield bot, proxy
        finally:
            if bot.returncode is None:
                bot.kill()
                await bot.wait()


def faults(row):
    return row.late, row.forfeits, row.withdrawn


@pytest.mark.parametrize("scheme", ["", "ssh://"])
async def test_bot_run_notices_a_silent_runner_while_it_waits_for_games(tmp_path, scheme):
    with running(tmp_path, ssh=bool(scheme), visitor=VISITOR, absent="remote = true") as (port, _run, stop):
        async with bot_run(tmp_path, port, scheme) as (bot, proxy):
            await bot.stdout.readuntil(b"Waiting for games")
            proxy.silence()
            await bot.stdout.readuntil(b"Connected again")
            stop.set()
            await bot.stdout.readuntil(b"was stopped")


@pytest.mark.parametrize(("scheme", "pause_at"), [("", 3), ("ssh://", 3), ("", "start")])
async def test_a_stall_that_outlasts_the_clock_costs_nothing(tmp_path, scheme, pause_at):
    clock = {"move_ms": 1000, "start_ms": 2000}
    with running(tmp_path, **clock, ssh=bool(scheme), visitor=VISITOR) as (port, run, _):
        async with bot_run(tmp_path, port, scheme, pause_at) as (bot, proxy):
            await bot.stdout.readuntil(b"paused")
            proxy.silence()
            while "visitor" not in run.progress[-1].missing and not run.progress[-1].played:
                await asyncio.sleep(0.02)
            said, _ = await bot.communicate(b"\n")
        assert b"Connected again" in said and b"played 3" in said
        assert faults(run.result(30)["visitor"]) == (0, 0, False)


async def test_a_bot_that_thinks_for_longer_than_a_stall_is_late(tmp_path):
    with running(tmp_path, 700, visitor=VISITOR) as (port, run, _):
        async with bot_run(tmp_path, port, pause_at=3) as (bot, _proxy):
            await bot.stdout.readuntil(b"paused")
            while not run.progress[-1].played:
                await asyncio.sleep(0.02)
            said, _ = await bot.communicate(b"\n")
        assert b"Reconnecting" not in said
        assert faults(run.result(30)["visitor"]) == (3, 1, False)


def test_one_decision_is_excused_one_stall(tmp_path):
    hello = HELLO | {"heartbeat": True}
    with running(tmp_path, 500, visitor=VISITOR) as (port, run, _):
        with calling(port, hello, ENTER) as first:
            before = first_ask(first)
            assert list(frames(first)) == []
        with calling(port, hello | {"token": before["welcome"]["token"]}, ENTER) as second:
            assert first_ask(second)["ask"] == before["ask"]
            assert next(frames(second))["type"] == "cancel"
            play_on(second)
        assert faults(run.result(30)["visitor"]) == (1, 0, False)


def test_silence_uses_up_the_time_to_come_back_and_escapes_no_game(tmp_path, monkeypatch):
    monkeypatch.setattr(local_process, "RETURN_SECONDS", 1.2)
    hello = HELLO | {"heartbeat": True}
    with running(tmp_path, 500, visitor=VISITOR) as (port, run, _):
        with calling(port, hello, ENTER) as first:
            before = first_ask(first)
            first.send(before["ask"] | {"type": "move", "move": before["ask"]["legal"][0]})
            assert [frame["type"] for frame in frames(first)] == ["ask"]
        with calling(port, hello | {"token": before["welcome"]["token"]}, ENTER) as second:
            play_on(second)
        row = run.result(30)["visitor"]
    assert (row.games, row.late, row.forfeits) == (3, 0, 1)
