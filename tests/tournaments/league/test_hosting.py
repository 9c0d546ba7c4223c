import pytest
from msgspec.structs import replace

from nightmarket.games.errors import BadInput
from nightmarket.games.records import replay
from nightmarket.net.host.league.source import OpponentSeat
from nightmarket.net.protocol.frames import Refusal
from nightmarket.tournaments.config.definition import Entrant
from nightmarket.tournaments.league.hosting.hosted_league import HostedLeague
from nightmarket.tournaments.league.hosting.opponent import at_a_table
from nightmarket.tournaments.league.hosting.readings import read_playing, read_record, read_version
from nightmarket.tournaments.league.hosting.standings_worker import league_frame
from nightmarket.tournaments.league.runner import run_league
from nightmarket.tournaments.league.submission import submit
from tests.net.protocol.test_host_frames import check_conforming
from tests.tournaments.league.leagues import make_home


def test_a_league_reads_before_it_has_begun_and_before_its_first_game(tmp_path):
    home = make_home(tmp_path)
    assert (league_frame(home)["rows"], read_playing(home)) == ([], [])
    submit(home, "mei", "random")
    frame = league_frame(home)
    assert {row["name"]: row["games"] for row in frame["rows"]} == {"mei": 0, "steady": 0} and frame["games"] == []
    assert check_conforming([frame]) == {"league"}


async def test_a_host_lists_the_latest_games_and_gives_out_no_secret(tmp_path, caplog):
    home = make_home(tmp_path, "players = 2")
    submit(home, "mei", "random")
    run_league(home, games=52, workers=1)
    league = HostedLeague(home)
    try:
        with home.write_games() as store:  # as a run holds it
            frame, secret = await league.standings(), store.secret()
            record = await league.record(frame["games"][0]["id"])
        assert [game["number"] for game in frame["games"]] == list(range(52, 2, -1))
        assert check_conforming([frame]) and all(row["low"] <= row["rating"] <= row["high"] for row in frame["rows"])
        assert sorted(record["names"]) == ["mei v1", "steady"] and record["names"] == frame["games"][0]["names"]
        assert replay(record).state.places() == frame["games"][0]["places"]
        assert secret not in repr((frame, record)) and not [key for key in record if "seed" in key]
        assert read_record(home, "round999-deal1-lineup1-rotation1") is None

        home.database.write_bytes(b"not a database" * 100)
        for reading in (league.standings, league.playing):
            with pytest.raises(Refusal, match="cannot be read") as refusal:
                await reading()
            assert str(tmp_path) not in repr(refusal.value.frame())
        assert str(home.database) in caplog.text
    finally:
        await league.close()


def test_a_replaced_version_plays_on_but_not_one_that_is_set_aside_or_removed(tmp_path):
    home = make_home(tmp_path)
    first = submit(home, "mei", "random").version
    old = read_playing(home)[-1]
    second = submit(home, "mei", "steady").version
    new = read_playing(home)[-1]
    assert (read_version(home, old).id, read_version(home, new).id) == (first.id, second.id)
    with home.write() as store, store.transaction():
        store.roster.set_aside(second.id, "it crashed")
    assert read_version(home, new) is None and new not in read_playing(home)
    with home.write() as store, store.transaction():
        store.roster.remove(first.entrant)
    assert read_version(home, old) is None


def test_a_bot_at_a_table_is_sandboxed_and_bounded_whatever_the_file_says(tmp_path):
    own = replace(make_home(tmp_path).league.tournament, entrants=(Entrant("mei", bot="x.py", sandbox=False),))
    bounded = at_a_table(own, OpponentSeat(None, 0, 0, "", move_seconds=2, memory_mb=300))
    assert not own.sandbox and bounded.is_sandboxed(bounded.entrants[0])
    assert (bounded.move_ms + bounded.bank_ms, bounded.memory_mb) == (2000, 300)


def test_bots_are_not_offered_without_a_sandbox(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BadInput, match="sandbox"):
        HostedLeague(make_home(tmp_path, "opponents = true"))
