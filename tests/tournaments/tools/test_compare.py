import json
import re

import numpy as np
import pytest
from msgspec.structs import replace

from benchmarks.ratings import sequential
from nightmarket.games.catalogue import make_setup
from nightmarket.games.errors import BadInput
from nightmarket.tournaments.stats.sprt import CAUTION_DEALS, Sprt
from nightmarket.tournaments.tools.compare import NEW, OLD, Comparison, as_tournament, run_comparison, swapped_pair
from nightmarket.tournaments.tools.compare_output import print_comparison, sentence
from tests.tournaments.helpers import cli, write_bot


def comparison(new="steady", old="random", deals=1000, score="wins", **test):
    tournament = as_tournament(
        new, old, "steady", make_setup("merchants", 3), max_deals=deals, move_ms=1000, seed=1, score=score
    )
    return Comparison(tournament, Sprt(**test))


def add_deals(result, counts):
    """How many deals the new bot lost twice, lost and tied, split, won and tied, and won twice."""
    lost, tied, won = [2, 1], [1, 1], [1, 2]
    for pair, count in zip(([lost, lost], [lost, tied], [lost, won], [won, tied], [won, won]), counts, strict=True):
        for _ in range(count):
            result.add_places(pair)
    assert result.deals_by_score() == counts


@pytest.mark.parametrize("field_wins", [0, 0.5])
@pytest.mark.parametrize("alike", [0, 0.9])
def test_the_error_rates_hold_at_both_hypotheses(alike, field_wins):
    test = Sprt(0, 15 if alike else 60, alpha=0.05, beta=0.15)
    assert 0.015 < sequential(test, 0, alike, field_wins, 600)[0] < 0.07
    assert 0.08 < 1 - sequential(test, test.elo1, alike, field_wins, 600)[0] < 0.18


def test_with_only_wins_and_losses_the_ratio_is_the_binomial_one():
    chance = 1 / (1 + 10 ** (-20 / 400))
    expected = 60 * np.log(2 * chance) + 40 * np.log(2 * (1 - chance))
    outcomes = np.array([[0, 1], [1, 0], [0, 0]])
    assert Sprt().llr(outcomes, np.array([40, 60, 500])) == pytest.approx(
        expected * 100 / (100 + CAUTION_DEALS), abs=1e-4
    )


@pytest.mark.parametrize("test", [{"elo0": 20}, {"elo1": float("nan")}, {"elo1": 1e9}, {"alpha": 5}, {"beta": 0}])
def test_a_test_that_makes_no_sense_is_refused(test):
    with pytest.raises(BadInput, match=f"--{next(iter(test))}"):
        Sprt(**test)


def test_the_bots_swap_seats_on_the_same_deal_and_meet_in_every_pair_of_seats():
    seats = set()
    for deal in range(40):
        one, two = swapped_pair(comparison().tournament, deal, "")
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
    same = comparison("random", "random", score="places")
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
    add_deals(result, counts)
    assert sentence(result).startswith(words)


@pytest.mark.parametrize(
    ("counts", "cap", "shows", "words"),
    [
        ([16, 0, 3, 0, 1], 20, "worse", r"steady is worse than random, by \d+ to \d+ Elo .* reached its cap of 20"),
        ([1, 0, 3, 0, 16], 20, "better", r"steady is better than random, by \d+ to \d+ Elo .* no verdict"),
        ([16, 0, 3, 0, 1], 99, "worse", r"So far steady looks worse than random, by .* interrupted after 20"),
        ([9, 0, 3, 0, 8], 20, None, "It is not yet known"),
        ([0, 0, 0, 0, 0], 20, None, "It is not yet known"),
    ],
)
def test_without_a_verdict_it_says_what_the_interval_shows(counts, cap, shows, words):
    result = Comparison(replace(comparison().tournament, deals=cap), Sprt())
    add_deals(result, counts)
    assert (result.as_json()["verdict"], result.as_json()["interval_shows"]) == ("undecided", shows)
    assert re.match(words, sentence(result))


def test_ten_to_one_is_400_elo_here_too():
    result = comparison()
    add_deals(result, [100, 0, 0, 0, 1000])
    assert result.elo()[0] == pytest.approx(400, abs=1)


@pytest.mark.parametrize(("score", "words"), [("wins", "is better than"), ("places", "is worse than")])
def test_the_score_decides_and_a_clear_disagreement_is_told(score, words):
    result = comparison(score=score)
    for _ in range(200):
        for pair in ([[1, 2], [3, 2]], [[3, 2], [3, 2]], [[1, 2], [2, 1]]):
            result.add_places(pair)
    assert sentence(result).startswith(f"steady {words} random")
    assert (
        f"steady wins more often than random, but usually finishes below it. This result goes by {score}"
        in sentence(result)
    )


def test_deals_are_secret_and_no_process_plays_both_games_of_a_pair(tmp_path):
    (tmp_path / "spy.py").write_text(
        "import os\nfrom nightmarket import Bot\n\nclass Spy(Bot):\n"
        "    def start(self, info):\n"
        f"        open({str(tmp_path / 'seen')!r}, 'a').write(f\"{{info['table']}} {{os.getpid()}}\\n\")\n"
        "    def decide(self, view, legal):\n        return legal[0]\n"
    )
    spy = f"{tmp_path}/spy.py:Spy"
    tournament = as_tournament(spy, spy, spy, make_setup("merchants", 3), max_deals=3, move_ms=30000, seed=None)
    result = Comparison(tournament, Sprt())
    run_comparison(result, 1)
    seen = [line.split() for line in (tmp_path / "seen").read_text().splitlines()]
    for deal in range(3):
        pair = swapped_pair(tournament, deal, result.secret)
        first, second = ({pid for table, pid in seen if table == game.table} for game in pair)
        assert len(first) == len(second) == 3 and not first & second
        assert pair[0].deal_seed != swapped_pair(tournament, deal, Comparison(tournament, Sprt()).secret)[0].deal_seed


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


@pytest.mark.parametrize(
    ("new", "ahead", "is_told"), [("steady:bluff=0.2", 0, True), ("steady:bluff=0.2", 1, False), ("steady", 0, False)]
)
def test_settings_that_change_nothing_are_pointed_out(new, ahead, is_told, capsys):
    result = comparison(new, "steady")
    add_deals(result, [0, 0, 30, 0, ahead])
    print_comparison(result)
    assert ("reads them by these names" in capsys.readouterr().out) == is_told
