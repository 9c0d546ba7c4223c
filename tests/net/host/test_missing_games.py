"""A host keeps the tables of a game that is not installed, and they go on when it is back."""

from contextlib import contextmanager

import pytest

from nightmarket.games.catalogue import installed_plugins, package_of
from tests.net.clients import until
from tests.net.host.test_suspended import all_go, change, history, let_days_pass, restart


@pytest.fixture
async def venue(liars_dice, venue, path):
    return await venue.open(path=path, abandon_seconds=0.01)


@pytest.fixture(params=["uninstalled", "other rules"])
def missing(request, liars_dice, monkeypatch):
    @contextmanager
    def without_the_game():
        with monkeypatch.context() as patch:
            if request.param == "uninstalled":
                patch.delitem(installed_plugins(), liars_dice)
            else:
                patch.setattr(installed_plugins()[liars_dice].game, "version", 2)
            yield

    return without_the_game


async def begin(venue, name):
    player = await venue.player(name)
    player.table = await player.create(game="liars-dice", players=2, bots=["random"])
    player.ask = await player.expect("ask")
    return player


def stored(path):
    return [change(path, f"SELECT * FROM {table}") for table in ("tables", "answers", "seats")]


async def test_its_tables_are_untouched_and_go_on_when_it_is_back(venue, path, missing, caplog):
    suspended = await begin(venue, "ann")
    await all_go(venue, suspended)
    playing, waiting = await begin(venue, "bo"), await venue.player("cy")
    waiting.table = await waiting.create(game="liars-dice", players=2)
    await venue.host.close()
    before = stored(path)
    with missing():
        await venue.open(path=path)
        for player in (suspended, playing):
            back = await venue.again(player, tables=[player.table], updates=True)
            assert (await back.expect("left"))["reason"] == "suspended"
            assert (await history(back))["unfinished"] == []
        await venue.host.close()
    assert stored(path) == before
    [said] = caplog.messages
    assert said.startswith("3 saved table(s)") and "install" in said and package_of("liars-dice") in said
    await venue.open(path=path)
    assert (await venue.again(waiting)).welcome["tables"] == [waiting.table]
    for player in (suspended, playing):
        back = await venue.again(player)
        assert (await back.expect("ask"))["view"] == player.ask["view"]
        assert (await back.play_out(player.ask))["table"] == player.table


async def test_its_tables_do_not_expire(venue, path, missing):
    ann = await begin(venue, "ann")
    await all_go(venue, ann)
    with missing():
        await restart(venue, path)
        let_days_pass(path, 31)
        await restart(venue, path)
        assert (await history(await venue.again(ann)))["unfinished"] == []
    await restart(venue, path)
    assert (await (await venue.again(ann)).expect("ask"))["view"] == ann.ask["view"]


async def test_its_past_games_stay_in_the_history(venue, path, missing):
    ann = await begin(venue, "ann")
    await ann.play_out(ann.ask)
    given_up = await ann.create(game="liars-dice", players=2, bots=["random"])
    ann.send("leave", table=given_up)
    await ann.expect("left")
    with missing():
        await restart(venue, path)
        back = await venue.again(ann, tables=[ann.table])
        assert (await back.expect("left"))["reason"] == "closed"
        past = await history(back)
        assert [game["table"] for game in past["games"] + past["unfinished"]] == [ann.table, given_up]
        back.send("record", table=ann.table)
        assert (await back.expect("record"))["record"]["game"] == "liars-dice"
        refusal = await back.refused("record", table=given_up)
        assert refusal["code"] == "no_record" and "install" in refusal["message"]


async def test_a_person_who_sat_down_elsewhere_meanwhile_gets_one_table_at_a_time(venue, path, missing):
    ann = await venue.player("ann", kind="human")
    first = await ann.create(game="liars-dice", players=2, bots=["random"])
    with missing():
        await restart(venue, path)
        second = await (await venue.again(ann, kind="human")).create(bots=["random", "random"])
    await restart(venue, path)
    back = await venue.again(ann, kind="human")
    assert back.welcome["tables"] == [first]
    await back.play_out()
    await until(lambda: not venue.host.table_manager.tables)
    assert (await venue.again(ann, kind="human")).welcome["tables"] == [second]
