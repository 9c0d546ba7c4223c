import numpy as np
import pytest

from benchmarks.tuning import measure, simulate
from nightmarket.games.errors import BadInput
from nightmarket.tournaments.tuning import optimiser
from nightmarket.tournaments.tuning.plan import Batch, Budget
from nightmarket.tournaments.tuning.search import paired_gain


@pytest.mark.parametrize("bot", ["a narrow peak", "best at an end", "a whole number", "three settings"])
def test_the_search_comes_near_a_known_best(bot):
    assert measure(bot, 6000, runs=3)[0] < 0.03


@pytest.mark.parametrize("deals", [8, 60, 600])
def test_luck_is_called_a_gain_once_in_forty_at_most_and_the_interval_covers(deals):
    luck = np.random.default_rng(1).random((1000, 2, deals))
    assert np.mean([paired_gain(1.0 * (a < 0.25) - (b < 0.25)).low > 0 for a, b in luck]) < 0.035
    found = [paired_gain(1.0 * (a < 0.4) - (b < 0.25)) for a, b in luck]
    assert 0.93 < np.mean([low <= 0.15 <= high for _, low, high in found]) < 0.995


def test_the_luck_of_the_search_does_not_reach_the_gain():
    gains = [next(simulate("no effect", [120], seed))[0].gain.value for seed in range(30)]
    assert abs(np.mean(gains)) < 0.06  # the candidate that won most in a search is some 0.75 ahead


def test_deals_that_all_go_alike_still_leave_an_interval():
    gain, low, high = paired_gain(np.zeros(100))
    assert low < gain == 0 < high
    assert paired_gain(np.ones(2)).low < 0 < paired_gain(np.ones(8)).low


@pytest.mark.parametrize("games", [20, 21, 59, 333])
def test_a_run_plays_all_its_games_but_an_odd_one(games):
    finding, _ = next(simulate("a choice and a number", [games], 1))
    assert finding.games == games // 2 * 2 == finding.search_games + 2 * finding.deals
    assert finding.search_games > 0 and finding.deals >= games // 5


def test_a_few_more_games_confirm_the_same_choice_and_many_make_a_new_one_with_its_own_confirmation():
    first, longer, doubled = (finding for finding, _ in simulate("one setting", [600, 800, 2000], 1))
    assert (first.search_games, first.deals) == (360, 120)
    assert (longer.best, longer.search_games, longer.deals) == (first.best, 360, 220)
    assert (doubled.search_games, doubled.deals, doubled.games) == (1080, 240, 2000)


def test_a_run_can_be_shortened_only_while_that_leaves_its_confirmation_whole():
    budget, searched = Budget().changed_to(10_000, []), [Batch([{}] * 12, 50, [])]
    assert budget.changed_to(1000, searched) == Budget(1000, 0, 600)
    assert budget.changed_to(900, searched) is None


def test_without_the_extra_one_line_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(optimiser, "find_spec", lambda name: None)
    with pytest.raises(BadInput, match=r"^[^\n]*pip install '\.\[tune\]'$"):
        optimiser.need_optimiser()
