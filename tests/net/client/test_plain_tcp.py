"""What a client sends over plain TCP, where to, and when it stops dialling."""

import asyncio
import json
import runpy
import socket
from contextlib import closing
from functools import partial
from hashlib import sha256
from pathlib import Path
from time import monotonic

import pytest

from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.network_client import Seating, run_bot
from nightmarket.games.errors import BadInput
from nightmarket.net.client.connect import Address, HostKeyPolicy, Unreachable, connect
from nightmarket.net.client.reconnecting import ReconnectingConnection
from nightmarket.net.client.token_files import KeptToken
from nightmarket.net.protocol.connection import Connection
from nightmarket.net.ssh.server import SshServer
from tests.e2e.programs import nightmarket
from tests.net.clients import WAIT

PUBLIC = "203.0.113.9"
WELCOME = {"type": "welcome", "name": "ann", "token": "plain"}


class Network:
    """Stands in for look-ups and for `connect`: whatever is dialled, the call goes to a port on loopback."""

    def __init__(self):
        self.answers, self.dialled, self.port = [], [], None

    def look_up(self, host, port, *_, **__):
        """Each look-up gets the next answer, and the last one stays."""
        addresses = (self.answers.pop(0) if self.answers[1:] else self.answers[0]) if self.answers else [host]
        return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", (each, port)) for each in addresses]


@pytest.fixture
def network(monkeypatch):
    network, real_connect = Network(), socket.socket.connect

    def connect_to_loopback(sock, target):
        network.dialled.append(target[0])
        if network.port is None:
            raise ConnectionRefusedError
        real_connect(sock, ("127.0.0.1", network.port))

    monkeypatch.setattr(socket, "getaddrinfo", network.look_up)
    monkeypatch.setattr(socket.socket, "connect", connect_to_loopback)
    return network


@pytest.fixture
async def scripted():
    """Starts a server that answers the `hello` of each caller with the next list of frames, and hangs up."""
    servers = []

    async def start(*scripts):
        hellos, left = [], list(scripts)

        async def answer(reader, writer):
            connection = Connection(reader, writer)
            hellos.append(await connection.receive())
            for frame in left.pop(0) if left[1:] else left[0]:
                connection.send(frame)
            await connection.hang_up()

        servers.append(await asyncio.start_server(answer, "127.0.0.1", 0))
        return Address("127.0.0.1", servers[-1].sockets[0].getsockname()[1]), hellos

    yield start
    for server in servers:
        server.close()


@pytest.mark.parametrize("resolved", [PUBLIC, "100.64.0.1", "2001:db8::1", f"::ffff:{PUBLIC}"])
async def test_an_address_that_is_not_local_is_refused_before_it_is_dialled(network, resolved):
    network.answers = [[resolved]]
    with pytest.raises(BadInput, match=r"Use ssh://play@market\.test:2222"):
        await run_bot(load_bot("random"), Address("market.test", 7420), Seating("ann"), print)
    assert network.dialled == []


async def test_only_the_local_addresses_of_one_look_up_are_dialled(network):
    network.answers = [[PUBLIC, "127.0.0.2", "127.0.0.3"], [PUBLIC]]
    with pytest.raises(Unreachable):
        await connect(Address("market.test", 7420))
    assert network.dialled == ["127.0.0.2", "127.0.0.3"]


async def test_a_name_that_leaves_the_local_network_ends_reconnection(scripted, network):
    network.port, network.answers = (await scripted([WELCOME]))[0].port, [["127.0.0.1"], [PUBLIC]]
    line = ReconnectingConnection(partial(connect, Address("market.test", 7420)), "ann", "bot", None, WAIT)
    await line.open()
    assert [await line.receive(), await line.receive()] == [{"type": "reconnecting", "message": ""}, None]
    assert "ssh://" in line.ending
    assert network.dialled == ["127.0.0.1"]


def test_bot_run_dials_any_address_only_with_the_flag(network):
    from nightmarket.cli.commands import app

    command = ["bot", "run", "random", "--connect", PUBLIC]
    with pytest.raises(BadInput, match="--allow-plain-tcp"):
        app(command)
    with pytest.raises(Unreachable):
        app([*command, "--allow-plain-tcp"])
    assert network.dialled == [PUBLIC]


def test_join_dials_any_address_only_with_the_flag(network, monkeypatch):
    from nightmarket.cli.commands import app

    monkeypatch.setattr("nightmarket.cli.play.need_terminal", lambda: None)
    with pytest.raises(BadInput, match="--allow-plain-tcp"):
        app(["join", PUBLIC])
    with pytest.raises(Unreachable):
        app(["join", PUBLIC, "--allow-plain-tcp"])
    assert network.dialled == [PUBLIC]


def test_the_socket_bot_dials_any_address_only_with_the_flag(network):
    main = runpy.run_path(str(Path(__file__).parents[3] / "examples/socket_bot.py"))["main"]
    with pytest.raises(SystemExit, match=f"ssh://play@{PUBLIC}:2222"):
        main([f"{PUBLIC}:7420"])
    with pytest.raises(SystemExit, match="No connection"):
        main([f"{PUBLIC}:7420", "--allow-plain-tcp"])
    assert network.dialled == [PUBLIC]


@pytest.mark.parametrize("command", [["join"], ["bot", "run", "random", "--tournament=cup", "--key=k", "--connect"]])
async def test_a_host_key_with_a_plain_address_is_refused_before_anything_is_sent(scripted, command):
    address, hellos = await scripted([{"type": "error", "code": "banned"}])
    ended = await asyncio.to_thread(nightmarket, *command, address, "--host-key", "SHA256:abc")
    assert (ended.returncode, hellos) == (2, [])
    assert "--host-key needs an ssh://" in ended.stderr
    with pytest.raises(BadInput, match="--host-key needs"):
        await run_bot(load_bot("random"), address, Seating("ann"), print, fingerprint="SHA256:abc")


@pytest.mark.parametrize("code", ["needs_ssh", "wrong_key"])
async def test_a_lasting_refusal_is_shown_and_ends_reconnection(scripted, code):
    busy, refusal = ({"type": "error", "code": each, "message": f"Said {each}."} for each in ("busy", code))
    address, hellos = await scripted([WELCOME], [busy], [refusal])
    with pytest.raises(BadInput, match=f"Said {code}"):
        await run_bot(load_bot("random"), address, Seating("ann", patience=WAIT), print)
    assert len(hellos) == 3


async def test_a_remote_entrant_outlasts_an_outage_of_ten_minutes(scripted, monkeypatch):
    late = {"type": "error", "code": "enter_first", "message": "Too late."}
    address, _ = await scripted([WELCOME], [WELCOME, late], [WELCOME, {"type": "done"}])
    minutes, said = 0, []

    async def connect_through_outage(*arguments):
        nonlocal minutes
        if said and minutes < 10:
            minutes += 1
            raise Unreachable("the network is down")
        return await connect(*arguments)

    monkeypatch.setattr(asyncio.BaseEventLoop, "time", lambda _: monotonic() + 60 * minutes)
    monkeypatch.setattr("nightmarket.ai.network_client.connect", connect_through_outage)
    monkeypatch.setattr("nightmarket.net.client.reconnecting.LONGEST_RETRY_SECONDS", 0.01)
    await run_bot(load_bot("random"), address, Seating("ann", tournament="cup", key="k"), said.append)
    assert (minutes, said[-1]) == (10, "No more games; played 0.")


async def test_a_token_given_over_ssh_is_neither_sent_over_plain_tcp_nor_replaced_there(
    venue, scripted, tmp_path, monkeypatch
):
    monkeypatch.setenv("HOME", str(tmp_path))
    front = SshServer(venue.host, tmp_path)
    address = Address("127.0.0.1", await front.listen("127.0.0.1", 0), "play")
    plain_address, hellos = await scripted([WELCOME])

    async def visit(*way):
        with closing(
            ReconnectingConnection(partial(connect, *way), "ann", "human", KeptToken(tmp_path, "lan:1", "ann"))
        ) as line:
            return (await line.open())["token"]

    # As the previous release wrote it, with a token that it was given over plain TCP.
    token = (await venue.player("ann")).welcome["token"]
    (tmp_path / "tokens").mkdir()
    path = tmp_path / "tokens" / (sha256(b"lan:1\nann").hexdigest()[:20] + "-1.json")
    path.write_text(json.dumps({"version": 1, "host": "lan:1", "name": "ann", "token": token}))
    over_ssh = (address, HostKeyPolicy(tmp_path / "known_hosts", print))
    assert await visit(*over_ssh) == token
    await visit(plain_address)
    await visit(plain_address)
    assert [hello["token"] for hello in hellos] == [None, "plain"]
    assert await visit(*over_ssh) == token
    await front.close()


async def test_a_token_file_that_cannot_be_understood_is_not_overwritten(venue, tmp_path):
    async def visit():
        dial, kept = partial(connect, Address("127.0.0.1", venue.port)), KeptToken(tmp_path, "here", "ann")
        with closing(ReconnectingConnection(dial, "ann", "human", kept, any_name=True)) as line:
            return (await line.open())["token"]

    await visit()
    (path,) = tmp_path.glob("tokens/*.json")
    path.write_bytes(damaged := path.read_bytes()[:-1])
    assert await visit() == await visit()
    assert path.read_bytes() == damaged
