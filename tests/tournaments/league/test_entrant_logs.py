"""What an entrant's logs hold, what they leave out, and how much they read."""

import msgspec
import pytest
from typer.testing import CliRunner

from nightmarket.cli.commands import app
from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.league_file import read_league
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.league import entrant_logs
from nightmarket.tournaments.league.home import LeagueHome
from nightmarket.tournaments.league.members.jobs import own_logs
from nightmarket.tournaments.storage import blocks
from nightmarket.tournaments.storage.notes import Note, pack_notes
from nightmarket.tournaments.storage.results import GameResult, SeatResult, pack_record

FIGURES, RECORD = msgspec.msgpack.encode({}), pack_record({"chance": {}, "moves": []})


def seat(version, place, number, output=None, forfeit=False):
    notes = pack_notes([Note(1, text=f"note {number} of {version.title}")])
    faults = 0, 0, forfeit, f"fault {number} of {version.title}" if forfeit else None
    return SeatResult(version.id, place, float(place == 1), 1, 0.0, 0.0, *faults, output, FIGURES, notes)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """ann v1 is set aside after game 9, and ann v2 plays up to game 19. The others play 3,000."""
    folder = tmp_path_factory.mktemp("league")
    (file := folder / "autumn.toml").write_text('game = "merchants"\nplayers = 3')
    with (home := LeagueHome(read_league(file), folder / "data")).write() as store:
        with store.transaction():
            old, new, bo, cy, dee = (store.roster.add_version(n, "random") for n in ("ann", "ann", "bo", "cy", "dee"))
            store.roster.set_aside(old.id, "3 forfeits in a row")
        printed = f'\x1b]0;title\x07\u202eFile "{home.folder}/bots/0a1b/my_bot.py" beside {folder}/autumn.toml'
        games = []
        for n in range(3000):
            first = seat(old if n < 10 else new if n < 20 else dee, 1, n, printed, forfeit=n in (7, 8, 9, 11))
            seats = first, seat(bo, 2, n, "bo's secret", forfeit=n == 19), seat(cy, 3, n)
            games.append(GameResult(GameKey(n, 0, 0, 0), seats, RECORD))
        store.add(games)
    return home


def test_a_member_reads_their_own_latest_games_and_nothing_else(home):
    text = own_logs(home, "ANN", 2, None)
    assert text.splitlines()[:2] == [
        "ann v1, set aside after 3 forfeits in a row: games: 10, forfeits: 3, late moves: 0, illegal: 0",
        "ann v2, playing: games: 10, forfeits: 1, late moves: 0, illegal: 0",
    ]
    assert [line.split(": ")[1] for line in text.splitlines() if "move 1" in line] == [
        f"note {n} of ann v2" for n in (11, 18, 19)
    ]
    assert "forfeited: fault 11 of ann v2" in text
    assert 'File "my_bot.py" beside …/autumn.toml' in text
    assert not any(hidden in text for hidden in ("bo v1", "bo's", "cy v1", str(home.league.file.parent)))
    assert text.replace("\n", "").isprintable()


def test_an_earlier_version_can_be_chosen_and_an_anchor_cannot(home):
    assert "fault 9 of ann v1" in own_logs(home, "ann", 1, 1)
    with pytest.raises(BadInput, match="no version 3; the latest is 2"):
        own_logs(home, "ann", 1, 3)
    assert "has no bot" in own_logs(home, "steady", 1, None)


@pytest.mark.parametrize(
    ("name", "found"), [("ann", "fault 11 of ann"), ("bo", "fault 19 of bo"), ("dee", "note 2999")]
)
def test_it_unpacks_only_the_blocks_near_the_entrants_games(home, monkeypatch, name, found):
    unpacked, unpack = [], blocks.unpack_outcomes
    monkeypatch.setattr(blocks, "unpack_outcomes", lambda packed: (unpacked.append(packed), unpack(packed))[1])
    monkeypatch.setattr(entrant_logs, "GAMES_SEARCHED", 100)
    assert found in own_logs(home, name, 3, None)
    assert 1 <= len(set(unpacked)) <= 2  # of six


def test_the_organiser_reads_anybodys(home, monkeypatch):
    monkeypatch.setenv("NIGHTMARKET_DATA", str(home.folder.parents[1]))
    done = CliRunner().invoke(app, ["league", "logs", str(home.league.file), "bo", "--games", "1"])
    assert "note 2999 of bo v1" in done.output and "note 2998" not in done.output
    assert "choose from: ann, bo" in str(
        CliRunner().invoke(app, ["league", "logs", str(home.league.file), "x"]).exception
    )
