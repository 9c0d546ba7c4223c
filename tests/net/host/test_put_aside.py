"""A game against bots can be kept for later."""


async def test_a_game_put_aside_frees_its_player_and_goes_on_where_it_was(venue):
    ann = await venue.player("ann", kind="human")
    table = await ann.create(game="pawnshop", players=2, bots=["random"])
    ask = await ann.expect("ask")
    ann.send("put_aside", table=table)
    assert (await ann.expect("left"))["reason"] == "put_aside"
    other = await ann.create()
    assert list(venue.host.table_manager.tables) == [other]
    assert (await ann.refused("join", table=table))["code"] == "too_many_tables"
    assert (await (await venue.player("bo")).refused("join", table=table))["code"] == "no_table"
    ann.send("leave", table=other)
    await ann.join(table)
    assert (await ann.expect("ask"))["view"] == ask["view"]


async def test_a_game_with_other_people_cannot_be_put_aside(venue):
    first, *_ = await venue.three_seated()
    assert (await first.refused("put_aside", table=first.start["table"]))["code"] == "cannot_put_aside"
