"""Someone wants company, and others arrive, accept, decline, go or say nothing."""

import pytest


async def person(venue, name):
    return await venue.player(name, kind="human", updates=True, company=True)


async def offers_to(client):
    return [frame for frame in await client.catch_up() if frame["type"] == "offer"]


@pytest.fixture
async def ann(venue):
    ann = await person(venue, "ann")
    ann.send("want_company", game="pawnshop", players=2, bot="random")
    assert (await ann.expect("company_wanted"))["on"]
    return ann


async def answer(client, accept=True):
    client.send("answer_offer", id=(await client.expect("offer"))["id"], accept=accept)
    await client.catch_up()


async def test_an_arrival_meets_one_who_plays_bots_and_that_game_is_kept(venue, ann):
    own = await ann.create(bots=["random", "random"])
    await ann.expect("ask")
    bo = await person(venue, "bo")
    await answer(bo)
    await answer(ann)
    start = await bo.expect("start")
    assert (start["game"], sorted(start["names"])) == ("pawnshop", ["ann", "bo"])
    await ann.catch_up()
    assert {"type": "company_wanted", "on": False} in ann.seen
    assert {"type": "left", "table": own, "reason": "put_aside"} in ann.seen
    ann.send("leave", table=start["table"])
    await ann.join(own)


async def test_only_people_who_would_expect_an_offer_and_are_free_get_one(venue, ann):
    ann.send("want_company", on=False)
    bare, robot = await venue.player("bare", kind="human"), await venue.player("robot", company=True)
    muter, muted, private, one, two, free = [await person(venue, name) for name in ("mu", "md", "pr", "on", "tw", "fr")]
    muter.send("mute", name="ann")
    ann.send("mute", name="md")
    await private.create(private=True)
    await two.join(await one.create())
    ann.send("want_company")
    assert (await free.expect("offer"))["names"] == ["ann", "fr"]
    for client in (bare, robot, muter, muted, private, one, two):
        assert await offers_to(client) == []
    assert (await robot.refused("want_company"))["code"] == "cannot_invite"
    assert (await ann.refused("want_company", game="chess"))["code"] == "bad_table"


async def test_one_who_declines_is_left_in_peace_until_they_ask(venue, ann):
    bo = await person(venue, "bo")
    await answer(bo, accept=False)
    ended = await ann.expect("offer_ended")
    assert (ended["reason"], ended["name"]) == ("declined", "bo")
    ann.send("want_company")
    assert await offers_to(ann) == []
    bo.send("want_company")
    assert (await bo.expect("offer"))["names"] == ["ann", "bo"]


async def test_the_seeker_goes_on_looking_when_the_other_leaves(venue, ann):
    (await person(venue, "bo")).close()
    assert (await ann.expect("offer_ended"))["reason"] == "gone"
    await person(venue, "cy")
    assert (await ann.expect("offer"))["names"] == ["ann", "cy"]


async def test_a_seeker_who_keeps_somebody_waiting_stops_looking(venue, ann, monkeypatch):
    bo = await person(venue, "bo")
    await answer(bo)
    monkeypatch.setattr("nightmarket.net.host.company.offers.ANSWER_SECONDS", 0)
    venue.host.company.keep_up()
    assert (await bo.expect("offer_ended"))["reason"] == "unanswered"
    assert not (await ann.expect("company_wanted"))["on"]


async def test_all_who_have_accepted_get_a_seat_and_a_silent_one_holds_nobody_up(venue, ann):
    silent, bo, cy = [await person(venue, name) for name in ("silent", "bo", "cy")]
    await bo.create()
    for client in (bo, cy, ann):
        client.send("answer_offer", id=1, accept=True)
        await client.catch_up()
    assert sorted((await bo.expect("start"))["names"]) == ["ann", "bo", "cy"]
    assert (await silent.expect("offer_ended"))["reason"] == "missed"
    assert len(venue.host.table_manager.tables) == 1


async def test_an_offer_follows_a_new_name(venue, ann):
    bo = await person(venue, "bo")
    bo.send("rename", name="cy")
    for client in (bo, ann):
        assert (await offers_to(client))[-1]["names"] == ["ann", "cy"]
