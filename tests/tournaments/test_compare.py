import json

import numpy as np
import pytest

from benchmarks.ratings import sequential
from nightmarket.games.catalogue import make_setup
from nightmarket.games.errors import BadInput
from nightmarket.tournaments.compare import NEW, OLD, Comparison, plan, run_comparison, swapped_pair
from nightmarket.tournaments.sprt import CAUTION_DEALS, Sprt
from nightmarket.tournaments.verdict import sentence
from tests.tournaments.helpers import cli, write_bot


def comparison(new="steady", old="random", deals=1000, **test):
    tournament = plan(new, old, "steady", make_setup("merchants", 3), max_deals=deals, move_ms=1000, seed=1)
    return Comparison(tournament, Sprt(**test))


@pytest.mark.parametrize("alike", [0, 0.9])
def test_the_error_rates_hold_at_both_hypotheses(alike):
    test = Sprt(0, 15 if alike else 60, alpha=0.05, beta=0.15)
    assert 0.015 < sequential(test, 0, alike, 600)[0] < 0.07
    assert 0.08 < 1 - sequential(test, test.elo1, alike, 600)[0] < 0.18


def test_with_only_wins_and_losses_the_ratio_is_the_binomial_one():
    chance = 1 / (1 + 10 ** (-20 / 400))
    expected = 60 * np.log(2 * chance) + 40 * np.log(2 * (1 - chance))
    assert Sprt().llr(np.array([40, 0, 0, 0, 60])) == pytest.approx(expected * 100 / (100 + CAUTION_DEALS), abs=1e-4)


@pytest.mark.parametrize("test", [{"elo0": 20}, {"elo1": float("nan")}, {"elo1": 1e9}, {"alpha": 5}, {"beta": 0}])
def test_a_test_that_makes_no_sense_is_refused(test):
    with pytest.raises(BadInput, match=f"--{next(iter(test))}"):
        Sprt(**test)


def test_the_bots_swap_seats_on_the_same_deal_and_meet_in_every_pair_of_seats():
    seats = set()
    for deal in range(40):
        one, two = swapped_pair(comparison().tournament, deal)
        assert (one.deal_seed, one.bot_seeds) == (two.deal_seed, two.bot_seeds)
        assert (one.seats.index(NEW), one.seats.index(OLD)) == (two.seats.index(OLD), two.seats.index(NEW))
        seats.add(one.seats)
    assert len(seats) == 6


def test_the_result_is_the_same_whatever_the_workers():
    one, two = comparison(elo1=100), comparison(elo1=100)
    run_comparison(one, 1)
    run_comparison(two, 2)
    assert one.as_json() == two.as_json()
    assert (one.verdict, one.stopped_by) == ("elo1", "test") and one.deals < 100


def test_identical_bots_end_soon():
    same = comparison("random", "random")
    run_comparison(same, 1)
    assert sentence(same).endswith("level with random on every deal: the sequential test settled it after 59 deals.")
    elo, low, high = same.elo()
    assert elo == 0 and -30 < low < 0 < high < 30


@pytest.mark.parametrize(
    ("counts", "test", "words"),
    [
        ([0, 0, 20, 0, 90], {}, "steady is better than random"),
        ([90, 0, 20, 0, 0], {}, "steady is worse than random"),
        ([200, 0, 400, 0, 195], {}, "steady is not 20 Elo better than random"),
        ([0, 0, 20, 0, 90], {"elo0": -20, "elo1": 0}, "steady is not 20 Elo worse than random"),
        ([1, 0, 1, 0, 1], {}, "It is not yet known whether steady is better than random: the comparison was interr"),
    ],
)
def test_the_sentence_says_what_was_ruled_out(counts, test, words):
    result = comparison(**test)
    result.counts = np.array(counts)
    result.llr = float(result.test.llr(result.counts))
    assert sentence(result).startswith(words)


def test_ten_to_one_is_400_elo_here_too():
    result = comparison()
    result.counts = np.array([100, 0, 0, 0, 1000])
    assert result.elo()[0] == pytest.approx(400, abs=1)


def test_the_cap_and_the_faults_are_shown(tmp_path):
    write_bot(tmp_path, "print('[/] oh no', file=sys.stderr)\nreturn 'nonsense'")
    command = ["tournament", "compare", "steady", tmp_path / "mine.py:Mine", "--game", "Pawnshop", "--max-deals", 1]
    run = cli(*command, "--workers", 1)
    assert run.returncode == 0 and "Deal 1" in run.stderr, run.stderr
    assert run.stdout.splitlines()[0].endswith("reached its cap of 1 deal, but the old bot forfeited 2 games.")
    assert "illegal: 6" in run.stdout and "[/] oh no" in run.stdout
    result = json.loads(cli(*command, "--json").stdout)
    assert (result["verdict"], result["stopped_by"], result["old"]["forfeits"]) == ("undecided", "cap", 2)


def test_a_bot_that_cannot_start_gives_status_2(tmp_path):
    (tmp_path / "mine.py").write_text("import no_such_module")
    run = cli("tournament", "compare", tmp_path / "mine.py:Mine", "steady", "--game", "merchants")
    assert (run.returncode, run.stdout) == (2, "") and "no_such_module" in run.stderr
    with pytest.raises(BadInput, match="the old bot: there is no bot"):
        comparison(old="stedy")
