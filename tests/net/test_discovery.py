import asyncio
import json
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, aclosing, suppress
from secrets import token_hex
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from nightmarket.games.errors import BadInput
from nightmarket.net import discovery
from nightmarket.net.discovery import Announcement, announce, find_matches
from nightmarket.net.host_process import HostAddresses, HostProcess
from tests.e2e.programs import NIGHTMARKET
from tests.net.clients import WAIT, Client


async def test_a_match_is_listed_live_on_loopback_and_goes_when_it_stops(tmp_path):
    squatter = None
    with ExitStack() as stack:
        with suppress(OSError):  # another test's host has the port, and may let go of it at any moment
            squatter = stack.enter_context(socket.create_server(("127.0.0.1", 7420)))
        match = await HostProcess.start(tmp_path, "小明\x1b's match", "127.0.0.1")
    try:
        if squatter or match.opened.port != 7420:
            assert match.opened.port != 7420
            assert match.opened.join_line() == f"nightmarket join 127.0.0.1:{match.opened.port}"
        with pytest.raises(BadInput, match="another host is using it"):
            await HostProcess.start(tmp_path, "again", "127.0.0.1")
        async with aclosing(find_matches("127.0.0.1")) as lists, asyncio.timeout(WAIT):

            async def ours(wanted):
                async for found in lists:
                    if wanted(mine := [one for one in found if one.notice.id == match.opened.id]):
                        return mine
                raise AssertionError("the search ended")

            (found,) = await ours(bool)
            assert str(found.address) == f"ssh://play@127.0.0.1:{match.opened.ssh_port}"
            assert (found.fingerprint, found.notice.title) == (match.opened.fingerprint, "小明's match")
            ann = await (await Client.open(match.opened.port)).hello("ann")
            await ann.create(game="pawnshop", players=4, bots=["random"])
            await ours(lambda mine: mine and (mine[0].notice.game, mine[0].notice.free_seats) == ("pawnshop", 2))
            ann.close()
            await match.stop()
            await ours(lambda mine: not mine)
    finally:
        await match.stop()


async def test_a_busy_host_is_announced_ten_times_a_minute_at_most(monkeypatch):
    now, sent_at, zeroconf = 0, [], AsyncMock()

    async def sleep(seconds):
        nonlocal now
        now += seconds

    async def notices():
        while now < 300:
            yield Announcement("id", "title", people=int(now))
            await sleep(1)

    zeroconf.__aenter__.return_value = zeroconf
    for method in (zeroconf.async_register_service, zeroconf.async_update_service):
        method.side_effect = lambda *_, **__: sent_at.append(now)
    monkeypatch.setattr(discovery, "_open", lambda _bind: zeroconf)
    monkeypatch.setattr(discovery, "asyncio", SimpleNamespace(sleep=sleep))
    await announce("127.0.0.1", HostAddresses("id", ["127.0.0.1"], 7420), notices())
    assert 8 <= max(sum(first <= at <= first + 60 for at in sent_at) for first in sent_at) <= 10


LOOK = """
import asyncio, json
from nightmarket.net.client.connect import connect, greet
from nightmarket.net.discovery import find_matches

async def look():
    async for found in find_matches(None):
        if found:
            welcome = await greet(await connect(found[0].address), "ann", "human")
            return print(json.dumps([found[0].address.host, found[0].notice.title, welcome["join"]]))

asyncio.run(asyncio.wait_for(look(), 30))
"""


@pytest.fixture
def two_machines(request):
    """Two network namespaces joined by one cable, and to nothing else."""
    network = getattr(request, "param", "10.77.0")
    names = [f"nm{token_hex(3)}{side}" for side in "ab"]

    def ip(*words):
        subprocess.run(["ip", *words], check=True, capture_output=True, timeout=WAIT)

    with ExitStack() as stack:
        try:
            for name in names:
                ip("netns", "add", name)
                stack.callback(ip, "netns", "delete", name)
            ip("-n", names[0], "link", "add", "lan", "type", "veth", "peer", "name", "lan", "netns", names[1])
        except (OSError, subprocess.CalledProcessError):
            pytest.skip("this machine does not allow network namespaces")
        for number, name in enumerate(names, 1):
            ip("-n", name, "address", "add", f"{network}.{number}/24", "dev", "lan")
            ip("-n", name, "link", "set", "lan", "up")
            ip("-n", name, "link", "set", "lo", "up")
        yield [[shutil.which("ip"), "netns", "exec", name] for name in names]


def test_a_match_is_found_and_reached_from_another_machine(two_machines, monkeypatch):
    monkeypatch.delenv("NIGHTMARKET_BIND")
    here, there = two_machines
    with subprocess.Popen(
        [*here, *NIGHTMARKET, "host", "--no-ssh", "--title", "attic"], stdout=subprocess.PIPE
    ) as host:
        try:
            looked = subprocess.run([*there, sys.executable, "-c", LOOK], capture_output=True, text=True, timeout=60)
        finally:
            host.kill()
    assert json.loads(looked.stdout or "null") == ["10.77.0.1", "attic", "nightmarket join 10.77.0.1"], looked.stderr


HOST_AND_JOIN = """
import asyncio, sys
from pathlib import Path
from nightmarket.net.discovery import find_matches
from nightmarket.tui.screens.menu.hosted_match import HostedMatch
from nightmarket.tui.screens.menu.lan import LocalPlayer

async def host(owner):
    match = HostedMatch(owner)
    print((await match.reach()).welcome["join"], flush=True)
    await asyncio.to_thread(sys.stdin.read)
    await match.close()

async def join(owner):
    async for found in find_matches(None):
        if found:
            return print((await owner.reach_match(found[0])).address)

role, data, bind = sys.argv[1:]
asyncio.run(asyncio.wait_for(globals()[role](LocalPlayer(Path(data), role, bind or None)), 90))
"""


@pytest.mark.parametrize("bind", ["", "192.0.2.1"])
@pytest.mark.parametrize("two_machines", ["192.0.2"], indirect=True)
def test_a_match_on_a_network_of_public_addresses_lets_in_its_host_and_a_friend(two_machines, tmp_path, bind):
    here, there = ([*machine, sys.executable, "-c", HOST_AND_JOIN] for machine in two_machines)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*here, "host", tmp_path / "here", bind], **pipes) as host:
        assert host.stdout.readline() == "nightmarket join ssh://play@192.0.2.1:2222\n"
        friend = subprocess.run([*there, "join", tmp_path / "there", ""], capture_output=True, text=True, timeout=60)
    assert friend.stdout == "ssh://play@192.0.2.1:2222\n", friend.stderr
