"""Private tables, the creator's powers, spectators, chat, rematches and history."""

import asyncio

from nightmarket.games.event_log import SPECTATOR
from nightmarket.games.records import replay


async def test_a_private_table_is_unlisted_and_opens_only_to_its_code(venue):
    ann, bo = await venue.player("ann"), await venue.player("bo")
    table = await ann.create(private=True)
    code = ann.seen[-1]["code"]
    bo.send("lobby")
    assert (await bo.expect("lobby"))["tables"] == []
    for request in ("join", "watch"):
        assert (await bo.refused(request, table=table))["code"] == "no_table"
    await bo.join(f" {code[:3].lower()}-{code[3:]} ")


async def test_guessing_codes_is_cut_off_across_connections(venue):
    await venue.open(code_guesses_per_minute=3)
    ann = await venue.player("ann")
    await ann.create(private=True)
    guesses = ["AAAAAA", "BBBBBB", "CCCCCC", "DDDDDD", ann.seen[-1]["code"]]
    told = [(await (await venue.player(code)).refused("join", table=code))["code"] for code in guesses]
    assert told == ["no_table"] * 3 + ["rate_limited"] * 2


async def test_the_creator_adds_and_removes_and_starts(venue):
    ann, bo = await venue.player("ann", updates=True), await venue.player("bo")
    table = await ann.create(players=5, bots=["steady"], bot="random")
    await bo.join(table)
    assert (await bo.refused("remove", table=table, name="ann"))["code"] == "not_creator"
    bot = (await ann.table_where(lambda frame: len(frame["seated"]) == 3))["seated"][1]
    ann.send("remove", table=table, name=bot["name"])
    ann.send("remove", table=table, name="bo")
    assert (await bo.expect("left"))["reason"] == "removed"
    assert (await bo.refused("join", table=table))["code"] == "removed"
    ann.send("begin", table=table)
    seated = (await ann.table_where(lambda frame: frame["started"]))["seated"]
    assert sorted(seat["bot"] or "" for seat in seated) == ["", "random", "random", "random", "random"]


async def test_a_spectator_gets_only_what_is_public_and_cannot_move(venue):
    ann, watcher = await venue.player("ann"), await venue.player("watcher")
    table = await ann.create(bots=["steady", "steady"])
    ask = await ann.expect("ask")
    watcher.send("watch", table=table)
    assert (await watcher.expect("start"))["seat"] is None
    assert (await watcher.refused("move", table=table, ask=ask["ask"], move=ask["legal"][0]))["code"] == "not_seated"
    record = (await ann.play_out(ask))["record"]
    assert (await watcher.expect("result"))["record"] == record
    assert [frame["type"] for frame in watcher.seen if "record" in frame] == ["result"]
    public = {}
    match = replay(record, lambda match: public.update({len(match.log.events): match.state.view(SPECTATOR)}))
    updates = [frame for frame in watcher.seen if frame["type"] == "update"]
    assert [event for frame in updates for event in frame["events"]] == match.log.events
    assert all(frame["view"] == public[frame["events"][-1]["n"]] for frame in updates[1:])


async def test_chat_goes_to_its_room_as_plain_text_and_not_to_those_who_muted(venue):
    ann, bo, cy = [await venue.player(name) for name in ("ann", "bo", "cy")]
    for client in (bo, cy):
        client.send("lobby")
    cy.send("mute", name="ANN")
    assert (await cy.expect("muted"))["names"] == ["ann"]
    table = await ann.create()
    await bo.catch_up()
    ann.send("chat", text="psst", table=table)
    ann.send("chat", text="hi\x1b[2J [/]\u202e你好")
    assert await bo.expect("chat") == {"type": "chat", "table": None, "name": "ann", "text": "hi[2J [/]你好"}
    assert "chat" not in [frame["type"] for frame in await cy.catch_up()]
    assert (await bo.refused("chat", text="let me in", table=table))["code"] == "not_seated"
    assert (await venue.again(cy)).welcome["muted"] == ["ann"]


async def test_a_rematch_gathers_the_same_people_and_history_counts_the_games(venue):
    ann, bo = await venue.player("ann"), await venue.player("bo", updates=True)
    table = await ann.create(bots=["random"], variants=["ko"])
    await bo.join(table)
    first, _ = await asyncio.gather(ann.play_out(), bo.play_out())
    ann.send("chat", text="gg", table=table)
    assert (await bo.expect("chat"))["text"] == "gg"
    ann.send("rematch", table=table)
    assert (await bo.expect("rematch"))["name"] == "ann"
    bo.send("rematch", table=table)
    start = await ann.expect("start")
    assert ({"ann", "bo"} < set(start["names"]), start["variants"]) == (True, ["ko"])
    ann.send("leave", table=start["table"])
    await bo.play_out()

    ann.send("history")
    history = await ann.expect("history")
    assert (history["played"], history["wins"]) == (2, first["places"][first["seat"]] == 1)
    assert [game["left"] for game in history["games"]] == [True, False]
    ann.send("record", table=table)
    assert (await ann.expect("record"))["record"] == first["record"]
    assert (await (await venue.player("cy")).refused("record", table=table))["code"] == "no_table"
