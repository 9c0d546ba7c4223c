"""Several hosts that take turns at one address."""

import json
from contextlib import closing
from functools import partial
from hashlib import sha256

import pytest

from nightmarket.net.client.connect import Address, HostKeyPolicy, connect
from nightmarket.net.client.reconnecting import ReconnectingConnection
from nightmarket.net.client.token_files import KeptToken
from nightmarket.net.protocol.tokens import MOST_TOKENS
from nightmarket.net.ssh.server import SshServer


@pytest.fixture
async def hosts(venue, tmp_path, monkeypatch):
    """Makes a host, and gives a function that visits it. Each visit uses the tokens kept for the one address."""
    monkeypatch.setenv("HOME", str(tmp_path))
    fronts = []

    async def make(key_folder=None):
        await venue.open()
        way, offered, talk = (Address("127.0.0.1", venue.port),), [], venue.host.talk
        if key_folder:
            fronts.append(front := SshServer(venue.host, tmp_path / key_folder))
            address = Address("127.0.0.1", await front.listen("127.0.0.1", 0), "play")
            way = address, HostKeyPolicy(None, print, front.key.get_fingerprint())

        async def note(handshake, hello):
            offered.extend([hello["token"], *hello.get("earlier_tokens", ())])
            await talk(handshake, hello)

        async def visit():
            kept = KeptToken(tmp_path, "here:1", "ann")
            with closing(ReconnectingConnection(partial(connect, *way), "ann", "human", kept, any_name=True)) as line:
                return (await line.open())["token"]

        venue.host.talk, visit.offered = note, offered
        return visit

    yield make
    for front in fronts:
        await front.close()


@pytest.mark.parametrize("keys", [(None, None), ("first", "second"), ("same", "same")])
async def test_another_host_at_the_address_does_not_cost_the_first_ones_token(hosts, keys):
    first, second = [await hosts(key) for key in keys]
    tokens = [await first(), await second()]
    assert [await first(), await second(), await first()] == [*tokens, tokens[0]]


async def test_a_token_given_over_ssh_goes_only_to_a_host_with_that_key(hosts):
    first, other_key, plain = await hosts("first"), await hosts("second"), await hosts()
    token = await first()
    for visit in (other_key, plain, other_key, plain):
        await visit()
    assert other_key.offered and token not in other_key.offered + plain.offered


@pytest.mark.parametrize("field", ["token", "ssh_token"])
async def test_a_token_of_the_first_release_outlasts_another_host(hosts, tmp_path, field):
    first, second = [await hosts(key if field == "ssh_token" else None) for key in ("first", "second")]
    token = await first()
    path = tmp_path / "tokens" / (sha256(b"here:1\nann").hexdigest()[:20] + "-1.json")
    path.write_text(json.dumps({"version": 1, "host": "here:1", "name": "ann", "token": "", field: token}))
    assert await second() != token
    assert await first() == token
    if field == "ssh_token":  # now that its host's key is known
        second.offered.clear()
        await second()
        assert token not in second.offered


async def test_no_host_can_leave_tokens_that_spoil_the_hello_to_another(hosts, tmp_path):
    with closing(KeptToken(tmp_path, "here:1", "ann")) as kept:
        for token in (*(f"{number:0256}" for number in range(100)), "x" * 20_000):
            kept.keep(token, over_ssh=False)
    visit = await hosts()
    assert await visit() == await visit()
    assert len(visit.offered) == 2 * MOST_TOKENS
