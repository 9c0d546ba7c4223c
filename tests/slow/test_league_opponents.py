"""A league's real bots at a real host's tables."""

import asyncio

import pytest

from nightmarket.tournaments.league.submission import submit
from tests.e2e.programs import HostProcess, Terminal, all_ended, family_of
from tests.net.clients import Client
from tests.sandboxing import needs_sandbox
from tests.tournaments.league.leagues import bot_source, make_home

pytestmark = needs_sandbox

# It ends itself, and so gets a stand-in, if it is told a name or can read the file.
WARY = """
import os, re
from nightmarket import Bot

class Mine(Bot):
    def start(self, info):
        assert all(re.fullmatch("Seat [0-9]", name) for name in info["names"]) and "humans" not in info
        assert not os.path.exists({file!r})

    def decide(self, view, legal):
        return self.builtin("steady").decide(view, legal)
"""


def enter(home, name, source):
    """Past the check, which would refuse a bot that fails."""
    (home.league.file.parent / "mine.py").write_text(bot_source())
    version = submit(home, name, "mine.py:Mine", home.league.file.parent).version
    (copy,) = (home.folder / version.bot).rglob("mine.py")
    copy.chmod(0o600)
    copy.write_text(source)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("league")
    home = make_home(folder, "players = 4\nopponents = true", sandbox=False)
    enter(home, "wary", WARY.format(file=str(home.league.file)))
    enter(home, "sleepy", bot_source("time.sleep(60)", "import time"))
    enter(home, "broken", bot_source("return 'nonsense'"))
    return home


@pytest.fixture
def open_host(home, monkeypatch):
    hosts = []
    monkeypatch.setenv("NIGHTMARKET_DATA", str(home.folder.parent.parent))

    def open_host():
        hosts.append(HostProcess("--league", home.league.file, "--no-announce", "--limit", "league_bot_seconds=1"))
        return hosts[-1]

    yield open_host
    for host in hosts:
        host.close()


def seats(client):
    table = [frame for frame in client.seen if frame["type"] == "table"][-1]
    return {seat["name"]: seat.get("stand_in_reason") for seat in table["seated"]}


def referees(host):
    return [each for each in host_family(host) if any("seat_worker" in word for word in each.cmdline())]


def host_family(host):
    return [each for each in family_of(host.process) if each.is_running()]


async def test_a_sound_bot_plays_in_the_sandbox_and_others_get_stand_ins(open_host):
    host = open_host()
    ann = await (await Client.open(host.port)).hello("ann", updates=True)
    await ann.create(game="pawnshop", players=4, bots=["league:wary", "league:sleepy", "league:broken"], bot="steady")
    await ann.play_out()
    assert seats(ann) == {"ann": None, "wary v1": None, "sleepy v1": "late", "broken v1": "failed"}
    assert await asyncio.to_thread(all_ended, referees(host))
    ann.close()


async def test_bots_end_with_a_killed_host_and_play_on_at_the_next(open_host):
    host = open_host()
    bo = await (await Client.open(host.port)).hello("bo")
    await bo.create(game="pawnshop", players=4, bots=["league:wary", "league:steady", "random"])
    while len({event.get("seat") for frame in bo.seen for event in frame.get("events", ())} - {None}) < 4:
        ask = await bo.expect("ask")
        bo.answer(ask, ask["legal"][-1])
    await bo.expect("ask")
    family = host_family(host)
    assert any("bwrap" in each.name() for each in family)
    host.close()
    assert await asyncio.to_thread(all_ended, family)
    bo.close()

    bo = await (await Client.open(open_host().port)).hello("", token=bo.welcome["token"], updates=True)
    assert "stood_in" not in (await bo.play_out())["record"] and seats(bo)["wary v1"] is None
    bo.close()


def test_a_visitor_by_ssh_sees_the_league_and_sits_down_with_its_bots(open_host):
    terminal = Terminal(open_host().ssh_command())
    try:
        terminal.wait_for("League: autumn")
        terminal.type("s")
        terminal.wait_for("wary v1")
        terminal.type("n")
        terminal.wait_for("bot · League")
    finally:
        terminal.close()
