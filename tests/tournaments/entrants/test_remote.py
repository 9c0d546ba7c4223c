import asyncio
import os
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from subprocess import PIPE
from threading import Event

import msgpack
import pytest

from nightmarket.games.errors import BadInput
from nightmarket.net.admission.settings import Limits
from nightmarket.net.protocol.frames import Refusal
from nightmarket.tournaments.config.definition import FILL
from nightmarket.tournaments.entrants import listener, local_process, remote
from nightmarket.tournaments.entrants.channel import Channel
from nightmarket.tournaments.entrants.remote import RemoteEntrant
from nightmarket.tournaments.stats.standings import read_standings
from tests.net.proxy import Proxy
from tests.tournaments.helpers import COMMAND, cli, outcomes, play, receive, stored, wait_until, write_file

HELLO = {"type": "hello", "protocol": 1, "name": "me", "kind": "bot"}
ENTER = {"type": "enter", "tournament": "Cup", "entrant": "visitor", "key": "k"}
VISITOR = 'remote = true\nkey = "k"'


@contextmanager
def running(folder, move_ms=30000, ssh=False, deals=1, start_ms=20000, **entrants):
    settings = (
        f"deals = {deals}\nport = 0\nmove_ms = {move_ms}\nbank_ms = 0\nstart_ms = {start_ms}" + "\nssh_port = 0" * ssh
    )
    path = write_file(folder, settings, house='bot = "steady"', **entrants)
    stop, seen = Event(), []
    with ThreadPoolExecutor(1) as threads:
        run = threads.submit(play, path, workers=2, stop=stop, on_progress=seen.append)
        try:
            wait_until(lambda: seen and seen[-1].port)
            assert "visitor" in seen[-1].missing
            run.progress = seen
            yield seen[-1].ssh_port if ssh else seen[-1].port, run, stop
        finally:
            stop.set()


@contextmanager
def calling(port, *frames):
    with socket.create_connection(("127.0.0.1", port), 10) as sock:
        channel = Channel(sock.fileno(), sock.fileno())
        for frame in frames:
            channel.send(frame)
        yield channel


def frames(channel):
    while True:
        try:
            yield receive(channel)
        except EOFError:
            return


def play_on(channel, choose=lambda ask: ask["legal"][0]):
    seen = []
    for frame in frames(channel):
        seen.append(frame)
        if frame["type"] == "ask":
            channel.send({"type": "move", "table": frame["table"], "ask": frame["ask"], "move": choose(frame)})
    return seen


def test_bot_run_enters_and_plays_beside_tables_without_it(tmp_path):
    with running(tmp_path, a='bot = "random"', b='bot = "random"', visitor="remote=true") as (port, run, _):
        where = ["--connect", f"127.0.0.1:{port}", "--tournament", "cup", "--name", "visitor"]
        refused = cli("bot", "run", "random", *where)
        assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (2, "", 1)
        bot = cli("bot", "run", "steady", *where, "--key", run.progress[-1].keys["visitor"])
        assert bot.returncode == 0, bot.stderr
        assert bot.stdout.startswith(f"Connected to 127.0.0.1:{port} as visitor.\nWaiting for games in cup.\nGame 1")
        rows = run.result(30)
    assert {(row.games, row.forfeits) for row in rows.values()} == {(9, 0)}


def test_refusals_come_before_the_close_and_harm_nothing(tmp_path):
    with running(tmp_path, visitor=VISITOR) as (port, run, _):
        for sent, code in [
            ([ENTER], "hello_first"),
            ([HELLO | {"protocol": 9}], "protocol"),
            ([{"type": 1}], "malformed"),
            ([HELLO, {"type": "join"}], "enter_first"),
            ([HELLO, ENTER | {"tournament": "x"}], "no_tournament"),
            ([HELLO, ENTER | {"entrant": "house"}], "bad_key"),
            ([HELLO, ENTER | {"entrant": "nobody"}], "bad_key"),
            ([HELLO, ENTER | {"key": ""}], "bad_key"),
        ]:
            with calling(port, *sent) as channel:
                refusal = list(frames(channel))[-1]
            assert refusal["code"] == code and not re.search("visitor|house|nobody|cup", refusal["message"])
        with calling(port), calling(port, HELLO, ENTER | {"key": "k"}) as channel:
            seen = play_on(channel)
        assert run.result(30)["visitor"].forfeits == 0
    assert (seen[0]["type"], seen[-1]) == ("welcome", {"type": "done", "tournament": "cup"})
    results = [frame for frame in seen if frame["type"] == "result"]
    assert len(results) == 3 and not any("record" in frame for frame in results)


def test_done_is_the_last_word_though_the_relay_is_slow_to_end(tmp_path, monkeypatch):
    ending, pass_to_games, close = Event(), listener._pass_to_games, RemoteEntrant.close

    async def slow_to_end(*ends):
        try:
            await pass_to_games(*ends)
        finally:
            ending.set()
            await asyncio.sleep(0.2)

    monkeypatch.setattr(listener, "_pass_to_games", slow_to_end)
    monkeypatch.setattr(listener, "LAST_WORDS_SECONDS", 30)
    monkeypatch.setattr(RemoteEntrant, "close", lambda *given: (close(*given), ending.wait(30)))
    with running(tmp_path, visitor=VISITOR) as (port, _, _), calling(port, HELLO, ENTER) as channel:
        assert play_on(channel)[-1]["type"] == "done"


def test_a_deeply_nested_key_is_refused(tmp_path):
    body = msgpack.packb(ENTER | {"key": "@@@"}).replace(b"\xa3@@@", b"\x91" * 1020 + b"\x01")
    with running(tmp_path, visitor=VISITOR) as (port, _, _), calling(port, HELLO) as channel:
        channel.unsent += len(body).to_bytes(4) + body
        assert list(frames(channel))[-1]["code"] == "too_deep"


def test_a_remote_entrant_is_told_of_its_faults_and_keeps_its_connection(tmp_path):
    with running(tmp_path, visitor=VISITOR) as (port, run, _), calling(port, HELLO, ENTER) as channel:
        seen = [frame.get("code", frame["type"]) for frame in play_on(channel, lambda ask: None)]
        assert run.result(30)["visitor"].forfeits == 3
    assert seen == ["welcome", *["start", *["ask", "illegal_move"] * 3, "forfeit", "result"] * 3, "done"]


def first_ask(channel):
    seen = {}
    while "ask" not in seen:
        frame = next(frames(channel))
        seen[frame["type"]] = frame
    return seen


@pytest.mark.parametrize("looks_open", [True, False])
def test_an_entrant_that_comes_back_gets_the_open_ask_again(tmp_path, looks_open):
    with running(tmp_path, visitor=VISITOR) as (port, run, _), ExitStack() as old:
        before = first_ask(old.enter_context(calling(port, HELLO, ENTER)))
        with calling(port, HELLO, ENTER) as second:
            assert list(frames(second))[-1]["code"] == "name_taken"
        if not looks_open:
            old.close()
        with calling(port, HELLO | {"token": before["welcome"]["token"]}, ENTER) as channel:
            after = first_ask(channel)
            ask = after["ask"]
            assert (after["start"], ask | {"ms": 0}) == (before["start"], before["ask"] | {"ms": 0})
            channel.send(ask | {"type": "move", "move": ask["legal"][0]})
            play_on(channel)
        row = run.result(30)["visitor"]
    assert (row.games, row.forfeits, row.late) == (3, 0, 0)


def test_a_generated_key_lasts_through_a_resume_and_differs_between_runs(tmp_path):
    keys = []
    (tmp_path / "other").mkdir()
    for folder in (tmp_path, tmp_path, tmp_path / "other"):
        with running(folder, visitor="remote = true") as (_, run, _):
            keys.append(run.progress[-1].keys["visitor"])
    assert keys[0] == keys[1] != keys[2] and len(keys[0]) >= 20


def test_plain_tcp_from_afar_is_refused_with_the_ssh_line(tmp_path, monkeypatch):
    monkeypatch.setattr("nightmarket.net.listener.is_local_address", lambda address: False)
    with running(tmp_path, ssh=True, visitor=VISITOR) as (ssh_port, run, _):
        with calling(run.progress[-1].port, HELLO, ENTER) as channel:
            [refusal] = frames(channel)
        assert refusal["message"].endswith(f"ssh://127.0.0.1:{ssh_port}")


def test_a_token_from_ssh_does_not_take_over_by_plain_tcp():
    connection, (ours, theirs) = remote.RemoteEntrant(Event(), 1000), socket.socketpair()
    with ours, theirs:
        arrival = remote.EntrantSocket(ours, Channel(ours.fileno(), ours.fileno()), True, "token")
        connection.offer(arrival)
        assert connection.has_token("token", is_ssh=True)
        with pytest.raises(Refusal, match="already connected"):
            connection.offer(arrival._replace(is_ssh=False))


def leave_after_a_game(port):
    with calling(port, HELLO, ENTER) as channel:
        for frame in frames(channel):
            if frame["type"] == "ask":
                channel.send(frame | {"type": "move", "move": frame["legal"][0]})
            elif frame["type"] == "result":
                return


RIVALS = {"a": 'bot = "random"', "b": 'bot = "random"'}


@pytest.mark.parametrize("is_stopped", [False, True])
def test_other_games_go_on_through_an_outage_and_none_is_forfeited(tmp_path, monkeypatch, is_stopped):
    monkeypatch.setattr("nightmarket.tournaments.run.dispatch.AHEAD_FOR_EACH_WORKER", 4)
    with ExitStack() as runs:
        port, run, _ = runs.enter_context(running(tmp_path, deals=4, visitor=VISITOR, **RIVALS))
        leave_after_a_game(port)
        wait_until(lambda: run.progress[-1].played == 13)  # its one game, and all twelve without it
        assert run.progress[-1].missing == ("visitor",)
        if is_stopped:
            runs.close()
            port, run, _ = runs.enter_context(running(tmp_path, deals=4, visitor=VISITOR, **RIVALS))
        with calling(port, HELLO, ENTER) as channel:
            play_on(channel)
        assert {(row.games, row.forfeits, row.withdrawn) for row in run.result(30).values()} == {(36, 0, False)}
    assert len({key for key, *_ in outcomes(tmp_path / "cup.db")}) == 48


def test_an_entrant_that_stays_away_is_withdrawn_and_scored_only_for_its_games(tmp_path, monkeypatch):
    monkeypatch.setattr(local_process, "RETURN_SECONDS", 0.3)
    with running(tmp_path, deals=2, visitor=VISITOR, **RIVALS) as (port, run, _):
        leave_after_a_game(port)
        rows = run.result(30)
    assert (rows["visitor"].games, rows["visitor"].forfeits, rows["visitor"].withdrawn) == (1, 0, True)
    standings = read_standings(tmp_path / "cup.db")
    assert rows["house"].games == 18 and standings.complete and "because it stayed away" in standings.notes[0]
    filled = next(game.key for game in stored(tmp_path / "cup.db") if FILL in {seat.entrant for seat in game.seats})
    assert (
        "as recorded" in cli("tournament", "debug", filled, "--db", tmp_path / "cup.db", "--entrant", "(fill)").stdout
    )


def test_a_game_that_was_begun_and_left_is_forfeited(tmp_path, monkeypatch):
    monkeypatch.setattr(local_process, "RETURN_SECONDS", 0.3)
    with running(tmp_path, visitor=VISITOR) as (port, run, _):
        with calling(port, HELLO, ENTER) as channel:
            ask = first_ask(channel)["ask"]
            channel.send(ask | {"type": "move", "move": ask["legal"][0]})
            first_ask(channel)
        row = run.result(30)["visitor"]
    assert (row.games, row.forfeits, row.withdrawn) == (1, 1, True)


def test_no_game_begins_on_a_connection_that_only_looks_open(tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "SILENT_SECONDS", 1)
    with running(tmp_path, 20, visitor=VISITOR, **RIVALS) as (port, run, _):
        with calling(port, HELLO | {"pongs": True}, ENTER) as silent:
            wait_until(lambda: run.progress[-1].played == 3)
            assert [receive(silent)["type"] for _ in range(2)] == ["welcome", "ping"]
        assert read_standings(tmp_path / "cup.db").games == 3


@pytest.mark.parametrize("scheme", ["", "ssh://"])
async def test_bot_run_plays_through_a_cut_connection_and_a_crash_in_finish(tmp_path, scheme):
    (tmp_path / "far.py").write_text(
        "from nightmarket import Bot\nclass Far(Bot):\n    asked = 0\n"
        "    def finish(self, result): raise ValueError('oops')\n"
        "    def decide(self, view, legal):\n        Far.asked += 1\n"
        "        if Far.asked == 3: input('thinking\\n')\n        return legal[0]\n"
    )
    with running(tmp_path, ssh=bool(scheme), visitor=VISITOR) as (port, run, _):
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
    with running(tmp_path, 20, visitor=VISITOR) as (port, run, _), calling(port, HELLO, ENTER) as channel:
        for frame in frames(channel):
            if frame["type"] == "cancel":
                channel.send(frame | {"type": "move", "move": "nonsense"})
        row = run.result(30)["visitor"]
    assert (row.late, row.illegal, row.forfeits) == (9, 0, 3)


def test_stopping_voids_the_game_in_play(tmp_path):
    with running(tmp_path, visitor=VISITOR) as (port, run, stop), calling(port, HELLO, ENTER) as channel:
        next(frame for frame in frames(channel) if frame["type"] == "ask")
        stop.set()
        assert list(frames(channel))[-1]["code"] == "stopped"
        assert run.result(30)["visitor"].games == 0


@pytest.mark.parametrize("junk", [b"not a frame", b"\0\0\0\1\xc1"])
def test_bytes_that_are_no_frame_forfeit_the_game(tmp_path, junk):
    with running(tmp_path, visitor=VISITOR) as (port, run, _):
        with calling(port, HELLO, ENTER) as channel:
            first_ask(channel)
            os.write(channel.write_fd, junk)
            assert list(frames(channel))[-1]["code"] in ("too_large", "malformed")
        with calling(port, HELLO, ENTER) as channel:
            play_on(channel)
        row = run.result(30)["visitor"]
    assert (row.games, row.forfeits) == (3, 1)


def test_the_handshake_has_a_size_and_a_deadline(tmp_path, monkeypatch):
    monkeypatch.setattr(listener, "ENTER_SECONDS", 0.5)
    long = {"extra": "x" * Limits.hello_bytes}
    with running(tmp_path, visitor=VISITOR) as (port, _run, _):
        for sent, code in [
            ([HELLO | long], "too_large"),
            ([HELLO, ENTER | long], "too_large"),
            ([HELLO], "enter_first"),
        ]:
            with calling(port, *sent) as channel:
                assert list(frames(channel))[-1]["code"] == code


@pytest.mark.parametrize(("most_waiting", "admitted", "code"), [(2, 2, "busy"), (128, 101, "too_many_connections")])
def test_waiting_connections_are_limited_in_all_and_by_address(tmp_path, monkeypatch, most_waiting, admitted, code):
    monkeypatch.setattr(listener, "MAX_WAITING", most_waiting)
    with running(tmp_path, visitor=VISITOR) as (port, _run, _), ExitStack() as waiting:
        for _ in range(admitted):
            assert next(frames(waiting.enter_context(calling(port, HELLO))))["type"] == "welcome"
        with calling(port, HELLO) as channel:
            assert [frame["code"] for frame in frames(channel)] == [code]


@pytest.mark.parametrize("key", ["port", "ssh_port"])
def test_a_port_that_is_taken_is_named(tmp_path, key):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ports = {"port": 0, "ssh_port": 0, key: taken.getsockname()[1]}
        settings = "\n".join(f"{name} = {number}" for name, number in ports.items())
        with pytest.raises(BadInput, match=f"set another `{key}`"):
            play(write_file(tmp_path, f"deals = 1\n{settings}", house='bot = "steady"', visitor=VISITOR))
