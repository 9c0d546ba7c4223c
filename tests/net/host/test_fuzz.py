"""Whatever a client sends, it gets a refusal in words, and the host and its tables go on."""

import asyncio
import logging
from contextlib import suppress

import msgpack
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nightmarket.games.records import replay
from nightmarket.net.protocol.client_frames import TYPES
from nightmarket.net.protocol.frames import BadFrame, check_nesting, decode, encode
from tests.net.conftest import Venue

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.floats() | st.text(max_size=9) | st.binary(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=5,
)
LIKELY = {
    "table": st.sampled_from(["1", "2", "2", "2", "3", "ABCDEF", "9" * 30, "²"]),
    "game": st.sampled_from(["merchants", "pawnshop"]),
    "players": st.integers(2, 4),
    "bots": st.lists(st.just("random"), max_size=2),
    "name": st.sampled_from(["ann", "bo", "Mochi", "bystander"]),
    "text": st.text(),
    "ask": st.integers(0, 9),
    "move": st.sampled_from(["pass", "coins", "stop"]),
    "clock": st.just(0.1),
    "private": st.booleans(),
}


@st.composite
def requests(draw):
    kind = draw(st.sampled_from(sorted(TYPES) + ["create", "join", "move"] * 2))
    keys = TYPES[kind].__struct_fields__
    frame = {key: draw(LIKELY[key]) for key in keys if key in LIKELY}
    if keys and draw(st.integers(0, 4)) == 0:
        frame[draw(st.sampled_from(keys))] = draw(VALUES)
    return {"type": kind, **frame}


@settings(max_examples=500)
@given(st.binary() | st.tuples(requests().map(msgpack.packb), st.integers(0, 60), st.binary(max_size=2)))
def test_the_decoder_gives_a_frame_or_a_refusal(data):
    if isinstance(data, tuple):
        body, at, patch = data
        data = body[:at] + patch + body[at + 1 :]
    with suppress(BadFrame):
        frame = decode(data)
        check_nesting(frame, 16)
        assert decode(encode(frame)[4:])["type"] == frame["type"]


@settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(st.lists(st.tuples(st.integers(0, 1), requests() | st.just("reconnect")), min_size=10, max_size=40))
def test_no_run_of_requests_breaks_the_host(caplog, script):
    async def run():
        venue = await Venue().open(frames_per_second=1000)
        try:
            bystander = await venue.player("bystander")
            await bystander.create(bots=["random", "random"], variants=["ko"])
            clients = [await venue.player(name, updates=True, max_tables=2) for name in ("ann", "bo")]
            await clients[0].create(game="pawnshop")
            for who, frame in script:
                if frame == "reconnect":
                    clients[who] = await venue.again(clients[who], updates=True, max_tables=2)
                else:
                    clients[who].send_body(msgpack.packb(frame))
                    await clients[who].catch_up()
            assert replay((await bystander.play_out())["record"]).state.is_over()
        finally:
            for client in venue.clients:
                client.close()
            await venue.host.close()

    asyncio.run(run())
    assert [record for record in caplog.records if record.levelno >= logging.ERROR] == []
