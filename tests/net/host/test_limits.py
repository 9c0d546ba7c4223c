import asyncio
import os
import re
import socket
from pathlib import Path

import msgpack
import pytest

from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.files.reading import read_toml
from nightmarket.net.admission.control import AdmissionControl, Peer
from nightmarket.net.admission.settings import HostSettings, Limits
from tests.net.clients import until


async def closed_with(client):
    error = await client.expect("error")
    assert await client.receive() is None
    return error["code"]


async def test_the_defaults_admit_a_classroom_behind_one_address(venue):
    pupils = await asyncio.gather(*(venue.player(f"pupil {number}") for number in range(64)))
    assert len({pupil.welcome["token"] for pupil in pupils}) == 64


@pytest.mark.parametrize("limit", ["connections", "connections_per_address"])
async def test_connections_are_limited_until_one_closes(venue, limit):
    await venue.open(**{limit: 2})
    first, _ = await venue.player("ann"), await venue.player("bo")
    assert await closed_with(await venue.stranger()) == "too_many_connections"
    first.close()
    await until(lambda: len(venue.host.players.present) == 1)
    await venue.player("cy")


def test_addresses_are_counted_by_customer():
    assert Peer("2001:db8::1").origin() == Peer("2001:db8::2").origin() != Peer("2001:db8:1::1").origin()
    assert Peer("::ffff:127.0.0.1").origin() == "127.0.0.1"


async def test_time_and_bytes_before_hello(venue):
    slow = await (await venue.open(hello_seconds=0.1)).stranger()
    large = await (await venue.open(hello_bytes=100)).stranger()
    slow.writer.write(b"\0\0")
    large.writer.write((101).to_bytes(4, "big"))
    assert [await closed_with(client) for client in (slow, large)] == ["hello_first", "too_large"]


async def test_frames_are_limited_but_answers_are_not_and_a_flood_is_closed(venue):
    await venue.open(frames_per_second=0.4)
    ann = await venue.player("ann")
    await ann.create(bots=["random", "random"])
    for _ in range(2):
        ann.send("ping")
    assert (await ann.expect("error"))["code"] == "rate_limited"
    assert (await ann.play_out(next((f for f in ann.seen[::-1] if f["type"] == "ask"), None)))["type"] == "result"
    for _ in range(200):
        ann.send("move", table="1", ask=1, move="pass")
    while await ann.receive():
        pass
    assert "closed" in ann.seen[-1]["message"]


async def test_chat_rate_and_lengths(venue):
    await venue.open(chat_per_second=0.2, chat_chars=5, name_chars=8)
    ann = await venue.player("ann")
    assert (await ann.refused("chat", text="123456"))["code"] == "bad_chat"
    assert (await ann.refused("rename", name="123456789"))["code"] == "bad_name"
    ann.send("chat", text="12345")
    await ann.expect("chat")
    assert (await ann.refused("chat", text="again"))["code"] == "rate_limited"


@pytest.mark.parametrize("limit", ["tables", "tables_per_player"])
async def test_tables_are_limited(venue, limit):
    await venue.open(**{limit: 2})
    ann = await venue.player("ann", max_tables=50)
    assert await ann.create() != await ann.create()
    assert (await ann.refused("create", game="merchants", players=3))["code"] == "too_many_tables"


async def test_nesting_and_values_in_a_frame(venue):
    await venue.open(nesting=3)
    ann, bo = await venue.player("ann"), await venue.player("bo")
    ann.send("ping", extra=[{"fine": 1}])
    await ann.expect("pong")
    ann.send("ping", extra=[{"deep": []}])
    bo.send("ping", extra=[0] * 30_000)
    assert [await closed_with(client) for client in (ann, bo)] == ["too_deep", "too_large"]


async def test_a_client_that_stops_reading_is_dropped(venue):
    await venue.open(queued_bytes=10_000, frames_per_second=10**6, chat_per_second=10**6, chat_chars=100_000)
    body = msgpack.packb({"type": "hello", "protocol": 1, "name": "deaf", "kind": "bot"})
    lobby = msgpack.packb({"type": "lobby"})
    with socket.create_connection(("127.0.0.1", venue.port)) as deaf:
        deaf.sendall(b"".join(len(part).to_bytes(4, "big") + part for part in (body, lobby)))
        await until(lambda: venue.host.players.present)
        ann = await venue.player("ann")
        for _ in range(2000):
            ann.send("chat", text="x" * 9000)
            await ann.expect("chat")
            if len(venue.host.players.present) == 1:
                break
    assert [player.name for player in venue.host.players.present.values()] == ["ann"]
    assert len(ann.seen) < 2000


async def test_the_settings_file_is_followed_while_the_host_runs(venue, tmp_path):
    path = tmp_path / "host.toml"
    path.write_bytes(b'\xef\xbb\xbfMOTD = "Hi\\u001b!"\r\n[limits]\r\nnesting = 5\r\ntables = 7\r\n')
    await venue.open(settings=HostSettings.load(path, ["Tables = 9", "silence-seconds=0.3"]))
    assert venue.host.settings.limits == Limits(nesting=5, tables=9, silence_seconds=0.3)
    ann = await venue.player("ann")
    assert ann.welcome["motd"] == "Hi!"
    path.write_text('banned = ["SHA256:abc", " 127.0.0.0/8"]')
    assert await closed_with(ann) == await closed_with(await venue.stranger()) == "banned"
    assert venue.host.settings.banned_keys == {"SHA256:abc"}
    path.write_text("banned = [")
    assert not venue.host.settings.reload()
    assert await closed_with(await venue.stranger()) == "banned"


CHOKING = {
    "dotted key": ("motd" + ".a" * 1500 + " = 1", "line 1: a dotted key"),
    "quoted parts": ("\n[motd" + '."a#"' * 150_000 + "]", "line 2: a dotted key"),
    "hex number": ("version = 0x" + "f" * 900_000, "line 1: a number"),
    "binary number": ("[limits]\ngrace_seconds = 0b" + "1" * 20_000, "line 2: a number"),
    "keys in tables": ("motd = " + "{a.a.a.a.a.a.a.a.a.a = " * 150 + "1" + "}" * 150, "nested too deeply"),
    "open quotes": ('motd = "' + '\\"' * 400_000, "not valid TOML"),
}


@pytest.mark.parametrize("kind", CHOKING)
async def test_a_file_that_would_choke_the_reader_is_named_and_later_bans_work(venue, tmp_path, caplog, kind):
    path, (text, words) = tmp_path / "host.toml", CHOKING[kind]
    await venue.open(settings=HostSettings.load(path, ["silence_seconds=0.06"]))
    ann = await venue.player("ann")
    path.write_text(text)
    await until(lambda: words in caplog.text)
    path.write_text('banned = ["127.0.0.1"]')
    assert await closed_with(ann) == "banned"


def test_dots_and_long_words_in_text_and_comments_are_no_fault(tmp_path):
    dots, path = "a." * 40 + "b" * 600, tmp_path / "any.toml"
    lines = [f'a = "\\"{dots}" # {dots}', f"b = '{dots}'", f'c = """\n""{dots}""""', f"d = '''\n'{dots}'''"]
    path.write_text("\n".join([*lines, f"e = {[0.5] * 40}"]))
    assert list(read_toml(path, 10_000)) == list("abcde")


def test_any_value_can_be_quoted():
    deep = []
    for _ in range(100_000):
        deep = [deep]
    assert quoted(deep) == quoted(16**9000) == "a value too large to show"


def test_a_settings_file_that_cannot_be_read_lifts_no_ban(tmp_path):
    path = tmp_path / "host.toml"
    path.write_text('banned = ["192.0.2.7"]')
    settings = HostSettings.load(path)
    for spoil in (lambda: path.symlink_to(path), lambda: os.mkfifo(path)):
        path.unlink()
        spoil()
        assert not settings.reload()
        assert settings.banned_networks


async def test_a_fault_in_one_periodic_job_stops_no_other(venue, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(AdmissionControl, "forget_old_guesses", lambda _: 1 / 0)
    await venue.open(settings=HostSettings.load(tmp_path / "host.toml", ["silence_seconds=0.06"]))
    ann = await venue.player("ann")
    await until(lambda: "ZeroDivisionError" in caplog.text)
    (tmp_path / "host.toml").write_text('banned = ["127.0.0.1"]')
    assert await closed_with(ann) == "banned"


def test_mistakes_in_the_settings_are_all_named(tmp_path):
    path = tmp_path / "host.toml"
    path.write_text('banned = ["bob"]\n[limits]\nconections = 5\ngrace_seconds = -1')
    with pytest.raises(BadInput, match=r"(?s)did you mean connections\?.*grace_seconds: must.*'bob' is not"):
        HostSettings.load(path)
    with pytest.raises(BadInput, match="tables=NUMBER"):
        HostSettings.load(tmp_path / "none.toml", ["tables"])


def test_the_manual_gives_every_limit_with_its_default_and_a_file_that_loads(tmp_path):
    page = (Path(__file__).parents[3] / "docs/hosting/running-a-host.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (`[a-z_`, ]+`) \| ([\d, ]+) \|", page, re.MULTILINE)
    pairs = (pair for names, values in rows for pair in zip(names.split(", "), values.split(", "), strict=True))
    assert {name.strip("`"): int(value) for name, value in pairs} == vars(Limits())
    (tmp_path / "host.toml").write_text(page.split("```toml")[1].split("```")[0])
    assert len(HostSettings.load(tmp_path / "host.toml").banned_networks) == 2
