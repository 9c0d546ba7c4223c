"""The daily deal, over a bare socket."""

import asyncio
import random
import socket
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest

from nightmarket.ai.workers.hosted_bots import HostedBots
from nightmarket.games.records import replay
from nightmarket.net.admission.control import Peer
from nightmarket.net.host import days
from nightmarket.net.host.daily_deals import _ranked
from nightmarket.net.host.storage.daily_tries import DailyTry
from nightmarket.net.protocol.connection import Connection
from tests.net.clients import Client, until


class Calendar:
    def __init__(self):
        self.now = datetime(2031, 3, 4, 21, 30).timestamp()

    def pass_days(self, count=1):
        self.now += count * 24 * 3600


@pytest.fixture(autouse=True)
def calendar(monkeypatch):
    calendar = Calendar()
    monkeypatch.setattr(days, "time", lambda: calendar.now)
    monkeypatch.setattr("secrets.token_bytes", random.Random(5).randbytes)
    return calendar


class UnevenBots(HostedBots):
    """They answer a window in a different order each time."""

    def seat_repeatable(self, name, start):
        bot, rng = super().seat_repeatable(name, start), random.Random(start["table"] + str(start["seat"]))
        answer = bot.answer

        async def late_answer(ask):
            await asyncio.sleep(rng.choice([0, 0.002]))
            return await answer(ask)

        bot.answer = late_answer
        return bot


async def begin(client, game="merchants"):
    client.send("create", game=game, daily=True)
    return await client.expect("start")


def choice(ask):
    """It follows from the position alone, and ends a batch or a turn soon."""
    rng = random.Random(ask["ask"])
    endings = [move for move in ask["legal"] if move in ("pass", "stop", "end")]
    return rng.choice(endings if endings and rng.random() < 0.7 else ask["legal"])


async def play(client, asks=10**6):
    """The result, or the ask after so many, unanswered."""
    while (frame := await client.expect("ask", "result"))["type"] == "ask" and (asks := asks - 1) >= 0:
        client.answer(frame, choice(frame))
    return frame


async def ask(client, kind, **keys):
    client.send(kind, **keys)
    return await client.expect(kind)


async def same_moves_give_the_same_record(venue, path, calendar, game):
    await venue.open(UnevenBots(), path)
    ann = await venue.player("ann", kind="human", updates=True)
    start = await begin(ann, game)
    await play(ann)
    asks = sum(frame["type"] == "ask" for frame in ann.seen)

    bots_name = start["names"][start["seat"] - 1]
    bo = await venue.player(bots_name)
    other = await begin(bo, game)
    assert other["names"] == [f"{bots_name} #2" if name == "ann" else name for name in start["names"]]
    for _ in range(2):
        await play(bo, asks // 3)
        await venue.host.close()
        await venue.open(UnevenBots(), path)
        bo = await venue.again(bo)
    await play(bo, 1)
    await play(bo := await venue.again(bo))

    calendar.pass_days()
    first = (await ask(await venue.again(ann), "record", table=start["table"]))["record"]
    second = (await ask(bo, "record", table=other["table"]))["record"]
    assert first | {"names": 0, "date": 0} == second | {"names": 0, "date": 0}
    assert "stood_in" not in first
    assert replay(first).state.places() == first["places"]
    rows = (await ask(bo, "leaderboard", game=game))["daily_yesterday"]
    place = first["places"][start["seat"]]
    assert [(row["name"], row["place"], row["rank"], row["bot"]) for row in rows] == [
        ("ann", place, 1, True),
        (bots_name, place, 1, True),
    ]
    scores = [seat.get("score") for seat in replay(first).state.view(0).get("seats", ())]
    assert rows[0]["lead"] == (scores.pop(start["seat"]) - max(scores) if game == "pawnshop" else None)


async def test_the_same_moves_give_the_same_record_across_restarts(venue, tmp_path, calendar):
    """tests/slow/test_daily_deals.py has the other games."""
    await same_moves_give_the_same_record(venue, tmp_path / "host.db", calendar, "pawnshop")


async def test_each_day_host_and_game_has_its_own_deal_and_guests_have_another(venue, calendar):
    async def deal(client, game="merchants"):
        start = await begin(client, game)
        deal = venue.host.table_manager.tables[start["table"]].game_runner.deal
        assert deal[:12] not in repr(client.seen)
        return deal

    async def guest():
        ours, theirs = socket.socketpair()
        venue.host.serve(await Connection.over(ours), Peer("local", guest=True))
        venue.clients.append(Client(*await asyncio.open_connection(sock=theirs)))
        return await venue.clients[-1].hello(f"visitor {len(venue.clients)}", kind="human")

    deals = [await deal(await venue.player("ann")), await deal(await venue.player("bo"), "pawnshop")]
    assert await deal(await venue.player("cy")) == deals[0]
    deals.append(await deal(visitor := await guest()))
    visitor.close()
    [code] = {frame["seat_code"] for frame in visitor.seen if "seat_code" in frame}
    await (visitor := await guest()).join(code)
    await play(visitor)
    assert (await visitor.refused("create", game="merchants", daily=True))["code"] == "already_played"
    told = await ask(visitor, "daily")
    assert (told["ranked"], told["games"][0]["daily"], told["games"][0]["you"]["result"]["rank"]) == (False, [], None)
    calendar.pass_days()
    deals.append(await deal(await venue.player("di")))
    await venue.open()
    deals.append(await deal(await venue.player("di")))
    assert len(set(deals)) == 5


async def test_there_is_one_try_a_day_however_it_ends(venue, tmp_path, calendar):
    await venue.open(path=tmp_path / "host.db")
    ann = await venue.player("ann", max_tables=4)
    with closing(sqlite3.connect(tmp_path / "host.db")) as lock:  # so that only the host's memory knows of the first
        lock.execute("BEGIN IMMEDIATE")
        ann.send("create", game="merchants", daily=True)
        assert (await ann.expect("error"))["code"] == "paused"
        ann = await venue.again(ann, max_tables=4)
        await ann.expect("error")
        assert (await ann.refused("create", game="Merchants", daily=True))["code"] == "already_played"
    ann.send("leave", table=(await ann.expect("start"))["table"])
    await ann.expect("left")
    assert (await ann.refused("create", game="merchants", daily=True))["code"] == "already_played"
    await venue.host.close()
    await venue.open(path=tmp_path / "host.db")
    ann = await venue.again(ann)
    assert (await ann.refused("create", game="merchants", daily=True))["code"] == "already_played"
    [row] = (await ask(ann, "leaderboard", game="merchants"))["daily"]
    assert (row["name"], row["place"], row["rank"], row["left"]) == ("ann", 4, None, True)
    assert (await ask(ann, "daily"))["streak"] == 0
    assert (await ann.refused("create", game="chess", daily=True))["code"] == "bad_table"
    assert "players" in (await ann.refused("create", game="merchants"))["message"]
    calendar.pass_days()
    assert (await begin(ann))["daily"] == "2031-03-05"


async def test_nothing_shows_the_deal_until_the_day_is_over(venue, calendar):
    ann, bo = await venue.player("ann", updates=True), await venue.player("bo", updates=True)
    table = (await begin(ann))["table"]
    for request in ("watch", "join", "request_seat", "next_game"):
        assert (await bo.refused(request, table=table))["code"] == "daily"
    assert (await ann.refused("set_clock", table=table, clock=1))["code"] == "daily"
    assert (await ask(bo, "lobby"))["tables"] == []
    await play(ann := await venue.again(ann))
    given_up = (await begin(bo))["table"]
    bo.send("leave", table=given_up)
    await bo.expect("left")

    ann = await venue.again(ann, tables=[table])
    await ann.expect("result")
    for client, own in ((ann, table), (bo, given_up)):
        await ask(client, "history")
        for spelling in (own, f"0{own}"):
            assert (await client.refused("record", table=spelling))["code"] in ("no_record", "no_table")
    assert not any("chance" in repr(client.seen) for client in venue.clients)
    ann.send("rematch", table=table)
    again = await ann.expect("start")
    assert "daily" not in again
    assert len(venue.host.table_manager.tables[again["table"]].game_runner.deal) == 32  # drawn, and not derived

    calendar.pass_days()
    for client, own in ((ann, table), (bo, given_up)):
        assert (await ask(client, "record", table=own))["record"]["daily"] == "2031-03-04"
    assert (await bo.refused("record", table=table))["code"] == "no_table"


async def test_nobody_plays_for_someone_who_is_away_and_a_late_finish_keeps_only_the_streak(venue, calendar):
    await venue.open(grace_seconds=0.01, abandon_seconds=0.05)
    ann = await venue.player("ann", updates=True)
    await begin(ann)
    waiting = await play(ann, 3)
    assert (await ask(ann, "daily"))["seconds_left"] == 2.5 * 3600
    ann.close()
    await until(lambda: not venue.host.table_manager.tables)
    calendar.pass_days()
    ann = await venue.again(ann)
    record = (await play(ann))["record"]
    assert "stood_in" not in record
    assert waiting["table"] == ann.seen[-1]["table"]
    told = await ask(ann, "daily")
    [row] = told["games"][0]["daily_yesterday"]
    assert (row["late"], row["rank"], told["streak"], told["games"][0]["you"]) == (True, None, 1, None)
    await begin(ann)
    await play(ann)
    assert (await ask(ann, "daily"))["streak"] == 2
    calendar.pass_days(2)
    told = await ask(ann, "daily")
    assert (told["streak"], told["best_streak"]) == (0, 2)


def test_quick_wins_and_long_losses_come_first_and_equal_tries_share_a_rank():
    results = {"left": (None, 0), "late": (1, 3), "soon": (2, 5), "long": (2, 9), "slow": (1, 9), "a": (1, 7)}
    results["b"] = results["a"]
    tries = [
        DailyTry(0, name, False, False, "1", *result, None, name == "late", False) for name, result in results.items()
    ]
    assert [(each.name, rank) for each, rank in _ranked(tries)] == [
        *[("a", 1), ("b", 1), ("slow", 3), ("long", 4), ("soon", 5)],
        *[("late", None), ("left", None)],
    ]


def test_in_a_game_with_a_score_the_lead_breaks_ties():
    results = {"far": (2, 9, -8), "near": (2, 5, -1), "narrow": (1, 4, 1), "wide": (1, 8, 6)}
    tries = [DailyTry(0, name, False, False, "1", *result, False, False) for name, result in results.items()]
    assert [each.name for each, _ in _ranked(tries)] == ["wide", "narrow", "near", "far"]
