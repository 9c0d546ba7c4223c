import asyncio
import logging
import shutil
import socket
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from nightmarket.net.admission.control import Peer
from nightmarket.net.protocol.connection import Connection
from tests.net.clients import Client, until


async def over_ssh(venue, name, key, token=None):
    ours, theirs = socket.socketpair()
    venue.host.serve(await Connection.over(ours), Peer("127.0.0.1", key, guest=key is None and token is None))
    venue.clients.append(Client(*await asyncio.open_connection(sock=theirs)))
    return await venue.clients[-1].hello(name, "human", token=token)


async def refused_over_tcp(venue, token):
    return (await (await venue.stranger()).refused("hello", protocol=1, name="x", kind="bot", token=token))["code"]


@pytest.mark.parametrize(
    "twin",
    [
        "ALICE",
        "AIice",
        "Ａｌｉｃｅ",
        "Alíce",
        "Ali\u0301ce",
        "Al\u200bice",
        "Alice\u3164",
        "Al ice",
        "\u0410lice",
        "Alice\ufe0f",
    ],
)
async def test_a_name_and_its_look_alikes_stay_taken_while_its_owner_is_away(venue, twin):
    (await venue.player("Alice")).close()
    await until(lambda: not venue.host.players.present)
    error = await (await venue.stranger()).refused("hello", protocol=1, name=twin, kind="human")
    assert error["code"] == "name_taken"
    assert (await (await venue.player("bo")).refused("rename", name=twin))["code"] == "name_taken"


async def test_a_key_is_a_lasting_player_and_no_key_is_a_guest(venue):
    (await over_ssh(venue, "小明", "SHA256:one")).close()
    guest = await over_ssh(venue, "passer", None)
    assert guest.welcome["guest"]
    guest.close()
    await until(lambda: not venue.host.players.present)
    assert (await over_ssh(venue, "other", "SHA256:one")).welcome["name"] == "小明"
    assert (await over_ssh(venue, "passer", "SHA256:two")).welcome["name"] == "passer"


async def test_connections_that_come_together_get_one_player_for_a_key_and_one_for_a_name(venue, tmp_path):
    await venue.open(path=tmp_path / "host.db")
    twins = [await venue.stranger() for _ in range(5)]
    for twin in twins:
        twin.send("hello", protocol=1, name="ann", kind="bot")
    assert sorted([(await twin.receive()).get("code", "") for twin in twins]) == ["", *["name_taken"] * 4]
    both = await asyncio.gather(*(over_ssh(venue, name, "SHA256:one") for name in ("bo", "cy")))
    assert both[0].welcome["name"] == both[1].welcome["name"]


async def test_a_second_connection_replaces_the_first(venue):
    first = await venue.player("ann")
    await venue.again(first)
    assert (await first.expect("error"))["code"] == "replaced"
    assert await first.receive() is None


async def test_no_token_reaches_the_disk_and_no_secret_the_log(venue, tmp_path, caplog):
    caplog.set_level(logging.DEBUG, "nightmarket")
    await venue.open(path=tmp_path / "host.db")
    ann = await venue.player("ann")
    table = await ann.create(private=True, bots=["random", "random"])
    secrets = [
        ann.welcome["token"],
        ann.seen[-1]["code"],
        venue.host.table_manager.tables[table].game_runner.deal,
        "a whisper",
    ]
    ann.send("chat", text="a whisper", table=table)
    await ann.play_out()
    assert "ann" in caplog.text
    assert not [secret for secret in secrets if secret in caplog.text]
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("host.db*"))
    assert b"ann" in stored
    assert secrets[0].encode() not in stored


async def test_settings_are_kept_for_their_owner_alone_within_limits(venue):
    ann, settings = await over_ssh(venue, "ann", "SHA256:one"), {"theme": "light", "mouse": False, "learnt": ["a"]}
    ann.send("settings", settings=settings)
    for too_much in ({"theme": "x" * 33}, {"a": {"b": 1}}, {str(number): 1 for number in range(33)}):
        assert (await ann.refused("settings", settings=too_much))["code"] == "bad_message"
    assert (await over_ssh(venue, "ann", "SHA256:one")).welcome["settings"] == settings
    assert (await over_ssh(venue, "bo", "SHA256:two")).welcome["settings"] == {}


async def test_a_joined_emoji_stays_whole_and_a_voiced_kana_is_another_letter(venue):
    for name in ("👩\u200d💻", "カキ", "カギ"):
        assert (await venue.player(name)).welcome["name"] == name


async def test_players_whose_stored_names_now_look_alike_keep_them(venue, tmp_path):
    path = shutil.copy(Path(__file__).parents[2] / "samples/759d457/host.db", tmp_path)
    with closing(sqlite3.connect(path)) as db, db:
        for number, name in enumerate(["Alice", "AIice"], 10):
            row = (number, name, name.lower(), f"SHA256:{name}", name.encode(), time.time())
            db.execute("INSERT INTO players VALUES (?, ?, ?, 'human', 0, ?, ?, ?)", row)
    await venue.open(path=Path(path))
    first, second = [await over_ssh(venue, "x", f"SHA256:{name}") for name in ("Alice", "AIice")]
    assert [first.welcome["name"], second.welcome["name"]] == ["Alice", "AIice"]
    first.send("mute", name="AIice")
    assert (await first.expect("muted"))["names"] == ["AIice"]
    second.send("rename", name="AIice")
    assert (await second.expect("welcome"))["name"] == "AIice"
    assert (await second.refused("rename", name="Alice"))["code"] == "name_taken"
    assert (await (await venue.player("newcomer")).refused("rename", name="A1ice"))["code"] == "name_taken"
