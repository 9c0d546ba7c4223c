"""What each release wrote still opens whole. The host's and the tournaments' own tests resume 759d457's databases."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from nightmarket.games.catalogue import make_setup
from nightmarket.games.packs.pack_file import load_pack
from nightmarket.games.records import replay_file
from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.client.token_files import KeptToken
from nightmarket.tui.preferences.file import read_settings
from nightmarket.tui.screens.tutorial.script import Script
from tests.games.seeded_games import pinned_digests
from tests.net.conftest import Venue
from tests.net.host.test_identity import over_ssh
from tests.tournaments.helpers import cli, outcomes, play, write_file

SAMPLES = Path(__file__).parent / "samples/759d457"
SECOND = SAMPLES.with_name("7e0d322")
GAMES = ["merchants", "pawnshop"]


@pytest.mark.parametrize("game", GAMES)
def test_the_house_pack_the_order_of_draws_and_the_yardstick_bots_are_unchanged(game):
    assert pinned_digests(game) == json.loads((SAMPLES / "seeded-games.json").read_text())[game]


@pytest.mark.parametrize(
    "path", sorted(SAMPLES.parent.glob("*/records/*.json")), ids=lambda path: f"{path.parts[-3]}-{path.stem}"
)
def test_a_record(path):
    assert replay_file(path).state.places() == json.loads(path.read_text(encoding="utf-8"))["places"]


@pytest.mark.parametrize("game", GAMES)
def test_a_pack(game):
    content, house = load_pack(SAMPLES / f"packs/{game}.toml").content, make_setup(game).pack.content
    assert content | {"id": "", "name": ""} == house | {"id": "", "name": ""}


def test_the_files_of_a_data_folder(tmp_path):
    data = shutil.copytree(SAMPLES / "data", tmp_path / "old")
    written = msgspec.toml.decode((data / "settings.toml").read_bytes())
    assert written.items() <= json.loads(msgspec.json.encode(read_settings(data))).items()
    host = HostSettings.load(data / "host.toml")
    assert (host.motd, host.limits.connections, host.limits.abandon_seconds) == (
        "Tournament night on Friday.",
        500,
        600,
    )
    assert (len(host.banned_keys), len(host.banned_networks)) == (1, 1)
    tokens = KeptToken(data, "127.0.0.1:7420", "ann")
    tokens.close()
    assert tokens.to_offer(over_ssh=False) == "0123456789abcdef" * 2


def test_a_tutorial_script():
    script = msgspec.toml.decode((SAMPLES / "tutorials/merchants.toml").read_bytes(), type=Script)
    assert script.steps and script.recap


def test_a_client_of_protocol_1(tmp_path):
    old = f'command = ["{{python}}", "{SAMPLES}/socket_bot.py", "--stdio"]'
    row = play(write_file(tmp_path, "deals = 1\nmove_ms = 30000", old=old))["old"]
    assert (row.games, row.forfeits, row.illegal) == (3, 0, 0)


def test_the_data_folder_of_7e0d322(tmp_path):
    data = shutil.copytree(SECOND / "data", tmp_path / "old")
    written = msgspec.toml.decode((data / "settings.toml").read_bytes())
    assert written.items() <= json.loads(msgspec.json.encode(read_settings(data))).items()
    with closing(KeptToken(data, "127.0.0.1:7420", "ann")) as tokens:
        assert tokens.to_offer(over_ssh=False) == "0123456789abcdef" * 2


async def test_the_host_database_of_7e0d322(tmp_path):
    sample, path = json.loads((SECOND / "host.json").read_text()), Path(shutil.copy(SECOND / "host.db", tmp_path))
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE players SET seen = strftime('%s')")  # or the sample's idle names would expire one day
    venue = await Venue().open(path=path)
    try:
        ann = await venue.player("", token=sample["tokens"]["ann"], tables=[sample["ask"]["table"]])
        ask = await ann.expect("ask")
        assert (ask["ask"], ask["legal"]) == (sample["ask"]["ask"], sample["ask"]["legal"])
        assert sample["ask"]["view"].items() <= ask["view"].items()
        await ann.play_out(ask)
        ann.send("history")
        assert (await ann.expect("history"))["played"] == 3
        assert (await over_ssh(venue, "", "SHA256:bo")).welcome["name"] == "bo"
    finally:
        for client in venue.clients:
            client.close()
        await venue.host.close()


@pytest.mark.parametrize("format", ["round-robin", "swiss"])
def test_a_tournament_database_of_7e0d322(tmp_path, format):
    contest = shutil.copytree(SECOND / "tournaments", tmp_path / "contest")
    database, then = contest / f"{format}.db", json.loads((contest / f"{format}-standings.json").read_text())
    games = outcomes(database)
    now = json.loads(cli("tournament", "run", contest / f"{format}.toml", "--db", database, "--json").stdout)
    assert outcomes(database) == games and now["games"] == then["games"] == len(games)
    for row, expected in zip(now["standings"], then["standings"], strict=True):
        assert {key: row[key] for key in expected} == pytest.approx(expected)
