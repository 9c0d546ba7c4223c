"""People who come to a game under way: a bot's seat, the next game, and being heard."""

import asyncio

import pytest

from nightmarket.games.records import replay
from nightmarket.net.host import chat_relay
from nightmarket.net.host.tables import description

PERSON = {"kind": "human", "updates": True}


async def under_way(venue, *names, bots=2, **options):
    """The table, and its people with the creator first."""
    people = [await venue.player(name, **PERSON) for name in names]
    table = await people[0].create(players=len(names) + bots, bots=["random"] * bots, **options)
    for other in people[1:]:
        await other.join(table)
    for person in people:
        person.start = await person.expect("start")
    return table, *people


async def let_in(table, creator, latecomer):
    latecomer.send("request_seat", table=table)
    request = await creator.expect("seat_requested")
    assert request == {"type": "seat_requested", "table": table, "name": latecomer.welcome["name"]}
    creator.send("give_seat", table=table, name=request["name"])
    await latecomer.expect("joined")
    return await latecomer.expect("start")


def last_ask(client):
    return next((frame for frame in reversed(client.seen) if frame["type"] == "ask"), None)


async def finish(*clients):
    return await asyncio.gather(*(client.play_out(last_ask(client)) for client in clients))


async def lines_heard(client):
    return [(frame["table"], frame["text"]) for frame in await client.catch_up() if frame["type"] == "chat"]


async def test_a_latecomer_takes_a_bots_seat_from_the_lobby_and_the_record_says_so(venue, path):
    await venue.open(path=path)
    table, ann = await under_way(venue, "ann")
    while len(venue.host.table_manager.tables[table].game_runner.match.moves) < 15:
        ask = await ann.expect("ask")
        ann.answer(ask, ask["legal"][0])
    late = await venue.player("late")
    start = await let_in(table, ann, late)
    seat = start["seat"]
    bots_name = ann.start["names"][seat]
    assert start["names"][seat] == "late" and seat != ann.start["seat"]
    await venue.host.close()
    await venue.open(path=path)
    ann, late = await venue.again(ann), await venue.again(late)
    record = (await finish(ann, late))[1]["record"]
    [takeover] = record["taken_over"]
    assert (takeover["seat"], takeover["from"], record["names"][seat]) == (seat, bots_name, "late")
    own = [number for number, move in enumerate(record["moves"], 1) if move.startswith(f"{seat} ")]
    before = [number for number in own if number <= takeover["after"]]
    # The bot may also have answered in a window that was still open.
    assert before and record["stood_in"] in (before, own[: len(before) + 1])
    assert replay(record).state.places() == record["places"]
    late.send("history")
    assert [(game["seat"], game["left"]) for game in (await late.expect("history"))["games"]] == [(seat, False)]


async def test_nobody_gets_a_second_seat_by_leaving_renaming_or_a_restart(venue, path):
    await venue.open(path=path)
    table, ann, bo = await under_way(venue, "ann", "bo", bots=1)
    assert (await bo.refused("request_seat", table=table))["code"] == "already_seated"
    bo.send("leave", table=table)
    assert (await bo.refused("request_seat", table=table))["code"] == "held_a_seat"
    cy, di = await venue.player("cy"), await venue.player("di")
    assert (await let_in(table, ann, cy))["seat"] != bo.start["seat"]
    assert (await let_in(table, ann, di))["seat"] == bo.start["seat"]
    cy.send("leave", table=table)
    bo.send("rename", name="somebody new")
    await asyncio.gather(cy.expect("left"), bo.expect("welcome"))
    await venue.host.close()
    await venue.open(path=path)
    ann, bo, cy, di = [await venue.again(client) for client in (ann, bo, cy, di)]
    for client in (bo, cy, await venue.player("Bo")):
        assert (await client.refused("request_seat", table=table))["code"] == "held_a_seat"
    assert (await ann.refused("give_seat", table=table, name="cy"))["code"] == "no_player"
    await finish(ann, di)
    bo.send("history")
    assert [game["left"] for game in (await bo.expect("history"))["games"]] == [True]


async def test_only_the_creator_decides_and_a_refusal_holds_for_a_while(venue):
    table, ann, bo = await under_way(venue, "ann", "bo", bots=1)
    cy, di, ed = [await venue.player(name) for name in ("cy", "di", "ed")]
    for client in (cy, di, ed):
        client.send("request_seat", table=table)
        await client.catch_up()
    await bo.table_where(lambda frame: frame.get("asking") == ["cy", "di", "ed"])
    assert (await bo.refused("give_seat", table=table, name="cy"))["code"] == "not_creator"
    ann.send("decline_seat", table=table, name="cy")
    assert (await cy.expect("seat_declined"))["reason"] == "declined"
    assert (await cy.refused("request_seat", table=table))["code"] == "rate_limited"
    ann.send("give_seat", table=table, name="di")
    assert (await ed.expect("seat_declined"))["reason"] == "taken"
    assert (await ed.refused("request_seat", table=table))["code"] == "table_full"


@pytest.mark.parametrize("has_left", [False, True])
async def test_a_request_passes_to_another_player_when_the_creator_has_gone(venue, has_left):
    table, ann, bo = await under_way(venue, "ann", "bo")
    late = await venue.player("late", **PERSON)
    late.send("watch", table=table)
    late.send("request_seat", table=table)
    await ann.expect("seat_requested")
    ann.send("leave", table=table) if has_left else ann.close()
    assert (await bo.expect("seat_requested"))["name"] == "late"
    bo.send("give_seat", table=table, name="late")
    assert (await late.expect("joined", "left"))["type"] == "joined"
    assert (await late.expect("table"))["spectators"] == 0


async def test_a_request_lapses_when_its_maker_goes_or_sits_elsewhere(venue):
    table, ann = await under_way(venue, "ann")
    cy, di = await venue.player("cy"), await venue.player("di")
    for client in (cy, di):
        client.send("request_seat", table=table)
    await ann.table_where(lambda frame: len(frame.get("asking", [])) == 2)
    cy.close()
    other = await di.create()
    await ann.table_where(lambda frame: "asking" not in frame)
    assert (await ann.refused("give_seat", table=table, name="di"))["code"] == "no_player"
    assert (await (await venue.player("ed")).refused("request_seat", table=other))["code"] == "not_started"


async def test_a_private_table_is_asked_by_its_code_alone(venue):
    table, ann = await under_way(venue, "ann", private=True)
    late = await venue.player("late")
    assert (await late.refused("request_seat", table=table))["code"] == "no_table"
    late.send("request_seat", table=ann.seen[1]["code"])
    assert (await ann.expect("seat_requested"))["table"] == table


async def test_the_list_for_the_next_game_outlives_a_restart(venue, path):
    await venue.open(path=path)
    table, ann = await under_way(venue, "ann")
    late = await venue.player("late", **PERSON)
    late.send("next_game", table=table)
    await ann.table_where(lambda frame: frame.get("next_game") == ["late"])
    await venue.host.close()
    await venue.open(path=path)
    ann, late = await venue.again(ann, **PERSON), await venue.again(late, **PERSON)
    await ann.table_where(lambda frame: frame.get("next_game") == ["late"])
    late.send("next_game", table=table, on=False)
    await ann.table_where(lambda frame: "next_game" not in frame)


async def test_a_small_host_passes_chat_between_the_lobby_and_a_table_and_obeys_mutes(venue):
    table, ann, bo = await under_way(venue, "ann", "bo")
    _private, cy = await under_way(venue, "cy", private=True)
    late, quiet = await venue.player("late", **PERSON), await venue.player("quiet", **PERSON)
    bo.send("mute", name="late")
    await bo.expect("muted")
    late.send("chat", text="room for me?")
    assert await ann.expect("chat") == {
        "type": "chat",
        "table": table,
        "name": "late",
        "text": "room for me?",
        "from_lobby": True,
    }
    assert await lines_heard(bo) == await lines_heard(cy) == []
    ann.send("chat", table=table, text="soon")
    await ann.expect("chat")
    assert await lines_heard(late) == [(None, "room for me?"), (table, "soon")]
    assert await lines_heard(quiet) == []


async def test_on_a_large_host_a_table_hears_only_those_who_wait_at_it(venue, monkeypatch):
    monkeypatch.setattr(chat_relay, "SMALL_HOST_PEOPLE", 2)
    (table, ann), (_other, bo) = await under_way(venue, "ann"), await under_way(venue, "bo")
    late = await venue.player("late", **PERSON)
    late.send("chat", text="anyone?")
    late.send("next_game", table=table)
    late.send("chat", text="me too")
    await late.catch_up()
    assert (await lines_heard(ann), await lines_heard(bo)) == ([(table, "me too")], [])


async def test_a_table_names_its_first_spectators(venue, monkeypatch):
    monkeypatch.setattr(description, "MOST_SPECTATORS_NAMED", 2)
    table, ann = await under_way(venue, "ann")
    for name in ("cy", "di", "ed"):
        spectator = await venue.player(name)
        spectator.send("watch", table=table)
        await spectator.expect("watching")
    assert (await ann.table_where(lambda frame: frame["spectators"] == 3))["spectator_names"] == ["cy", "di"]


@pytest.mark.parametrize("asks_in_time", [True, False])
async def test_a_rematch_grows_for_someone_who_waits_even_if_they_ask_from_the_results(venue, asks_in_time):
    table, ann, bo = await under_way(venue, "ann", "bo", bots=0, game="pawnshop")
    late = await venue.player("late", **PERSON)
    late.send("watch", table=table)
    await late.expect("start")
    if asks_in_time:
        late.send("next_game", table=table)
        await late.catch_up()
    await asyncio.gather(finish(ann, bo), late.expect("result"))
    if not asks_in_time:
        late.send("next_game", table=table)
        assert (await ann.expect("table"))["next_game"] == ["late"]
    for player in (ann, bo):
        player.send("rematch", table=table)
        await player.expect("joined")
    assert sorted((await late.expect("start"))["names"]) == ["ann", "bo", "late"]


async def test_a_spectator_who_asks_after_the_rematch_has_begun_waits_at_it(venue):
    table, ann = await under_way(venue, "ann", bots=1, game="pawnshop")
    late = await venue.player("late", **PERSON)
    late.send("watch", table=table)
    await late.expect("start")
    await asyncio.gather(finish(ann), late.expect("result"))
    ann.send("rematch", table=table)
    rematch = (await ann.expect("start"))["table"]
    late.send("next_game", table=table)
    assert (await ann.table_where(lambda frame: frame.get("next_game") == ["late"]))["table"] == rematch
