import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from time import monotonic

import pytest

from nightmarket.tournaments import remote
from nightmarket.tournaments.wire import Wire
from tests.tournaments.helpers import cli, play, wait_until, write_file

HELLO = {"type": "hello", "protocol": 1, "name": "me", "kind": "bot"}
ENTER = {"type": "enter", "tournament": "Cup", "entrant": "visitor"}


@contextmanager
def running(folder, move_ms=30000, **entrants):
    path = write_file(folder, f"deals = 1\nport = 0\nmove_ms = {move_ms}", house='bot = "steady"', **entrants)
    stop, seen = Event(), []
    with ThreadPoolExecutor(1) as threads:
        run = threads.submit(play, path, workers=2, stop=stop, on_progress=seen.append)
        try:
            wait_until(lambda: seen and seen[-1].port)
            assert "visitor" in seen[-1].missing
            yield seen[-1].port, run, stop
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


@pytest.mark.parametrize("returns", [True, False])
def test_a_disconnection_forfeits_until_the_entrant_is_back(tmp_path, monkeypatch, returns):
    monkeypatch.setattr(remote, "RETURN_SECONDS", 30 if returns else 0)
    with running(tmp_path, visitor="remote = true") as (port, run, _):
        with calling(port, HELLO, ENTER) as wire:
            token = next(frames(wire))["token"]
            next(frame for frame in frames(wire) if frame["type"] == "ask")
            with calling(port, HELLO, ENTER) as impostor:
                assert list(frames(impostor))[-1]["code"] == "name_taken"
        if returns:
            with calling(port, HELLO | {"token": token}, ENTER) as wire:
                play_on(wire)
        assert run.result(30)["visitor"].forfeits == (1 if returns else 3)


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
