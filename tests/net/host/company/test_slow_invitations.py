"""An invitation to a slow table waits for its answer, and slow games leave room for a live one."""

import asyncio

import pytest

from tests.net.host.company.test_invitations import kinds, people
from tests.net.host.test_slow_tables import SLOW
from tests.net.host.test_suspended import all_go, restart


@pytest.fixture
async def venue(venue, path):
    return await venue.open(path=path)


async def back(venue, client, **keys):
    return await venue.again(client, kind="human", **keys)


async def invited_while_away(venue):
    ann, bo = await people(venue, "ann", "bo")
    await all_go(venue, bo)
    table = await ann.create(**SLOW, private=True)
    ann.send("invite", table=table, name="bo")
    await ann.catch_up()
    await all_go(venue, ann)
    return ann, bo, table


async def test_it_outlives_both_visits_and_the_host_and_admits_nobody_else(venue, path):
    ann, bo, table = await invited_while_away(venue)
    await restart(venue, path)
    assert (await (await venue.player("cy")).refused("join", table=table))["code"] == "no_table"
    ann = await back(venue, ann, updates=True)
    assert (await ann.expect("table"))["invited"] == ["bo"]
    await all_go(venue, ann)
    for _ in range(2):
        bo = await back(venue, bo)
        assert await bo.expect("invited") == {
            "type": "invited",
            "table": table,
            "name": "ann",
            "game": "pawnshop",
            "days": 3,
        }
    await bo.join(table)
    assert sorted((await bo.expect("start"))["names"]) == ["ann", "bo"]
    assert "invited" not in kinds(await (await back(venue, bo)).catch_up())


@pytest.mark.parametrize("ending", ["declined", "muted", "given up", "filled"])
async def test_one_that_has_ended_is_not_told_again_and_does_not_admit(venue, ending):
    ann, bo, table = await invited_while_away(venue)
    ann, bo = await back(venue, ann), await back(venue, bo, updates=True)
    await bo.expect("invited")
    if ending == "declined":
        bo.send("decline_invitation", table=table)
        assert (await ann.expect("not_coming"))["name"] == "bo"
    else:
        if ending == "muted":
            bo.send("mute", name="ann")
        else:
            ann.send("leave" if ending == "given up" else "begin", table=table)
        assert (await bo.expect("uninvited"))["table"] == table
    bo = await back(venue, bo)
    assert "invited" not in kinds(await bo.catch_up())
    assert (await bo.refused("join", table=table))["code"] == "no_table"


async def test_a_private_rematch_reaches_a_player_who_was_away(venue, path):
    ann, bo = await people(venue, "ann", "bo")
    table = await ann.create(**SLOW, private=True)
    await bo.join(ann.seen[-1]["code"])
    await asyncio.gather(ann.play_out(), bo.play_out())
    await all_go(venue, bo)
    ann.send("rematch", table=table)
    await ann.expect("joined")
    await ann.catch_up()
    await restart(venue, path)
    bo = await back(venue, bo)
    await bo.join((await bo.expect("invited"))["table"])
    assert (await bo.expect("start"))["days"] == 3


async def test_accepting_a_live_game_puts_aside_a_game_against_bots_and_never_a_slow_one(venue):
    ann, bo = await people(venue, "ann", "bo")
    await bo.create(**SLOW)
    against_bots = await bo.create(bots=["random", "random"])
    ann.send("invite", table=await ann.create(game="pawnshop", players=2), name="bo")
    await bo.join((await bo.expect("invited"))["table"])
    assert [frame["table"] for frame in bo.seen if frame["type"] == "left"] == [against_bots]


async def test_a_player_with_a_slow_game_is_offered_a_rematch(venue):
    ann, bo = await people(venue, "ann", "bo", updates=True)
    await bo.create(**SLOW)
    await bo.join(table := await ann.create(game="pawnshop", players=2))
    await asyncio.gather(ann.play_out(), bo.play_out())
    ann.send("rematch", table=table)
    assert (await bo.expect("rematch"))["table"] == table
