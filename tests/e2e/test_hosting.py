"""Matches that are found, cut off, killed and taken up again, in real terminals."""

import re
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from secrets import token_hex

import asyncssh

from nightmarket.games.records import replay
from nightmarket.tui.preferences.default_names import NICKNAMES
from nightmarket.tui.preferences.player_file import remember
from tests.e2e.programs import (
    NIGHTMARKET,
    WAIT,
    Terminal,
    all_ended,
    family_of,
    play_to_the_end,
    play_until,
    saved_record,
    stored_answers,
)

HARBOUR = Path(__file__).parents[1] / "packs/harbour.toml"
CTRL_Q, UP, DOWN = "\x11", "\x1b[A", "\x1b[B"


def moves_made(answers):
    return [f"{seat} {move}" for seat, move in answers if move != "pass"]


def goes_on_from(record, answers):
    made = moves_made(answers)
    return made and moves_made(move.split(" ", 1) for move in record["moves"])[: len(made)] == made


def point_at(terminal, title):
    """Other hosts may be announcing on loopback too."""
    terminal.wait_for(rf"{title}.*1 free seat")
    while title not in (pointed := terminal.wait_for("▸ (.*)")[1]):
        terminal.type(DOWN)
        terminal.wait_for(f"▸ (?!{re.escape(pointed)})")


def test_two_interfaces_find_each_other_and_finish_a_match_that_was_stopped(terminal, tmp_path):
    name = token_hex(4)
    remember(tmp_path / "data", name=name)
    remember(tmp_path / "friend", name="friend")
    host = terminal(NIGHTMARKET)
    friend = terminal([*NIGHTMARKET, "--data", tmp_path / "friend"])
    host.wait_for("Host a match")
    host.type("h")
    host.wait_for("Open the table")
    host.type(" 2\r")
    host.wait_for("nightmarket join 127.0.0.1")
    friend.wait_for("Join a match")
    friend.type("j")
    point_at(friend, f"{name}'s match")
    friend.type("\r")
    database = tmp_path / "data/match/host.db"
    play_until(lambda: len(stored_answers(database)) > 5, host, friend)

    family = family_of(host.process)
    host.type(CTRL_Q)
    host.wait_for("Stop hosting")
    host.type("y")
    assert host.wait_for_exit() == 0
    assert family
    assert all_ended(family)
    before = stored_answers(database)
    host = terminal(NIGHTMARKET)
    host.wait_for("Resume your match: The Time Pawnshop")
    host.type("h")
    host.wait_for("friend")
    play_to_the_end(host, friend)

    record = saved_record(tmp_path / "friend")
    assert record | {"seat": 1 - record["seat"]} == saved_record(tmp_path / "data")
    assert sorted(record["names"]) == sorted([name, "friend"])
    assert goes_on_from(record, before)
    family = family_of(host.process)
    host.process.kill()
    assert all_ended(family)


def test_a_visitor_a_player_and_a_bot_outlive_a_dropped_connection_and_a_killed_host(
    terminal, host_process, started, tmp_path
):
    key = tmp_path / "key"
    key.touch(0o600)
    asyncssh.generate_private_key("ssh-ed25519").write_private_key(key)
    host = host_process("--no-announce", "--pack", HARBOUR)
    ssh = host.ssh_command("-i", key, login="vera")
    visitor = terminal(ssh)
    friend = terminal([*NIGHTMARKET, "join", host.address, "--name", "finn"])
    command = [*NIGHTMARKET, "bot", "run", "steady", "--connect", host.address, "--name", "robo"]
    bot = started.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    started.callback(bot.kill)
    visitor.wait_for("Play now")
    visitor.type("n")
    visitor.wait_for("Open the table")
    visitor.type(" 3\r")
    visitor.wait_for("free seat")
    friend.wait_for("1 open")
    friend.type("j")
    database = tmp_path / "data/host.db"
    play_until(lambda: len(stored_answers(database)) > 5, visitor, friend)

    visitor.process.kill()
    visitor = terminal(ssh)
    visitor.wait_for("robo")
    reached = len(stored_answers(database))
    play_until(lambda: len(stored_answers(database)) > reached + 5, visitor, friend)

    host.close()
    visitor.wait_for_exit()
    before = stored_answers(database)
    host = host_process("--no-announce", "--port", host.port, "--ssh-port", host.ssh_port)
    assert "Saved tables that go on: 1" in host.printed
    visitor = terminal(ssh)
    play_to_the_end(visitor, friend)

    record = saved_record(tmp_path / "data")
    assert sorted(record["names"]) == ["finn", "robo", "vera"]
    assert goes_on_from(record, before)
    assert f"place {record['places'][record['names'].index('robo')]} of 3" in bot.communicate(timeout=WAIT)[0]


def test_a_solo_game_resumes_after_a_kill(terminal, tmp_path):
    player = terminal([*NIGHTMARKET, "play", "pawnshop", "--players", 2])
    database = tmp_path / "data/solo.db"
    player.wait_for("Your turn|Space Skip")
    play_until(lambda: len(moves_made(stored_answers(database))) > 5, player)
    player.process.kill()
    player.wait_for_exit()
    before = stored_answers(database)

    player = terminal(NIGHTMARKET)
    player.wait_for("Resume your game: The Time Pawnshop")
    player.type("\r")
    play_to_the_end(player)
    player.type(CTRL_Q)
    assert player.wait_for_exit() == 0
    assert player.is_restored()
    record = saved_record(tmp_path / "data")
    assert replay(record).state.is_over()
    assert goes_on_from(record, before)
    assert stored_answers(database) == []


def test_a_code_leads_to_its_private_table_and_sigterm_tells_everyone(terminal, host_process, started):
    host = host_process("--no-announce")
    address = f"ssh://play@127.0.0.1:{host.ssh_port}"
    fingerprint = re.search(r"SHA256:\S+", host.printed)[0]
    wary = terminal(
        [*NIGHTMARKET, "join", address, "--host-key", "SHA256:other"], HOME="/nonexistent", SSH_AUTH_SOCK=""
    )
    creator = terminal(
        [*NIGHTMARKET, "join", address, "--host-key", fingerprint, "--name", "cora"],
        HOME="/nonexistent",
        SSH_AUTH_SOCK="",
    )
    assert wary.wait_for_exit() == 2
    assert fingerprint.encode() in wary.output
    creator.wait_for("Play now")
    creator.type("n")
    creator.wait_for("Open the table")
    creator.type(f"{UP} \r")
    code = creator.wait_for(r"play@127.0.0.1 ([A-Z2-9]{6})")[1]
    visitor = terminal([*host.ssh_command("-t"), code])
    visitor.wait_for("Waiting for 2 more")
    creator.wait_for("|".join(NICKNAMES))
    reader = terminal(host.ssh_command("-o", "SetEnv=LANG=zh_TW.UTF-8"))
    reader.wait_for("訪|聊")

    family = family_of(host.process)
    host.process.send_signal(signal.SIGTERM)
    with ThreadPoolExecutor() as pool:  # an `ssh` whose terminal is not read would miss the host's last second
        list(pool.map(Terminal.wait_for_exit, [visitor, reader]))
    assert host.process.wait(WAIT) == 0
    assert visitor.is_restored()
    assert b"host has stopped" in visitor.output
    assert "主機已停止".encode() in reader.output
    creator.wait_for("Reconnecting")
    assert len(family) >= 2
    assert all_ended(family)
