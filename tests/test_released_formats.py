"""What 759d457 wrote still opens whole. Its databases are resumed by the host's and the tournaments' own tests."""

import json
import shutil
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
from tests.tournaments.helpers import play, write_file

SAMPLES = Path(__file__).parent / "samples/759d457"
GAMES = ["merchants", "pawnshop"]


@pytest.mark.parametrize("game", GAMES)
def test_the_house_pack_the_order_of_draws_and_the_yardstick_bots_are_unchanged(game):
    assert pinned_digests(game) == json.loads((SAMPLES / "seeded-games.json").read_text())[game]


@pytest.mark.parametrize("name", [*GAMES, "own-pack"])
def test_a_record(name):
    path = SAMPLES / f"records/{name}.json"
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
