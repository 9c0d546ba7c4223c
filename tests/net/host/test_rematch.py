"""A rematch that changes the table, and a name that changes in the waiting room."""

import asyncio


async def play_a_game(venue, waits=(), **table):
    ann, bo = await venue.player("ann", updates=True), await venue.player("bo", updates=True)
    table = await ann.create(**{"game": "pawnshop", "players": 2} | table)
    await bo.join(table)
    for latecomer in waits:
        latecomer.send("next_game", table=table)
        await latecomer.catch_up()
    await asyncio.gather(ann.play_out(), bo.play_out())
    return ann, bo, table


async def test_a_rematch_changes_the_seats_and_keeps_the_rest(venue):
    ann, bo, table = await play_a_game(venue, variants=["advanced"], clock=600)
    assert (await ann.refused("rematch", table=table, players=9))["code"] == "bad_table"
    ann.send("rematch", table=table, players=3)
    opened = await ann.table_where(lambda frame: frame["table"] != table)
    assert (opened["players"], opened["variants"], opened["clock"], len(opened["seated"])) == (3, ["advanced"], 600, 1)
    assert (await bo.expect("rematch"))["players"] == 3
    bo.send("rematch", table=table)
    assert (await bo.expect("joined"))["table"] == opened["table"]


async def test_a_rematch_can_be_the_other_game(venue):
    ann, bo, table = await play_a_game(venue, variants=["advanced"], clock=600)
    ann.send("rematch", table=table, game="merchants", clock=None)
    opened = await ann.table_where(lambda frame: frame["table"] != table)
    assert (opened["game"], opened["players"], opened["variants"], opened["clock"]) == ("merchants", 3, [], None)
    assert (await bo.expect("rematch"))["game"] == "merchants"


async def test_those_who_waited_take_a_bots_seat_and_then_a_new_one(venue):
    cy, di = await venue.player("cy"), await venue.player("di")
    ann, bo, table = await play_a_game(venue, [cy, di], players=3, bots=["random"])
    ann.send("rematch", table=table)
    await bo.expect("rematch")
    bo.send("rematch", table=table)
    assert sorted((await di.expect("start"))["names"]) == ["ann", "bo", "cy", "di"]


async def test_a_latecomer_never_takes_a_players_seat_and_waits_on(venue):
    cy = await venue.player("cy")
    ann, bo, table = await play_a_game(venue, [cy])
    ann.send("rematch", table=table, players=2)
    await bo.expect("rematch")
    bo.send("rematch", table=table)
    started = await bo.table_where(lambda frame: frame["started"] and frame["table"] != table)
    assert (sorted(seat["name"] for seat in started["seated"]), started["next_game"]) == (["ann", "bo"], ["cy"])


async def test_a_name_changes_in_the_waiting_room_but_not_in_a_game(venue):
    ann, bo = await venue.player("ann", updates=True), await venue.player("bo", updates=True)
    table = await ann.create(players=4, bots=["random"])
    await bo.join(table)
    bot = (await bo.expect("table"))["seated"][1]["name"]
    assert (await ann.refused("rename", name="B0"))["code"] == "name_taken"
    ann.send("rename", name=bot)
    seen = await bo.table_where(lambda frame: frame["creator"] == bot)
    assert [seat["kind"] for seat in seen["seated"] if seat["name"] == bot] == ["bot"]  # the built-in one gave way
    ann.send("begin", table=table)
    assert bot in (await bo.expect("start"))["names"]
    assert (await ann.refused("rename", name="cy"))["code"] == "already_seated"
    again = await venue.again(ann)
    assert (again.welcome["name"], again.welcome["tables"]) == (bot, [table])


async def test_a_rematch_names_those_it_waits_for_until_they_sit_or_go(venue):
    ann, bo, table = await play_a_game(venue)
    ann.send("rematch", table=table, players=3)
    assert (await ann.table_where(lambda frame: "invited" in frame))["invited"] == ["bo"]
    bo.close()
    assert len((await ann.table_where(lambda frame: "invited" not in frame))["seated"]) == 1
    bo = await venue.again(bo)
    await ann.table_where(lambda frame: "invited" in frame)
    bo.send("rematch", table=table)
    assert "invited" not in await ann.table_where(lambda frame: len(frame["seated"]) == 2)


async def test_a_private_rematch_that_starts_at_once_tells_the_others_its_code(venue):
    ann, bo, table = await play_a_game(venue)
    ann.send("rematch", table=table, bots=["random"], private=True)
    code = (await ann.table_where(lambda frame: frame["table"] != table))["code"]
    await bo.expect("rematch")
    assert await bo.expect("rematch_began") == {"type": "rematch_began", "table": table, "watch": code}
