"""Bots at a real host."""

import asyncio
import sys
from pathlib import Path
from subprocess import PIPE

import pytest

from nightmarket import Bot
from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.network_client import Seating, run_bot
from nightmarket.ai.workers.hosted_bots import HostedBots
from nightmarket.games.errors import BadInput
from nightmarket.net.client.connect import Address, connect, greet
from nightmarket.net.host import Host
from nightmarket.net.protocol.connection import Connection

pytestmark = pytest.mark.timeout(60)
EXAMPLES = Path(__file__).parents[2] / "examples"
COMMAND = Path(sys.executable).with_name("nightmarket")


@pytest.fixture
async def address():
    host = Host(HostedBots())
    yield Address("127.0.0.1", await host.listen("127.0.0.1", 0))
    await host.close()


async def until(connection, kind):
    while (frame := await connection.receive())["type"] != kind:
        pass
    return frame


async def open_table(address, bots=()):
    owner = await connect(address)
    await greet(owner, "owner", "human")
    owner.send({"type": "create", "game": "merchants", "players": 3, "bots": list(bots)})
    return owner, (await until(owner, "joined"))["table"]


async def play_out(connection):
    while (frame := await connection.receive())["type"] != "result":
        if frame["type"] == "ask":
            connection.send({"type": "move", "table": frame["table"], "ask": frame["ask"], "move": frame["legal"][0]})
    connection.close()
    return frame


async def start(*command):
    return await asyncio.create_subprocess_exec(*map(str, command), stdout=PIPE, stderr=PIPE)


async def test_bot_run_waits_for_a_table_and_plays_beside_the_socket_bot(address):
    mine = await start(COMMAND, "bot", "run", f"{EXAMPLES}/my_bot.py:Trusting", "--connect", address)
    assert b"as Trusting" in await mine.stdout.readline()
    assert b"Waiting" in await mine.stdout.readline()
    owner, table = await open_table(address)
    example = await start(sys.executable, EXAMPLES / "socket_bot.py", address, table)
    names = (await until(owner, "start"))["names"]
    places = (await play_out(owner))["places"]
    for name, process in (("Trusting", mine), ("socket-bot", example)):
        output, errors = await process.communicate()
        assert (process.returncode, errors) == (0, b"")
        assert f"place {places[names.index(name)]} of 3" in output.decode()


async def test_the_socket_bot_opens_a_table_of_its_own(address):
    example = await start(sys.executable, EXAMPLES / "socket_bot.py", address)
    output, _ = await example.communicate()
    assert example.returncode == 0 and b"Finished in place" in output


async def test_a_refusal_is_bad_input(address):
    owner, _ = await open_table(address)
    with pytest.raises(BadInput, match="no table '99'"):
        await run_bot(load_bot("random"), address, Seating("mine", table="99"), print)
    with pytest.raises(BadInput, match=r"says: .*owner"):
        await run_bot(load_bot("random"), address, Seating("owner"), print)
    owner.close()


async def test_an_illegal_move_stops_the_bot_and_frees_the_table(address):
    class Confused(Bot):
        def decide(self, view, legal):
            return "fold"

    owner, table = await open_table(address, ["steady"])
    game = asyncio.create_task(play_out(owner))
    with pytest.raises(BadInput, match="'fold' is not legal now; choose from"):
        await run_bot(lambda game: Confused(), address, Seating("mine", table=table), print)
    assert 1 in (await game)["places"]


@pytest.mark.parametrize("finishes", [True, False])
async def test_an_entrant_stays_until_done_and_says_if_it_is_cut_off(finishes):
    heard, told = [], []

    async def tournament(reader, writer):
        connection = Connection(reader, writer)
        await connection.receive()
        connection.send({"type": "welcome", "name": "visitor"})
        heard.append(await connection.receive())
        connection.send({"type": "error", "code": "illegal_move", "message": "\x1b[2Jno"})
        if finishes:
            connection.send({"type": "done", "tournament": "friday"})
        connection.close()

    async with await asyncio.start_server(tournament, "127.0.0.1", 0) as server:
        address = Address(*server.sockets[0].getsockname())
        visit = run_bot(
            load_bot("random"), address, Seating("visitor", tournament="friday", key="k", patience=0), told.append
        )
        if finishes:
            await visit
        else:
            with pytest.raises(BadInput, match="cut before the tournament ended"):
                await visit
    assert heard == [{"type": "enter", "tournament": "friday", "entrant": "visitor", "confirm": True, "key": "k"}]
    assert "The host says: [2Jno" in told


async def test_a_slip_in_a_search_is_shown_with_its_line(address, capsys):
    class Slipping(Bot):
        def decide(self, view, legal):
            self.sample(view).apply("fold")

    owner, table = await open_table(address, ["steady"])
    playing = asyncio.create_task(play_out(owner))
    with pytest.raises(BadInput, match="'fold' is not legal"):
        await run_bot(lambda game: Slipping(), address, Seating("slipping", table=table), print)
    assert 'self.sample(view).apply("fold")' in capsys.readouterr().err
    await playing
