"""Inviting a person to a table, as a client does that knows only `invite`, `invited` and `join`."""

import pytest


async def people(venue, *names, **keys):
    return [await venue.player(name, kind="human", **keys) for name in names]


def kinds(frames):
    return [frame["type"] for frame in frames]


async def test_an_invitation_to_a_private_table_admits_only_the_one_invited(venue):
    ann, bo, cy = await people(venue, "ann", "bo", "cy")
    table = await ann.create(private=True, bots=["random"])
    ann.send("invite", table=table, name=" BO ")
    assert await bo.expect("invited") == {"type": "invited", "table": table, "name": "ann", "game": "merchants"}
    assert (await cy.refused("join", table=table))["code"] == "no_table"
    await bo.join(table)
    assert {"ann", "bo"} < set((await ann.expect("start"))["names"])


async def test_a_declined_invitation_is_told_and_no_longer_admits(venue):
    ann, bo = await people(venue, "ann", "bo", updates=True)
    table = await ann.create(private=True)
    ann.send("invite", table=table, name="bo")
    await ann.table_where(lambda frame: frame.get("invited") == ["bo"])
    bo.send("decline_invitation", table=table)
    assert await ann.expect("not_coming") == {"type": "not_coming", "table": table, "name": "bo", "reason": "declined"}
    await ann.table_where(lambda frame: "invited" not in frame)
    assert (await bo.refused("join", table=table))["code"] == "no_table"


async def test_a_muted_inviter_sees_just_what_an_ignored_one_does(venue, monkeypatch):
    ann, bo, cy = await people(venue, "ann", "bo", "cy", updates=True)
    bo.send("mute", name="ann")
    await bo.expect("muted")
    table = await ann.create(private=True)
    for name in ("bo", "cy"):
        ann.send("invite", table=table, name=name)
    await ann.table_where(lambda frame: frame.get("invited") == ["bo", "cy"])
    assert (await bo.refused("join", table=table))["code"] == "no_table"
    monkeypatch.setattr("nightmarket.net.host.company.invitations.INVITATION_SECONDS", 0)
    venue.host.company.keep_up()
    told = [await ann.expect("not_coming") for _ in range(2)]
    assert [(frame["name"], frame["reason"]) for frame in told] == [("bo", "unanswered"), ("cy", "unanswered")]
    assert kinds(await cy.catch_up()) == ["invited", "uninvited"]
    await bo.catch_up()
    assert kinds(bo.seen) == ["welcome", "muted", "error", "pong"]


async def test_the_rate_limit_outlasts_a_connection_and_a_repeat_is_not_passed_on(venue):
    await venue.open(invitations_per_minute=3)
    ann, bo = await people(venue, "ann", "bo")
    table = await ann.create()
    for _ in range(3):
        ann.send("invite", table=table, name="bo")
    await ann.catch_up()
    again = await venue.again(ann, kind="human")
    assert (await again.refused("invite", table=table, name="bo"))["code"] == "rate_limited"
    assert kinds(await bo.catch_up()) == ["invited"]


@pytest.mark.parametrize(
    ("name", "code"), [("nobody", "no_player"), ("ann", "no_player"), ("robot", "no_player"), ("bo", "cannot_invite")]
)
async def test_who_cannot_be_invited(venue, name, code):
    ann, bo, cy = await people(venue, "ann", "bo", "cy")
    await venue.player("robot")
    table = await ann.create()
    await bo.join(table)
    assert (await ann.refused("invite", table=table, name=name))["code"] == code
    assert (await cy.refused("invite", table=table, name="ann"))["code"] == "not_seated"


async def test_accepting_keeps_a_game_against_bots_and_never_walks_out_on_people(venue):
    ann, bo, cy = await people(venue, "ann", "bo", "cy")
    own = await bo.create(bots=["random", "random"])
    view = (await bo.expect("ask"))["view"]
    table, other = await ann.create(bots=["random"]), await cy.create()
    ann.send("invite", table=table, name="bo")
    cy.send("invite", table=other, name="bo")
    await bo.expect("invited"), await bo.expect("invited")
    bo.send("join", table=table)
    assert await bo.expect("left", "joined") == {"type": "left", "table": own, "reason": "put_aside"}
    await bo.expect("start")
    assert (await bo.refused("join", table=other))["reason"] == "seated_with_others"
    bo.send("leave", table=table)
    await bo.expect("left")
    await bo.join(own)
    assert (await bo.expect("ask"))["view"]["hand"] == view["hand"]


async def test_each_is_told_when_the_other_goes(venue):
    ann, bo, cy = await people(venue, "ann", "bo", "cy", updates=True)
    table = await ann.create()
    for name in ("bo", "cy"):
        ann.send("invite", table=table, name=name)
    await bo.expect("invited")
    bo.close()
    assert (await ann.expect("not_coming"))["reason"] == "gone"
    ann.send("leave", table=table)
    await ann.expect("left")
    venue.host.company.keep_up()
    assert (await cy.expect("uninvited"))["table"] == table


async def test_an_invitation_after_a_mute_is_lifted_is_told(venue):
    ann, bo = await people(venue, "ann", "bo")
    table = await ann.create(private=True)
    for is_muted in (True, False):
        bo.send("mute", name="ann", on=is_muted)
        await bo.catch_up()
        ann.send("invite", table=table, name="bo")
        await ann.catch_up()
        assert ("invited" in kinds(await bo.catch_up())) != is_muted
