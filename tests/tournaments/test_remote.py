import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from subprocess import PIPE
from threading import Event
from time import monotonic

import pytest

from nightmarket.tournaments import remote
from nightmarket.tournaments.wire import Wire
from tests.net.proxy import Proxy
from tests.tournaments.helpers import COMMAND, cli, play, wait_until, write_file

HELLO = {"type": "hello", "protocol": 1, "name": "me", "kind": "bot"}
ENTER = {"type": "enter", "tournament": "Cup", "entrant": "visitor"}


@contextmanager
def running(folder, move_ms=30000, ssh=False, **entrants):
    settings = f"deals = 1\nport = 0\nmove_ms = {move_ms}\nbank_ms = 0" + "\nssh_port = 0" * ssh
    path = write_file(folder, settings, house='bot = "steady"', **entrants)
    stop, seen = Event(), []
    with ThreadPoolExecutor(1) as threads:
        run = threads.submit(play, path, workers=2, stop=stop, on_progress=seen.append)
        try:
            wait_until(lambda: seen and seen[-1].port)
            assert "visitor" in seen[-1].missing
            yield seen[-1].ssh_port if ssh else seen[-1].port, run, stop
        finally:
            stop.set()


@contextmanager
def calling(port, *frames):
    with socket.create_connection(("127.0.0.1", port), 10) as sock:
        wire = Wire(sock.fileno(), sock.fileno())
        for frame in frames:
            wire.send(frame)
        yield wire


def frames(wire):
    while True:
        try:
            yield wire.receive(monotonic() + 30)
        except EOFError:
            return


def play_on(wire, choose=lambda ask: ask["legal"][0]):
    seen = []
    for frame in frames(wire):
        seen.append(frame)
        if frame["type"] == "ask":
            wire.send({"type": "move", "table": frame["table"], "ask": frame["ask"], "move": choose(frame)})
    return seen


def test_bot_run_enters_and_plays_beside_tables_without_it(tmp_path):
    with running(tmp_path, a='bot = "random"', b='bot = "random"', visitor="remote = true") as (port, run, _):
        bot = cli("bot", "run", "steady", "--connect", f"127.0.0.1:{port}", "--tournament", "cup", "--name", "visitor")
        assert bot.returncode == 0, bot.stderr
        rows = run.result(30)
    assert {(row.games, row.forfeits) for row in rows.values()} == {(9, 0)}


def test_refusals_come_before_the_close_and_harm_nothing(tmp_path):
    with running(tmp_path, visitor='remote = true\nkey = "k"') as (port, run, _):
        for sent, code in [
            ([ENTER], "hello_first"),
            ([HELLO | {"protocol": 9}], "protocol"),
            ([{"type": 1}], "malformed"),
            ([HELLO, {"type": "join"}], "enter_first"),
            ([HELLO, ENTER | {"tournament": "x"}], "no_tournament"),
            ([HELLO, ENTER | {"entrant": "house"}], "no_entrant"),
            ([HELLO, ENTER], "bad_key"),
        ]:
            with calling(port, *sent) as wire:
                assert list(frames(wire))[-1]["code"] == code
        with calling(port), calling(port, HELLO, ENTER | {"key": "k"}) as wire:
            seen = play_on(wire)
        assert run.result(30)["visitor"].forfeits == 0
    assert (seen[0]["type"], seen[-1]) == ("welcome", {"type": "done", "tournament": "cup"})
    results = [frame for frame in seen if frame["type"] == "result"]
    assert len(results) == 3 and not any("record" in frame for frame in results)


def test_a_remote_entrant_is_told_of_its_faults_and_keeps_its_connection(tmp_path):
    with running(tmp_path, visitor="remote = true") as (port, run, _), calling(port, HELLO, ENTER) as wire:
        seen = [frame.get("code", frame["type"]) for frame in play_on(wire, lambda ask: None)]
        assert run.result(30)["visitor"].forfeits == 3
    assert seen == ["welcome", *["start", *["ask", "illegal_move"] * 3, "forfeit", "result"] * 3, "done"]


def first_ask(wire):
    seen = {}
    while "ask" not in seen:
        frame = next(frames(wire))
        seen[frame["type"]] = frame
    return seen


@pytest.mark.parametrize("looks_open", [True, False])
def test_an_entrant_that_comes_back_gets_the_open_ask_again(tmp_path, looks_open):
    with running(tmp_path, visitor="remote = true") as (port, run, _), ExitStack() as old:
        before = first_ask(old.enter_context(calling(port, HELLO, ENTER)))
        with calling(port, HELLO, ENTER) as second:
            assert list(frames(second))[-1]["code"] == "name_taken"
        if not looks_open:
            old.close()
        with calling(port, HELLO | {"token": before["welcome"]["token"]}, ENTER) as wire:
            after = first_ask(wire)
            ask = after["ask"]
            assert (after["start"], ask | {"ms": 0}) == (before["start"], before["ask"] | {"ms": 0})
            wire.send(ask | {"type": "move", "move": ask["legal"][0]})
            play_on(wire)
        row = run.result(30)["visitor"]
    assert (row.games, row.forfeits, row.late) == (3, 0, 0)


def test_an_entrant_that_stays_away_forfeits(tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "RETURN_SECONDS", 0.2)
    with running(tmp_path, visitor="remote = true") as (port, run, _):
        with calling(port, HELLO, ENTER) as wire:
            first_ask(wire)
        assert run.result(30)["visitor"].forfeits == 3


@pytest.mark.parametrize("scheme", ["", "ssh://"])
async def test_bot_run_plays_through_a_cut_connection_and_a_crash_in_finish(tmp_path, scheme):
    (tmp_path / "far.py").write_text(
        "from nightmarket import Bot\nclass Far(Bot):\n    asked = 0\n"
        "    def finish(self, result): raise ValueError('oops')\n"
        "    def decide(self, view, legal):\n        Far.asked += 1\n"
        "        if Far.asked == 3: input('thinking\\n')\n        return legal[0]\n"
    )
    with running(tmp_path, ssh=bool(scheme), visitor='remote = true\nkey = "k"') as (port, run, _):
        async with Proxy(port) as proxy, asyncio.timeout(60):
            where = ["--connect", f"{scheme}127.0.0.1:{proxy.port}", "--tournament", "cup", "--name", "visitor"]
            command = [*COMMAND, "bot", "run", f"{tmp_path}/far.py:Far", *where, "--key", "k", "--patience", "20"]
            bot = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, stderr=PIPE)
            await bot.stdout.readuntil(b"thinking")
            proxy.cut()
            said, errors = await bot.communicate(b"\n")
        assert (bot.returncode, errors.count(b"ValueError: oops")) == (0, 3), errors
        assert b"Connected again" in said and b"played 3" in said
        assert run.result(30)["visitor"].forfeits == 0


def test_a_late_answer_is_cancelled_and_then_dropped(tmp_path):
    with running(tmp_path, 20, visitor="remote = true") as (port, run, _), calling(port, HELLO, ENTER) as wire:
        for frame in frames(wire):
            if frame["type"] == "cancel":
                wire.send(frame | {"type": "move", "move": "nonsense"})
        row = run.result(30)["visitor"]
    assert (row.late, row.illegal, row.forfeits) == (9, 0, 3)


def test_stopping_voids_the_game_in_play(tmp_path):
    with running(tmp_path, visitor="remote = true") as (port, run, stop), calling(port, HELLO, ENTER) as wire:
        next(frame for frame in frames(wire) if frame["type"] == "ask")
        stop.set()
        assert list(frames(wire))[-1]["code"] == "stopped"
        assert run.result(30)["visitor"].games == 0
