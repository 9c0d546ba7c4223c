"""An owner's cards, from the file to a record that stands alone."""

import json
import shutil
from pathlib import Path

import pytest

from nightmarket.games.records import write_record
from tests.e2e.programs import nightmarket
from tests.net.clients import Client

PACKS = Path(__file__).parents[1] / "packs"
each_pack = pytest.mark.parametrize(("game", "name"), [("merchants", "bakery"), ("pawnshop", "harbour")])


@pytest.mark.parametrize("game", ["merchants", "pawnshop"])
def test_a_new_pack_checks_and_is_never_written_over(tmp_path, game):
    assert nightmarket("pack", "new", game, cwd=tmp_path).returncode == 0
    path = tmp_path / f"my-{game}.toml"
    assert "10 random games all ended" in nightmarket("pack", "check", path).stdout
    path.write_text("mine")
    assert nightmarket("pack", "new", game, cwd=tmp_path).returncode == 2
    assert path.read_text() == "mine"
    broken = nightmarket("pack", "check", path)
    assert (broken.returncode, "line 1" in broken.stderr) == (2, True)


@each_pack
async def test_a_pack_plays_over_the_network_and_replays_from_its_record_alone(host_process, tmp_path, game, name):
    path = shutil.copy(PACKS / f"{name}.toml", tmp_path)
    host = host_process("--no-ssh", "--pack", path)
    Path(path).unlink()
    client = await (await Client.open(host.port)).hello("ann")
    assert (await client.refused("create", game=game, players=3, pack="other"))["code"] == "bad_table"
    for choice, wanted in [({}, name), ({"pack": "house"}, "house")]:
        await client.create(game=game, bots=["steady", "random"], **choice)
        assert (await client.expect("start"))["pack"]["id"] == wanted
        result = await client.play_out()
        write_record(tmp_path / "game.json", result["record"])
        assert json.loads(nightmarket("replay", "--json", tmp_path / "game.json").stdout)["places"] == result["places"]
    client.close()


@each_pack
def test_a_tournament_plays_with_a_pack(tmp_path, game, name):
    shutil.copy(PACKS / f"{name}.toml", tmp_path / "cards.toml")
    entrants = "".join(f'[[entrant]]\nname = "{bot}"\nbot = "{bot}"\n' for bot in ("random", "steady"))
    (tmp_path / "t.toml").write_text(f'game = "{game}"\npack = "cards.toml"\ndeals = 8\n{entrants}')
    done = nightmarket("tournament", "run", tmp_path / "t.toml", "--db", tmp_path / "t.db", "--json", "--workers", 1)
    assert [row["name"] for row in json.loads(done.stdout)["standings"]] == ["steady", "random"]
    nightmarket("tournament", "export", "--db", tmp_path / "t.db", tmp_path / "games")
    assert json.loads(next((tmp_path / "games").iterdir()).read_text())["pack"]["id"] == name
