import json

import numpy as np
import pytest

from benchmarks.league_model import UniformPairing, model_league
from nightmarket.tournaments.league.history import DAY, HOUR, save_snapshot, snapshot_before
from nightmarket.tournaments.league.standings import league_standings, standings_text, version_ratings
from nightmarket.tournaments.stats.fit import Pairs
from nightmarket.tournaments.stats.pair_ratings import PairRatings, read_pairs
from nightmarket.tournaments.stats.ratings import GameArrays, rate
from nightmarket.tournaments.stats.standings import Standing
from tests.tournaments.helpers import cli


@pytest.fixture
def league():
    with model_league() as league:
        league.enter("steady", 0, anchor=1)
        for name, elo in {"ann": 300, "bo": 150, "cy": -150, "di": -300}.items():
            league.enter(name, elo)
        league.run(800)
        yield league


def rows(league):
    return {row.name: row for row in league_standings(league.store).standings}


def test_rows_are_in_order_with_the_first_anchor_at_0(league):
    found = rows(league)
    assert [(name, row.rank) for name, row in found.items()] == list(
        zip(["ann", "bo", "steady", "cy", "di"], range(1, 6), strict=True)
    )
    assert (found["steady"].rating, found["steady"].low, found["steady"].high, found["steady"].anchor) == (
        0,
        0,
        0,
        True,
    )
    assert all(row.low <= league.truth[row.version_id] <= row.high for row in found.values())
    assert all(row.win_low < row.win_share == pytest.approx(row.wins / row.games) for row in found.values())
    assert (found["ann"].tied_with_next, found["di"].above_next) == (False, None)


def test_a_new_version_starts_afresh_and_the_old_one_still_informs_the_fit(league):
    before, new = rows(league), league.enter("ann", -600)
    after = rows(league)
    assert list(after)[-1] == "ann"
    assert (after["ann"].version, after["ann"].games, after["ann"].win_share, after["di"].above_next) == (
        2,
        0,
        None,
        None,
    )
    assert (after["bo"].rating, after["bo"].low) == (before["bo"].rating, before["bo"].low)
    assert "- ann v2 no games yet" in " ".join(standings_text(league_standings(league.store)).split())

    games = 4 * sum(new.id in table for tables in league.run(400) for table in tables)
    assert rows(league)["ann"].games == games and rows(league)["ann"].high < -200
    old = version_ratings(league.store)[before["ann"].version_id]
    assert old.games == before["ann"].games and old.low < 300 < old.high


def test_a_removed_entrant_has_no_row_and_one_set_aside_has_its_reason(league):
    with league.store.transaction():
        league.store.roster.remove(league.store.roster.versions_of("bo")[0].entrant)
        league.store.roster.set_aside(rows(league)["cy"].version_id, "it [b]crashed\x1b[2J")
    assert list(rows(league)) == ["ann", "steady", "cy", "di"] and rows(league)["cy"].withdrawn
    text = standings_text(league_standings(league.store))
    assert "cy v1 (set aside)" in text and "cy v1 is set aside: it [b]crashed" in text
    assert text.isascii() and "\x1b" not in text and max(map(len, text.splitlines())) <= 80


def test_the_scale_stays_put_until_the_first_anchors_new_version_has_played(league):
    before = rows(league)["ann"]
    league.enter("steady", 0, anchor=1)
    assert (rows(league)["ann"].rating, rows(league)["ann"].high) == (before.rating, before.high)
    league.run(100)
    assert (rows(league)["steady"].version, rows(league)["steady"].rating) == (2, 0)


def test_the_fill_bot_links_a_small_field_and_has_no_row():
    with model_league() as league:
        league.enter("steady", 0, anchor=1)
        league.run(200)
        league.enter("ann", 200)
        league.run(400)
        assert list(rows(league)) == ["ann", "steady"] and rows(league)["ann"].low < 200 < rows(league)["ann"].high


@pytest.mark.parametrize(
    ("score", "seats", "entrants"), [("wins", 4, 4), ("wins", 5, 9), ("places", 4, 9), ("wins", 2, 5)]
)
def test_totals_give_the_ratings_and_errors_that_reading_the_games_does(score, seats, entrants, tmp_path):
    with model_league(seats=seats, score=score, path=tmp_path / "league.db") as league:
        league.enter_field(entrants)
        league.run(2000, UniformPairing)
        games = np.array([[(seat.entrant, seat.place) for seat in table] for _, table in league.store.outcomes()])
        gaps, errors = PairRatings(read_pairs(league.store, score), score, seats).gaps(
            range(1, entrants), [0] * (entrants - 1)
        )
    read = rate(entrants, entrants, [GameArrays(games[..., 0], games[..., 1], np.arange(len(games)))].copy, score)
    assert gaps == pytest.approx(read.rating[1:] - read.rating[0], abs=1e-3)
    variances = np.diag(read.covariance)[1:] + read.covariance[0, 0] - 2 * read.covariance[0, 1:]
    assert errors == pytest.approx(np.sqrt(variances), rel=0.05)


def test_standings_and_pairing_read_no_game(league, monkeypatch):
    for reading in ("outcomes", "seats_by_game", "games"):
        monkeypatch.setattr(league.store, reading, None)
    league.run(1)
    assert sum(row.games for row in rows(league).values()) == 4 * league.store.count()


def test_a_large_field_is_fitted_as_a_small_one_is(monkeypatch):
    pairs = Pairs.of(np.random.default_rng(1).poisson(np.linspace(0.02, 2, 60)[:, None], (60, 60)).astype(float))
    dense = pairs.fit()
    monkeypatch.setattr("nightmarket.tournaments.stats.fit.MOST_FOR_DENSE", 0)
    assert pairs.fit() == pytest.approx(dense, abs=1e-7)


def test_snapshots_are_found_by_time_and_thinned_with_age(league):
    first = save_snapshot(league.store, 100 * DAY)
    league.run(100)
    assert snapshot_before(league.store, 100 * DAY - 1) is None
    assert snapshot_before(league.store, 101 * DAY) == first != (first.time, league_standings(league.store))

    def save(*hours):
        for hour in hours:
            save_snapshot(league.store, 100 * DAY + hour * HOUR)
        return [time / HOUR - 2400 for (time,) in league.store.rows("SELECT time FROM snapshots ORDER BY time")]

    assert save(1, 1.25, 1.5, 30) == [0, 1.5, 30]
    assert save(240) == [1.5, 30, 240]


def test_the_command_prints_a_tournaments_keys_and_the_leagues(tmp_path):
    (file := tmp_path / "autumn.toml").write_text('game = "merchants"\nplayers = 4\n')
    with model_league(path=tmp_path / "leagues/autumn/league.db") as league:
        league.enter_field(5)
        league.run(100)
        games = league.store.count()
    printed = json.loads(cli("league", "results", file, "--json", "--data", tmp_path).stdout)
    assert (printed["games"], sum(row["games"] for row in printed["standings"])) == (games, 4 * games)
    assert all(row.keys() >= {*Standing._fields, "version", "anchor"} for row in printed["standings"])
