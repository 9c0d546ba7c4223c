"""What the lobby remembers: its chat, who was here, and how games ended."""

import time

from nightmarket.net.host.storage.lobby_history import CHAT_KEPT
from tests.net.clients import until


async def recent_for(client):
    await client.catch_up()
    client.send("lobby")
    return await client.expect("recent")


async def test_chat_outlives_a_restart_with_its_times_its_bound_and_its_mutes(venue, tmp_path):
    await venue.open(path=tmp_path / "host.db", chat_per_second=1000, frames_per_second=1000)
    ann, bo, cy = [await venue.player(name) for name in ("ann", "bo", "cy")]
    began = time.time()
    for number in range(CHAT_KEPT + 5):
        ann.send("chat", text=f"line {number}")
    await ann.catch_up()
    bo.send("chat", text="noise")
    bo.send("rename", name="another")
    await bo.catch_up()
    cy.send("mute", name="another")
    await cy.catch_up()
    ended = time.time()
    await venue.host.close()

    await venue.open(path=tmp_path / "host.db")
    cy = await venue.again(cy)
    cy.send("lobby")
    chat = (await cy.expect("lobby"))["chat"]
    assert [line["text"] for line in chat] == [f"line {number}" for number in range(6, CHAT_KEPT + 5)]
    assert all(began <= line["at"] <= ended for line in chat)
    assert venue.host.store.rows("SELECT count(*) FROM lobby_chat") == [(CHAT_KEPT,)]


async def test_results_and_visits_outlive_a_restart_but_for_private_tables_and_the_muted(venue, tmp_path):
    await venue.open(path=tmp_path / "host.db")
    ann, bo = [await venue.player(name, kind="human", company=True) for name in ("ann", "bo")]
    assert await recent_for(bo) == {"type": "recent", "people": [], "results": []}
    for private in (False, True):
        await ann.create(game="pawnshop", players=2, bots=["random"], private=private)
        result = await ann.play_out()
    public = next(frame for frame in ann.seen if frame["type"] == "result")
    assert public["table"] != result["table"]
    left_at = time.time()
    ann.close()
    await until(lambda: len(venue.host.players.present) == 1)
    while not (live := await bo.expect("recent"))["people"]:
        pass
    await venue.host.close()

    await venue.open(path=tmp_path / "host.db")
    bo = await venue.again(bo, kind="human", company=True)
    assert await recent_for(bo) == live
    assert [(person["name"], person["at"] >= left_at) for person in live["people"]] == [("ann", True)]
    assert [(each["names"], each["places"]) for each in live["results"]] == [
        (["ann"], [public["places"][public["seat"]]])
    ]
    bo.send("mute", name="ann")
    assert await recent_for(bo) == {"type": "recent", "people": [], "results": []}


async def test_a_player_whose_seat_a_bot_played_has_no_result_and_counts_as_last(venue):
    await venue.open(grace_seconds=0.01)
    ann, bo = [await venue.player(name, kind="human", company=True) for name in ("ann", "bo")]
    await bo.join(await ann.create(game="pawnshop", players=2, bot="steady"))
    bo.close()
    assert (await ann.play_out())["rating"]["rivals_last"] == 1
    assert [each["names"] for each in (await recent_for(ann))["results"]] == [["ann"]]
