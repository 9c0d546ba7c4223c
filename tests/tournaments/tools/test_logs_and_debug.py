"""`tournament logs` and `tournament debug`."""

import subprocess

import pytest

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.storage.store import open_to_read
from nightmarket.tournaments.tools.debug import Rerun
from nightmarket.tournaments.tools.logs import details
from tests.tournaments.helpers import COMMAND, cli, play, write_bot, write_file

GAME = "round1-deal0001-lineup1-rotation2"
BODY = r"""if self.asked == 1: print(f"[/]\x1b[2J  seat   {view['seat']}")
if self.asked == 2 and view['seat'] == 0: return 'nonsense'
if self.asked == 3 and self.ms is None and 'PAUSE' in os.environ: breakpoint()
return self.rng.choice(legal)"""


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cup")
    served = 'command = ["{python}", "-m", "nightmarket.ai.stdio", "random"]'
    settings = "deals = 1\nmove_ms = 30000\nfresh_deals = true"
    play(write_file(folder, settings, mine=write_bot(folder, BODY), served=served, house='bot = "steady"'))
    return folder / "cup.db"


def rerun(database, entrant, bot=None, game=GAME):
    said = []
    Rerun(database, game, entrant, said.append).play(bot)
    return "\n".join(said)


def test_logs_lists_faults_and_keeps_every_games_output_as_plain_text(database):
    listed = cli("tournament", "logs", "--db", database).stdout
    assert "mine: of 3 games, 1 with faults and 3 with error output" in listed and "'nonsense' is not legal" in listed
    shown = cli("tournament", "logs", "--db", database, "--entrant", "MINE ").stdout
    assert all(f"in seat {seat + 1}\n" in shown and f"| [/][2J  seat   {seat}\n" in shown for seat in range(3))
    with open_to_read(database) as store:
        assert sum(line.startswith("round") for line in details(store, None, f"out/{GAME}.json")) == 1
        assert list(details(store, "house", GAME)) == ["No faults, notes or error output."]


@pytest.mark.parametrize(
    ("game", "entrant", "words"),
    [("7", "mine", "its first is round1-"), (GAME, "nobody", "choose from: mine"), (GAME, "(fill)", "was played by")],
)
def test_a_wrong_game_or_entrant_is_explained(database, game, entrant, words):
    with pytest.raises(BadInput, match=words):
        rerun(database, entrant, game=game)


@pytest.mark.parametrize("entrant", ["house", "served"])
def test_a_game_is_played_again_move_for_move(database, entrant):
    assert "moves are as recorded" in rerun(database, entrant)


def test_another_bot_departs_from_the_record_and_the_others_play_on(database):
    said = rerun(database, "house", "random")
    assert said.count("departs from the record: house plays") == 1 and "as recorded" not in said and "Place" in said


def test_breakpoint_works(database, monkeypatch):
    monkeypatch.setenv("PAUSE", "1")
    command = [*COMMAND, "tournament", "debug", "--db", database, GAME, "--entrant", "mine"]
    ended = subprocess.run(command, input="p self.asked * 1111\nc\n", capture_output=True, text=True, timeout=60)
    assert "(Pdb) 3333" in ended.stdout and "moves are as recorded" in ended.stdout


def test_a_crash_shows_its_traceback(database, tmp_path):
    write_bot(tmp_path, "view['nope']")
    ended = cli("tournament", "debug", "--db", database, GAME, "--entrant", "mine", "--bot", tmp_path / "mine.py:Mine")
    assert ended.returncode == 1 and "KeyError: 'nope'" in ended.stderr
