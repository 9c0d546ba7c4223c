"""A friend who has wandered off: nudging them, adding a clock, and lending their seat."""

import pytest

from nightmarket.net.host.tables import absences
from tests.net.host.test_latecomers import PERSON


async def three_people(venue):
    """In seat order, so the first is to move, and then the creator."""
    people = await venue.three_seated(**PERSON)
    return people, next(person for person in people if person.welcome["name"] == "ann")


def seat_of(client, frame):
    return frame["seated"][client.start["seat"]]


async def test_a_nudge_reaches_the_table_once_in_a_while_unless_muted(venue):
    (first, second, third), _creator = await three_people(venue)
    table, name = first.start["table"], first.welcome["name"]
    third.send("mute", name=second.welcome["name"])
    await third.expect("muted")
    second.send("nudge", table=table, name=name)
    assert await first.expect("nudged") == {
        "type": "nudged",
        "table": table,
        "name": name,
        "by": second.welcome["name"],
    }
    assert "nudged" not in [frame["type"] for frame in await third.catch_up()]
    assert (await third.refused("nudge", table=table, name=name))["code"] == "rate_limited"
    assert (await third.refused("nudge", table=table, name="nobody"))["code"] == "no_player"


async def test_a_slow_person_is_marked_until_they_move(venue, monkeypatch):
    monkeypatch.setattr(absences, "SLOW_SECONDS", 0.01)
    (first, second, _third), _creator = await three_people(venue)
    ask = await first.expect("ask")
    marked = await second.table_where(lambda frame: seat_of(first, frame).get("slow"))
    assert sum("slow" in seat for seat in marked["seated"]) == 1
    monkeypatch.setattr(absences, "SLOW_SECONDS", 60)
    first.answer(ask, ask["legal"][0])
    await second.table_where(lambda frame: "slow" not in seat_of(first, frame))


async def test_a_creator_who_ignores_a_nudge_can_have_their_seat_lent(venue, monkeypatch):
    monkeypatch.setattr(absences, "IDLE_SECONDS", 0.01)
    people, ann = await three_people(venue)
    table, other = ann.start["table"], next(person for person in people if person is not ann)
    assert (await other.refused("lend_seat", table=table, name="ann"))["code"] == "not_creator"
    other.send("nudge", table=table, name="ann")
    await other.table_where(lambda frame: frame["in_charge"] == other.welcome["name"])
    other.send("lend_seat", table=table, name="ann")
    await ann.table_where(lambda frame: seat_of(ann, frame).get("lent") and seat_of(ann, frame)["stand_in"])
    ann.send("back", table=table)
    back = await ann.table_where(lambda frame: not seat_of(ann, frame)["stand_in"])
    assert back["in_charge"] == "ann" and "lent" not in seat_of(ann, back)


async def test_a_lent_seat_and_a_new_clock_outlive_a_restart(venue, tmp_path):
    await venue.open(path=tmp_path / "host.db")
    people, ann = await three_people(venue)
    table, gone = ann.start["table"], next(person for person in people if person is not ann)
    ann.send("lend_seat", table=table, name=gone.welcome["name"])
    ann.send("set_clock", table=table, clock=600)
    await ann.table_where(lambda frame: frame["clock"] == 600)
    await venue.host.close()
    await venue.open(path=tmp_path / "host.db")
    ann = await venue.again(ann, **PERSON)
    frame = await ann.expect("table")
    assert frame["clock"] == 600 and seat_of(gone, frame)["lent"] and seat_of(gone, frame)["stand_in"]
    [awaited] = [seat["grace_ms"] for seat in frame["seated"] if "grace_ms" in seat]
    assert 0 < awaited <= 60_000
    await venue.again(gone)
    await ann.table_where(lambda frame: not seat_of(gone, frame)["stand_in"])


async def test_a_new_clock_runs_on_the_open_decision(venue):
    (first, _second, _third), ann = await three_people(venue)
    ask = await first.expect("ask")
    ann.send("set_clock", table=ask["table"], clock=0.1)
    assert (await first.expect("cancel"))["ask"] == ask["ask"]


@pytest.mark.parametrize("request_type", ["lend_seat", "set_clock"])
async def test_a_seat_is_not_lent_from_a_program_and_a_clock_has_limits(venue, request_type):
    ann = next(client for client in await venue.three_seated() if client.welcome["name"] == "ann")
    error = await ann.refused(request_type, table=ann.start["table"], name="bo", clock=0)
    assert error["code"] == {"lend_seat": "cannot_lend", "set_clock": "bad_message"}[request_type]
