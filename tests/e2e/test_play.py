"""Whole games, through the real commands and the stock SSH client."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from nightmarket.games.packs.pack_file import load_pack
from nightmarket.games.records import replay
from nightmarket.tui.preferences.default_names import NICKNAMES
from tests.e2e.programs import NIGHTMARKET, WAIT, all_ended, family_of, nightmarket, play_to_the_end, saved_record

EXAMPLES = Path(__file__).parents[2] / "examples"
PACKS = Path(__file__).parents[1] / "packs"


def test_advanced_pawnshop_is_played_solo(terminal, tmp_path):
    play_to_the_end(terminal([*NIGHTMARKET, "play", "pawnshop", "--players", 2, "--variant", "advanced"]))
    match = replay(saved_record(tmp_path / "data"))
    assert (match.setup.game.name, match.setup.variants, match.state.is_over()) == ("pawnshop", ("advanced",), True)


@pytest.mark.parametrize(("game", "name", "players"), [("merchants", "bakery", 3), ("pawnshop", "harbour", 2)])
def test_a_solo_games_record_embeds_its_pack(terminal, tmp_path, game, name, players):
    path = PACKS / f"{name}.toml"
    play_to_the_end(terminal([*NIGHTMARKET, "play", game, "--players", players, "--pack", path]))
    record = saved_record(tmp_path / "data")
    assert record["pack"] == load_pack(path).content
    assert replay(record).state.is_over()


def test_the_pawnshop_example_prints_its_ranking(tmp_path):
    done = nightmarket("tournament", "run", EXAMPLES / "pawnshop.toml", "--db", tmp_path / "t.db")
    assert done.returncode == 0, done.stderr
    ranked = re.findall(r"^\W*\d\W+(house|dice|any-language)\b", done.stdout, re.MULTILINE)
    assert (ranked[:1], sorted(ranked)) == (["house"], ["any-language", "dice", "house"]), done.stdout


def test_ssh_join_and_the_example_bot_share_a_table(terminal, host_process, started, tmp_path):
    host = host_process("--pack", PACKS / "bakery.toml")  # its games are short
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

    record = saved_record(tmp_path / "data")
    (guest,) = set(record["names"]) - {"[/]小明", "socket-bot"}
    assert guest in NICKNAMES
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


def test_a_killed_host_leaves_no_process_behind(terminal, host_process):
    host = host_process()
    visitor = terminal(host.ssh_command())
    visitor.wait_for("Play now")
    family = family_of(host.process)
    assert len(family) >= 2
    host.process.kill()
    assert all_ended(family)
