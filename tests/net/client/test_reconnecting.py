"""Clients that come back by themselves, over TCP and over SSH."""

import asyncio
from functools import partial

import asyncssh
import pytest

from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.network_client import Seating, run_bot
from nightmarket.games.errors import BadInput
from nightmarket.net.client.connect import Address, HostKeyPolicy, connect
from nightmarket.net.client.own_key import choose_own_key
from nightmarket.net.client.reconnecting import ReconnectingConnection
from nightmarket.net.client.token_files import KeptToken
from nightmarket.net.ssh.server import SshServer
from tests.net.clients import WAIT, until
from tests.net.proxy import Proxy


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)


@pytest.mark.parametrize("seed", range(3))
async def test_a_game_outlives_a_stream_that_is_split_delayed_and_cut(venue, tmp_path, seed):
    ann, said = await venue.player("ann"), []
    table = await ann.create(game="pawnshop", players=2)
    async with Proxy(venue.port, seed, cut_every=(200, 600)) as proxy:
        address = Address("127.0.0.1", proxy.port)
        bot = run_bot(load_bot("steady"), address, Seating("mine", table=table), said.append, tmp_path)
        _, result = await asyncio.wait_for(asyncio.gather(bot, ann.play_out()), 60)
    assert proxy.cuts >= 2
    assert said[-1] == f"Game 1: place {result['places'][1 - result['seat']]} of 2."


async def test_both_ends_notice_a_half_open_connection(venue):
    await venue.open(silence_seconds=1.5)
    async with Proxy(venue.port) as proxy, asyncio.timeout(WAIT):
        line = ReconnectingConnection(
            partial(connect, Address("127.0.0.1", proxy.port)), "ann", "human", None, WAIT, heartbeat=True
        )
        welcome = await line.open()
        proxy.silence()
        await until(lambda: not venue.host.players.present)
        assert (await line.receive())["type"] == "reconnecting"
        assert (await line.receive())["token"] == welcome["token"]
        await venue.player("", token=welcome["token"])
        assert await line.receive() is None
        assert "somewhere else" in line.ending


def test_a_token_is_kept_for_its_host_and_held_by_one_client_at_a_time(tmp_path):
    first = KeptToken(tmp_path, "here:1", "Ann")
    first.keep("secret", over_ssh=False)
    assert KeptToken(tmp_path, "here:1", "Ann").is_empty
    first.close()
    assert KeptToken(tmp_path, "there:1", "Ann").is_empty
    assert KeptToken(tmp_path, "here:1", "ann").to_offer(over_ssh=False) == "secret"
    assert {path.stat().st_mode & 0o077 for path in tmp_path.glob("tokens/*.json")} == {0}


async def test_frames_go_over_ssh_to_a_host_whose_key_is_checked(venue, tmp_path):
    front, said = SshServer(venue.host, tmp_path / "first"), []
    address = Address.parse(f"SSH://play@127.0.0.1:{await front.listen('127.0.0.1', 0)}")
    ann = await venue.player("ann")
    table = await ann.create(bots=["random"])
    bot = run_bot(load_bot("steady"), address, Seating("mine", table=table), said.append, tmp_path)
    await asyncio.wait_for(asyncio.gather(bot, ann.play_out()), 60)
    assert front.key.get_fingerprint() in said[0]
    assert said[-1].startswith("Game 1: place")
    with pytest.raises(BadInput, match="--host-key has SHA256:other"):
        await connect(address, HostKeyPolicy(tmp_path / "none", said.append, "SHA256:other"))
    await front.close()

    impostor = SshServer(venue.host, tmp_path / "second")
    await impostor.listen("127.0.0.1", address.port)
    with pytest.raises(BadInput, match="Someone may be listening in"):
        await connect(address, HostKeyPolicy(tmp_path / "known_hosts", said.append))
    (
        await connect(address, HostKeyPolicy(tmp_path / "known_hosts", said.append, impostor.key.get_fingerprint()))
    ).close()
    await impostor.close()


async def test_a_person_over_ssh_is_known_by_their_key(venue, tmp_path):
    (tmp_path / ".ssh").mkdir()
    asyncssh.generate_private_key("ssh-ed25519").write_private_key(tmp_path / ".ssh/id_ed25519")
    front = SshServer(venue.host, tmp_path)
    address = Address("127.0.0.1", await front.listen("127.0.0.1", 0), "play")
    own_key = await choose_own_key(address, print, None)
    for name in ("ann", "another name"):
        line = ReconnectingConnection(
            partial(connect, address, HostKeyPolicy(tmp_path / "known", print, None, own_key)), name, "human"
        )
        assert (await line.open())["name"] == "ann"
        await line.hang_up()
    await front.close()
