"""Whole games, through the real commands and the stock SSH client."""

import json
import re
import signal
import subprocess
import sys
from pathlib import Path

from nightmarket.games.records import replay
from tests.e2e.programs import NIGHTMARKET, WAIT, all_ended, play_to_the_end

EXAMPLES = Path(__file__).parents[2] / "examples"


def saved_record(tmp_path):
    (path,) = (tmp_path / "data/records").iterdir()
    return json.loads(path.read_text())


def test_a_game_against_bots_is_played_to_its_end(terminal, tmp_path):
    player = terminal([*NIGHTMARKET, "play", "merchants"])
    play_to_the_end(player)
    player.type("\x11")
    assert player.wait_for_exit() == 0
    assert player.is_restored()
    assert replay(saved_record(tmp_path)).state.is_over()


def test_ssh_join_and_the_example_bot_share_a_table(terminal, host_process, started, tmp_path):
    host = host_process()
    visitor = terminal(host.ssh_command())
    friend = terminal([*NIGHTMARKET, "join", host.address, "--name", "[/]小明"])
    visitor.wait_for("Play now")
    visitor.type("n")
    visitor.wait_for("Open the table")
    visitor.type("3\r")
    table = visitor.wait_for(rf"--connect {host.address} --table (\S+)")[1]
    friend.wait_for("1 open")
    friend.type("j")
    visitor.wait_for(r"\[/\]小明")
    command = [sys.executable, EXAMPLES / "socket_bot.py", host.address, table]
    bot = started.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    started.callback(bot.kill)
    play_to_the_end(visitor, friend)

    record = saved_record(tmp_path)
    assert sorted(record["names"]) == ["Guest 1", "[/]小明", "socket-bot"]
    place = replay(record).state.places()[record["names"].index("socket-bot")]
    assert f"place {place} of 3" in bot.communicate(timeout=WAIT)[0]
    visitor.type("\x11")
    assert visitor.wait_for_exit() == 0
    assert visitor.is_restored()


def test_colours_follow_the_visitors_terminal(terminal, host_process, monkeypatch):
    monkeypatch.setenv("COLORTERM", "truecolor")
    host = host_process()
    for term, depths in [("xterm-256color", {b"5"}), ("xterm", set())]:
        visitor = terminal(host.ssh_command(), TERM=term)
        visitor.wait_for("Play now")
        assert set(re.findall(rb"[\[;]38;([25]);", visitor.output)) == depths


def test_a_stopped_host_gives_visitors_their_terminals_back(terminal, host_process):
    host = host_process()
    visitor = terminal(host.ssh_command())
    visitor.wait_for("Play now")
    host.process.send_signal(signal.SIGTERM)
    assert host.process.wait(WAIT) == 0
    visitor.wait_for_exit()
    assert visitor.is_restored()
    assert b"The host has stopped" in visitor.output


def test_a_killed_host_leaves_no_process_behind(terminal, host_process):
    host = host_process()
    visitor = terminal(host.ssh_command())
    visitor.wait_for("Play now")
    family = host.descendants()
    assert len(family) >= 2
    host.process.kill()
    assert all_ended(family)
