"""Whatever ends a game, the history says so."""

import pytest

from nightmarket.games.catalogue import installed_plugins
from tests.net.host.test_suspended import change, fail_a_move, history, left_game, let_days_pass, restart


@pytest.fixture
async def venue(venue, path):
    return await venue.open(path=path, abandon_seconds=0.01)


async def endings(client):
    past = await history(client)
    return [(kind, game["ending"]) for kind in ("games", "unfinished", "undecided") for game in past[kind]]


async def one_removed_and_one_left(venue):
    ann, bo, cy = sorted(await venue.three_seated({"bot": "random"}), key=lambda client: client.welcome["name"])
    table = ann.start["table"]
    ann.send("remove", table=table, name="bo")
    cy.send("leave", table=table)
    for client, ending in ((bo, "removed"), (cy, "left")):
        await client.expect("left")
        assert await endings(client) == [("undecided", ending)]
    return ann, bo, cy


async def test_a_game_that_is_finished(venue):
    ann, bo, cy = await one_removed_and_one_left(venue)
    await ann.play_out()
    for client, ending in ((ann, "finished"), (bo, "removed"), (cy, "left")):
        assert await endings(client) == [("games", ending)]


async def test_a_game_that_all_leave_even_with_no_endings_noted_as_in_earlier_releases(venue, path):
    ann, bo, cy = await one_removed_and_one_left(venue)
    ann.send("leave", table=ann.start["table"])
    await ann.expect("left")
    change(path, "DELETE FROM endings")
    for client, ending in ((ann, "all_left"), (bo, "removed"), (cy, "all_left")):
        assert await endings(client) == [("unfinished", ending)]


async def test_a_game_that_nobody_comes_back_to(venue, path):
    first, _ = await left_game(venue)
    let_days_pass(path, 31)
    await restart(venue, path)
    assert await endings(await venue.again(first)) == [("unfinished", "abandoned")]


async def test_a_fault(venue, path, monkeypatch):
    first, *_ = await venue.three_seated()
    await fail_a_move(first, await first.expect("ask"), monkeypatch)
    let_days_pass(path, 31)
    await restart(venue, path)
    assert await endings(await venue.again(first)) == [("unfinished", "fault")]


async def test_rules_that_are_no_longer_installed(liars_dice, venue, path, monkeypatch):
    ann = await venue.player("ann")
    await ann.create(game="liars-dice", players=2, bots=["random"])
    monkeypatch.delitem(installed_plugins(), liars_dice)
    await restart(venue, path)
    assert await endings(await venue.again(ann)) == [("undecided", "no_rules")]


async def test_games_are_listed_by_when_they_ended_with_what_they_did_to_the_rating(venue):
    ann, table = await venue.player("ann"), {"game": "pawnshop", "players": 2, "bots": ["steady"]}
    kept = await ann.create(**table)
    ann.send("put_aside", table=kept)
    await ann.expect("left")
    await ann.create(**table)
    results = [await ann.play_out()]
    await ann.join(kept)
    results.insert(0, await ann.play_out())
    changes = [(each["table"], each["rating"]["after"] - each["rating"]["before"]) for each in results]
    assert [(game["table"], game["rating_change"]) for game in (await history(ann))["games"]] == changes
