"""`tournament logs` and `tournament debug`."""

import json
import shutil
import subprocess
import zlib

import pytest

from nightmarket import start_bot
from nightmarket.ai.bots.registry import load_bot
from nightmarket.games.errors import BadInput
from nightmarket.tournaments.report.export import export_records
from nightmarket.tournaments.storage.store import open_to_read
from nightmarket.tournaments.tools.debug import Rerun
from nightmarket.tournaments.tools.decision import StoredMove
from nightmarket.tournaments.tools.logs import details
from tests.tournaments.helpers import COMMAND, EXAMPLES, cli, play, write_bot, write_file

GAME = "round1-deal0001-lineup1-rotation2"
BODY = r"""import zlib
if self.asked == 1: print(f"[/]\x1b[2J  seat   {view['seat']}")
self.note(f"secret {len(legal)} {zlib.crc32(repr(view).encode())}")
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
    assert (
        "mine: of 3 games, 1 with faults, 3 with notes and 3 with error output" in listed
        and "'nonsense' is not legal" in listed
    )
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


def test_logs_and_debug_agree_on_each_move_and_on_what_the_bot_was_told(database):
    with open_to_read(database) as store:
        logged = "\n".join(details(store, "mine", GAME))
    notes = StoredMove(database, GAME, 1).notes
    for note in [*notes[:6], *[note for note in notes if note.is_void][:2]]:
        shown = StoredMove(database, GAME, note.move, "mine").as_json()
        assert shown["note"] == f"secret {len(shown['legal'])} {zlib.crc32(repr(shown['view']).encode())}"
        assert shown["played"] in shown["legal"] and shown["void"] == note.is_void
        assert any(line.startswith(f"  move {note.move}") and shown["note"] in line for line in logged.splitlines())


def test_a_decision_as_json_is_ready_for_a_unit_test(database):
    first = StoredMove(database, GAME, 1).notes[0].move
    done = cli("tournament", "debug", "--db", database, GAME, "--entrant", "mine", "--move", first, "--json")
    case = json.loads(done.stdout)
    bot = load_bot("mine.py", database.parent)("merchants")
    start_bot(bot, case["view"], seed=case["start"]["seed"], pack=case["start"]["pack"], events=case["events"])
    assert bot.decide(case["view"], case["legal"]) == case["played"] and case["seat"] == case["start"]["seat"]


def test_a_wrong_move_is_explained(database):
    with pytest.raises(BadInput, match="no move 0; its moves count from 1 to"):
        StoredMove(database, GAME, 0)
    first = StoredMove(database, GAME, 1).as_json()["entrant"]
    with pytest.raises(BadInput, match=rf"move 1 is {first}'s, and \w+ was not asked there; try --move \d"):
        StoredMove(database, GAME, 1, "house" if first == "mine" else "mine").as_json()
    assert "not asked there" in list(StoredMove(database, GAME, 1, "house" if first == "mine" else "mine").lines())[1]


def test_notes_stay_out_of_exports_and_reports(database, tmp_path):
    export_records(database, tmp_path)
    assert cli("tournament", "report", "--db", database, "--out", tmp_path / "report.html").returncode == 0
    assert len(list(tmp_path.iterdir())) > 3 and not any(b"secret " in path.read_bytes() for path in tmp_path.iterdir())


def test_a_departure_is_put_down_to_what_is_known(tmp_path):
    """The deal is fixed, since in some the setting changes no move."""
    database, entrants = tmp_path / "cup.db", {"mine": write_bot(tmp_path, "pass"), "house": 'bot = "steady"'}
    play(write_file(tmp_path, "deals = 1\nmove_ms = 30000\nfresh_deals = false", **entrants))

    def why(*arguments):
        said = rerun(database, *arguments)
        assert "departs from the record" in said and "PYTHONHASHSEED" not in said
        return said

    assert "another bot: steady plays now, and mine.py:Mine played then" in why("mine", "steady")
    assert "other settings: steady:bluff=1 plays now" in why("house", "steady:bluff=1")
    shutil.copy(EXAMPLES / "socket_bot.py", tmp_path)
    (tmp_path / "bot.toml").write_text('command = ["{python}", "socket_bot.py", "--stdio"]')
    assert "another bot" in why("house", str(tmp_path))


def test_an_edit_is_told_from_a_bot_that_does_not_repeat_itself(tmp_path):
    line = write_bot(tmp_path, "if self.ms is None: return legal[-1]")
    play(write_file(tmp_path, "deals = 1\nmove_ms = 30000", mine=line, house='bot = "steady"'))
    assert "no edit to its files was found, so it does not repeat itself" in rerun(tmp_path / "cup.db", "mine")
    write_bot(tmp_path, "return legal[-1]")
    said = rerun(tmp_path / "cup.db", "mine", str(tmp_path / "mine.py"))
    assert "mine.py, a file of mine, has changed" in said and "repeat itself" not in said


def test_debug_takes_the_file_before_the_game_too(database):
    assert cli("tournament", "debug", database, GAME, "--move", "1").stdout.startswith(f"{GAME}, move 1:")
