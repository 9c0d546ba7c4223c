"""The frames that are sent, their types and the manual all agree."""

import asyncio
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import get_args, get_type_hints, is_typeddict

import msgspec
import pytest

from nightmarket.net.protocol.host_frames import HostFrame
from tests.net.scripted_league import ScriptedLeague
from tests.tournaments.entrants.test_remote import ENTER, HELLO, VISITOR, calling, frames, running

TYPES = {get_args(get_type_hints(kind)["type"])[0]: kind for kind in get_args(HostFrame)}
RUNNER_ONLY = {"entered", "ping", "done"}


def check_conforming(sent):
    """Returns their types. Converting drops a key that the type lacks, so the comparison finds it."""
    for frame in sent:
        assert msgspec.convert(frame, TYPES[frame["type"]]) == frame
    return {frame["type"] for frame in sent}


async def test_every_frame_of_a_host_has_its_type(venue, tmp_path, monkeypatch):
    monkeypatch.setattr("nightmarket.net.host.tables.outbox.RETRY_SECONDS", 0.02)
    await venue.open(path=tmp_path / "host.db", league=ScriptedLeague())
    venue.host.about = {"join": "nightmarket join here", "ssh": None}
    ann, bo, cy = [await venue.player(name, kind="human", updates=True) for name in ("ann", "bo", "cy")]

    given_up = await ann.create(bots=["random", "random"], clock=0.1, private=True)
    await ann.expect("cancel")
    bo.send("request_seat", table=ann.seen[1]["code"])
    await ann.expect("seat_requested")
    ann.send("leave", table=given_up)
    await ann.expect("left")

    table = await ann.create(game="pawnshop", players=2)
    cy.send("chat", text="hi")
    cy.send("lobby")
    cy.send("mute", name="bo")
    cy.send("watch", table=table)
    await cy.expect("watching")
    with closing(sqlite3.connect(tmp_path / "host.db")) as lock:
        lock.execute("BEGIN IMMEDIATE")
        bo.send("join", table=table)
        assert (await ann.expect("error"))["code"] == (await cy.expect("error"))["code"] == "paused"
        await bo.expect("error")
    await cy.expect("start")
    ann.send("nudge", table=table, name="bo")
    await asyncio.gather(ann.play_out(), bo.play_out(), cy.expect("result"))

    ann.send("rematch", table=table)
    await bo.expect("rematch")
    ann.send("add_bot", table=(await ann.expect("joined"))["table"], bot="random")
    await bo.expect("rematch_began")
    di, ed = [await venue.player(name, kind="human", updates=True, company=True) for name in ("di", "ed")]
    di.send("lobby")
    di.send("want_company")
    ed.send("answer_offer", id=(await ed.expect("offer"))["id"], accept=False)
    di.send("invite", table=await di.create(), name="ed")
    ed.send("decline_invitation", table=(await ed.expect("invited"))["table"])
    await asyncio.gather(di.expect("not_coming"), ed.expect("uninvited"))
    ann.send("league")
    ann.send("league_record", id=(await ann.expect("league"))["games"][0]["id"])
    await ann.expect("league_record")
    ann.send("history")
    ann.send("scoreboard")
    ann.send("daily")
    ann.send("profile")
    ann.send("waiting_games")
    ed.send("hinted", table=await ed.create(game="pawnshop", players=2, bots=["random"]))
    await ed.expect("hinted")
    ann.send("leaderboard", game="merchants")
    ann.send("record", table=given_up)
    await ann.catch_up()
    await (await venue.again(bo, tables=[table])).expect("result")
    sent = [frame for client in venue.clients for frame in client.seen]
    assert check_conforming(sent) == TYPES.keys() - RUNNER_ONLY - {"part"}  # see test_long_games.py


def test_every_frame_of_a_runner_has_its_type(tmp_path):
    opening, sent = [HELLO | {"pongs": True}, ENTER | {"confirm": True}, {"type": "ping"}], []
    with running(tmp_path, 500, visitor=VISITOR) as (port, _run, _), calling(port, *opening) as channel:
        for frame in frames(channel):
            sent.append(frame)
            if frame["type"] == "ping":
                channel.send(frame | {"type": "pong"})
            elif frame["type"] == "ask" and any(earlier["type"] == "cancel" for earlier in sent):
                channel.send(frame | {"type": "move", "move": "nonsense"})
    assert check_conforming(sent) == RUNNER_ONLY | {"welcome", "pong", "start", "ask", "cancel", "error", "result"}


def keys_of(kind):
    """With those of the maps inside it, unless they are frames themselves."""
    if not is_typeddict(kind):
        return {key for inner in get_args(kind) if inner not in TYPES.values() for key in keys_of(inner)}
    hints = get_type_hints(kind)
    return hints.keys() - {"type"} | {key for hint in hints.values() for key in keys_of(hint)}


@pytest.mark.parametrize("name", TYPES)
def test_the_manual_lists_each_frame_with_all_its_keys(name):
    page = (Path(__file__).parents[3] / "docs/bots/protocol.md").read_text(encoding="utf-8")
    rows = re.findall(rf"^\|(?: (?:host|runner) \|)? `{name}` \|(.*)", page, re.MULTILINE)
    assert rows
    assert keys_of(TYPES[name]) - set(re.findall(r"`(\w+)`", " ".join(rows))) == set()
