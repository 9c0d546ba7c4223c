"""`tournament review`, mostly on a game whose costs are known."""

import json
import shlex
from collections import Counter

import pytest

from nightmarket.ai.coach import evaluators
from nightmarket.ai.coach import review as judge
from nightmarket.games.errors import BadInput
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.tools.review import sample as sampling
from nightmarket.tournaments.tools.review import worker
from nightmarket.tournaments.tools.review.habits import Finding, JudgedGame, find_habits
from nightmarket.tournaments.tools.review.output import review_json, review_lines
from nightmarket.tournaments.tools.review.sample import ReviewSample
from nightmarket.tournaments.tools.review.worker import judge_game
from tests.tournaments.helpers import cli, play, write_bot, write_file

# Each seat rolls three times, and the higher sum wins. `low` is a worse die, and the other three are alike.
DICE = """
from nightmarket import GamePlugin, Rules, places_from_scores

class Dice(Rules):
    name, title, summary, seats, default_players, version = "dice", {"en": "Dice"}, "Roll.", (2, 2), 2, 1

    def set_up(self):
        self.sums, self.rolls, self.asked = [0, 0], 0, [0]

    def legal_moves(self, seat):
        return ["red", "green", "blue", "low"]

    def default_move(self, seat):
        return "low"

    def play(self, seat, move):
        self.sums[seat] += self.roll(move, 2 if move == "low" else 6)
        self.rolls += 1
        self.asked = [self.rolls % 2] if self.rolls < 6 else []

    def places(self):
        return places_from_scores(self.sums)

    def view(self, seat):
        return {"sums": list(self.sums), "rolls": self.rolls}

    def sample(self, view, rng):
        self.sums, self.rolls = list(view["sums"]), view["rolls"]

    def hidden_from(self, seat):
        return {}

PLUGIN = GamePlugin(Dice)
"""


@pytest.fixture
def dice_cup(install_plugin, tmp_path):
    def run(body, deals, rival="random"):
        path = write_file(tmp_path, f"deals = {deals}", mine=write_bot(tmp_path, body), rival=f'bot = "{rival}"')
        game = install_plugin("dice", DICE)
        path.write_text(path.read_text().replace("merchants", game).replace("players = 3", "players = 2"))
        play(path)
        return path.with_suffix(".db")

    return run


def judged(database, entrant, games=None):
    sample = ReviewSample(database, entrant, games)
    sample.judged = list(map(judge_game, sample.jobs))
    return sample


def test_a_planted_habit_is_found_and_its_examples_open(dice_cup):
    database = dice_cup("return 'low' if view['rolls'] < 2 else 'red'", deals=9)
    done = cli("tournament", "review", "--db", database, "--entrant", "Mine", "--games", 16, "--workers", 2, "--json")
    found = json.loads(done.stdout)
    assert (found["games"], found["games_played"], found["decisions"]) == (16, 18, 48)
    assert found["habits"] and all(habit["kind"].startswith("played `low` when") for habit in found["habits"])
    assert 0.1 < sum(habit["cost"] for habit in found["habits"]) < 0.3
    habit = found["habits"][0]
    assert 3 <= habit["times"] <= habit["chances"] == 16
    example = habit["examples"][0]
    opened = json.loads(cli(*shlex.split(example["command"])[1:], "--json").stdout)
    assert opened["view"]["rolls"] == opened["view"]["seat"] == example["seat"] == example["move"] - 1


def test_neither_noise_nor_the_reviewers_own_play_is_a_habit(dice_cup):
    database = dice_cup("return 'red'", deals=8, rival="expert:iterations=120")
    for entrant in ("mine", "rival"):
        sample = judged(database, entrant)
        findings = [finding for game in sample.judged for finding in game.findings]
        # Luck favoured another move many times, by a gap that fresh deals do not bear out.
        assert len(findings) >= 3
        assert sum(each.cost for each in findings) < sum(each.rough_cost for each in findings) / 2
        assert "No habit stands out" in "\n".join(review_lines(sample, str))


def test_moves_played_for_a_faulting_bot_are_not_judged(dice_cup, monkeypatch):
    database = dice_cup("return {2: 'red', 4: 'low'}.get(view['rolls'], 'oops')", deals=2)
    found = review_json(judged(database, "mine"), str)
    assert (found["games"], found["games_played"], found["decisions"], found["habits"]) == (2, 4, 4, [])
    assert "Forfeited games are left out" in found["notes"][0] and "Default moves" in found["notes"][1]
    assert "so expert judged them" in found["notes"][2]
    monkeypatch.setattr(worker, "notes_of_game", lambda seats: [])  # as in an earlier release's database
    assert review_json(judged(database, "mine"), str)["decisions"] == 2


def test_the_sample_is_blind_to_results_and_the_clock_cuts_only_the_default(dice_cup, monkeypatch):
    database = dice_cup("return 'red'", deals=20)
    monkeypatch.setattr(sampling, "DEFAULT_SECONDS", 0)
    quick, asked = ReviewSample(database, "mine"), ReviewSample(database, "mine", 12)
    for sample in (quick, asked):
        sample.judge(1, lambda: None)
    assert quick.ran_out_of_time and 1 <= len(quick.judged) < 40
    assert len(asked.judged) == 12 and {0, 1} <= {game.win for game in asked.judged}
    assert asked.jobs == quick.jobs[:12] and max(job.game.deal for job in asked.jobs) > 6
    with pytest.raises(BadInput, match="has played no game"):
        ReviewSample(database, "(fill)")


def test_always_challenging_comes_first_in_merchants(tmp_path, monkeypatch):
    # By the expert, since how often the champion itself challenges changes with its training.
    monkeypatch.setattr(evaluators, "trained_network", lambda setup: None)
    monkeypatch.setattr(judge, "VERDICT_SHARE", 1 / 700)
    body = """if "challenge" in legal: return "challenge"
self.steady = getattr(self, "steady", None) or self.builtin("steady")
return self.steady.decide(view, legal)"""
    path = write_file(tmp_path, "deals = 2", mine=write_bot(tmp_path, body), house='bot = "steady"')
    path.write_text(path.read_text().replace("players = 3", "players = 4"))
    play(path)
    text = "\n".join(review_lines(judged(tmp_path / "cup.db", "mine", 3), str))
    assert "\n1. It challenged when passing was better.\n" in text, text
    assert "drawn at random, won or lost" in text


def test_a_habits_cost_counts_the_findings_that_fresh_deals_turned_down():
    def game(deal, cost):
        finding = Finding("slipped", GameKey(0, deal, 0, 0), 0, [], 1, ["a"], ["b"], deal, cost, 0.01)
        return JudgedGame(0, False, 5, Counter(slipped=2), [finding])

    (habit,) = find_habits([game(deal, cost) for deal, cost in enumerate([0.3, 0.2, 0.1, 0.1, -0.2])])
    assert (habit.times, habit.chances, habit.cost) == (4, 10, pytest.approx(0.1))
    assert [example.game.deal for example in habit.examples] == [3, 2, 1]
    assert find_habits([game(deal, 0.1 - deal % 2 * 0.2) for deal in range(10)]) == []
