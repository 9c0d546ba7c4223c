import json
import os
from pathlib import Path

from nightmarket.tournaments.storage.store import open_to_read
from tests.tournaments.helpers import cli, outcomes

PLUGIN = """
import os
from liars_dice import *

class Changing(LiarsDice):
    name = "changing"
    version = int(os.environ["RULES"])

PLUGIN = GamePlugin(Changing)
"""
CUP = 'game = "changing"\nplayers = 2\ndeals = {}\n[[entrant]]\nname = "a"\nbot = "random"\n'


def test_other_rules_or_a_missing_game_are_refused_and_results_still_work(install_plugin, tmp_path, monkeypatch):
    def refusal(*command):
        done = cli("tournament", *command, "--db", database)
        assert done.returncode == 2
        return done.stderr

    cup, database, without_game = tmp_path / "cup.toml", tmp_path / "cup.db", os.environ["PYTHONPATH"]
    run, report = ("run", cup, "--workers", 1), ("report", tmp_path / "cup.html")
    monkeypatch.setenv("RULES", "2")
    install_plugin("changing", PLUGIN)
    cup.write_text(CUP.format(1))
    standings = json.loads(cli("tournament", *run, "--db", database, "--json").stdout)
    games = outcomes(database)
    cup.write_text(CUP.format(2))
    for version, command, release in [("3", run, "an older"), ("1", run, "a newer"), ("3", report, "an older")]:
        monkeypatch.setenv("RULES", version)
        assert f"install {release} release of changing-game" in refusal(*command)
    monkeypatch.setenv("PYTHONPATH", without_game.partition(os.pathsep)[2])
    assert "install its package" in refusal(*run)
    assert json.loads(cli("tournament", "results", "--db", database, "--json").stdout) == standings
    assert cli("tournament", "logs", "--db", database).returncode == 0
    assert "Wrote 2 records" in cli("tournament", "export", tmp_path / "records", "--db", database).stdout
    assert outcomes(database) == games


def test_a_tournament_of_759d457_has_version_1_of_the_rules(tmp_path):
    sample = Path(__file__).parents[2] / "samples/759d457/tournaments/swiss.db"
    (tmp_path / "swiss.db").write_bytes(sample.read_bytes())
    with open_to_read(tmp_path / "swiss.db") as store:
        assert store.tournament().rules_version == 1
