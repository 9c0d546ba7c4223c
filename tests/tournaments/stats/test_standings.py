import pytest

from benchmarks.ratings import write_database
from nightmarket.tournaments.config.definition import Entrant, Tournament
from nightmarket.tournaments.report.terminal import print_standings, progress_bar
from nightmarket.tournaments.run.runner import Progress, run_tournament
from nightmarket.tournaments.stats.standings import Standing, Standings, read_standings
from nightmarket.tournaments.storage.rounds import final_order
from nightmarket.tournaments.storage.store import open_to_read
from tests.tournaments.formats.test_formats import Scripted
from tests.tournaments.helpers import play, write_bot, write_file


def test_equal_entrants_are_marked_and_unequal_ones_are_not(tmp_path, capsys):
    play(write_file(tmp_path, "deals = 30", good='bot = "steady"', one='bot = "random"', two='bot = "random"'))
    standings = read_standings(tmp_path / "cup.db")
    first, second, last = standings.standings
    assert (first.name, first.tied_with_next, second.tied_with_next) == ("good", False, True)
    assert first.above_next > 0.99 and 0.5 <= second.above_next < 0.975 and last.above_next is None
    print_standings(standings)
    marked = [line for line in capsys.readouterr().out.splitlines() if "~" in line]
    assert len(marked) == 2 and second.name in marked[0] and "cannot tell" in marked[1]


def test_a_withdrawn_entrant_is_shown_with_its_note(tmp_path, capsys):
    rows = play(write_file(tmp_path, "deals = 5", house='bot = "random"', bad=write_bot(tmp_path, "return 'no'")))
    assert rows["bad"].withdrawn and not rows["house"].withdrawn
    print_standings(read_standings(tmp_path / "cup.db"))
    printed = capsys.readouterr().out
    assert "bad (withdrawn)" in printed and "bad was withdrawn" in printed


@pytest.mark.parametrize(("score", "order"), [(None, ["bold", "passive"]), ("places", ["passive", "bold"])])
def test_the_entrant_that_wins_most_is_first_and_a_disagreement_is_told(tmp_path, score, order):
    # bold wins 40% of the games and is last in the rest; passive wins 10%, and is second in the rest.
    places = [(1, 2, 3, 4), (1, 2, 4, 3)] * 2 + [(4, 1, 2, 3)] + [(4, 2, 1, 3)] * 3 + [(4, 2, 3, 1)] * 2
    entrants = tuple(Entrant(name, bot="random") for name in ("bold", "passive", "c", "d"))
    tournament = Tournament(name="t", game="merchants", players=4, entrants=entrants, score=score)
    run_tournament(tournament, tmp_path / "t.db", pool=Scripted(lambda game, n: places[game.key.deal % 10][n]))
    standings = read_standings(tmp_path / "t.db")
    assert [row.name for row in standings.standings if row.name in order] == order
    assert {row.name: row.win_share for row in standings.standings} == {"bold": 0.4, "passive": 0.1, "c": 0.3, "d": 0.2}
    assert standings.notes == (
        "Wins and places disagree: bold wins more often than passive, but usually finishes below it. "
        f"This result goes by {score or 'wins'}.",
    )


def test_a_knockout_is_ranked_by_its_bracket(tmp_path):
    entrants = {f"bot{number}": 'bot = "random"' for number in range(7)}
    rows = play(write_file(tmp_path, 'format = "knockout"\ndeals = 1', **entrants))
    with open_to_read(tmp_path / "cup.db") as store:
        assert list(rows) == [f"bot{number}" for number in final_order(store)]
    ratings = [row.rating for row in rows.values()]
    assert ratings != sorted(ratings, reverse=True)


def test_the_widest_table_fits_80_columns_with_names_as_plain_text(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    row = Standing(200, "[/]:cat:" + "夜" * 52, 1_000_000, 1e6, 1, -1234, -2345, -1111, 100_000, 0, 0, 0.9, True, True)
    print_standings(Standings("[red]", False, 1_000_000, None, [row], {}))
    printed = capsys.readouterr().out
    assert printed.startswith("[red]: 1,000,000 games so far") and "[/]:cat:" in printed and "-2345 to -1111" in printed
    assert printed.count("夜") == 52 and "…" not in printed
    assert max(len(line) + line.count("夜") for line in printed.splitlines()) <= 80


def test_200_entrants_get_finite_ratings(tmp_path):
    write_database(tmp_path / "many.db", 200, 800)
    rows = read_standings(tmp_path / "many.db").standings
    assert len(rows) == 200 and all(-3000 < row.low < row.rating < row.high < 3000 for row in rows)
    assert sum(row.rating for row in rows) == pytest.approx(0, abs=0.1)


def test_progress_needs_no_total_and_names_who_is_missing(capsys):
    with progress_bar("cup") as show:
        show(Progress(5, None))
        show(Progress(5, None, ("visitor",), 7421, 2223))
        show(Progress(9, 9))
    assert capsys.readouterr().err.splitlines() == [
        "Resuming: 5 games are already stored.",
        "Waiting on port 7421 (SSH: 2223) for: visitor",
        "9 of 9 games",
    ]


@pytest.mark.parametrize("at_once", [1, 7])
def test_reading_in_pieces_never_splits_a_deal(tmp_path, monkeypatch, at_once):
    write_database(tmp_path / "cup.db", 5, 100)
    whole = read_standings(tmp_path / "cup.db")
    monkeypatch.setattr("nightmarket.tournaments.stats.standings.GAMES_AT_ONCE", at_once)
    assert read_standings(tmp_path / "cup.db") == whole
