"""A guest who loses the connection regains the seat with its code."""

import asyncio
import socket

import pytest

from nightmarket.net.admission.control import Peer
from nightmarket.net.protocol.connection import Connection
from tests.net.clients import Client, until
from tests.net.host.test_suspended import change, history, restart


@pytest.fixture
async def venue(venue, path):
    return await venue.open(path=path)


async def guest(venue, name):
    ours, theirs = socket.socketpair()
    venue.host.serve(await Connection.over(ours), Peer("127.0.0.1", guest=True))
    venue.clients.append(Client(*await asyncio.open_connection(sock=theirs)))
    return await venue.clients[-1].hello(name, kind="human", any_name=True, updates=True)


async def playing(venue):
    ann = await guest(venue, "ann")
    await ann.create(game="pawnshop", players=2, bots=["random"])
    return ann, ann.seen[-1]["seat_code"], await ann.expect("ask")


async def test_the_code_gives_the_seat_and_its_name_across_a_restart_and_the_guest_is_deleted_in_the_end(venue, path):
    _, code, ask = await playing(venue)
    await restart(venue, path)
    back = await guest(venue, "ann")
    assert (back.welcome["name"], back.welcome["tables"]) == ("ann 2", [])
    back.send("join", table=f" {code.lower()} ")
    assert (await back.expect("welcome"))["name"] == "ann"
    assert (await back.expect("ask"))["view"] == ask["view"]
    await back.play_out(ask)
    assert [game["ending"] for game in (await history(back))["games"]] == ["finished"]
    assert (await back.refused("join", table=code))["code"] == "no_table"
    back.close()
    await until(lambda: change(path, "SELECT * FROM players") == [])


async def test_the_code_replaces_a_connection_that_seems_alive_and_gives_none_of_its_history(venue):
    ann = await guest(venue, "ann")
    ann.send("leave", table=await ann.create(game="pawnshop", players=2, bots=["random"]))
    await ann.create(game="pawnshop", players=2, bots=["random"])
    code = ann.seen[-1]["seat_code"]
    back = await guest(venue, "bo")
    await back.join(code)
    assert (await ann.expect("error"))["code"] == "replaced"
    assert (await history(back))["unfinished"] == []


async def test_guesses_are_limited_and_only_a_guest_has_a_code_or_can_use_one(venue):
    _, code, ask = await playing(venue)
    known = await venue.player("cy", updates=True)
    assert (await known.refused("join", table=code))["code"] == "not_guest"
    known.send("watch", table=ask["table"])
    await known.create()
    assert code[:4] not in str([frame for frame in known.seen if frame["type"] != "error"])
    assert not any("seat_code" in frame for frame in known.seen)
    other = await guest(venue, "bo")
    assert (await other.refused("create", game="pawnshop", players=2, days=1))["code"] == "guest"
    for _ in range(10):
        assert (await other.refused("join", table="AAAA-AAA夜"))["code"] == "no_table"
    assert (await other.refused("join", table=code))["code"] == "rate_limited"
