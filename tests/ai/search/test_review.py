from random import Random

import pytest

from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play
from nightmarket.ai.search import review as reviewing
from nightmarket.ai.search.plan_search import Plan, Planner, SearchProblem
from nightmarket.ai.search.review import RatedChoice, choices_of, review
from nightmarket.games.catalogue import installed_games, make_setup
from nightmarket.games.conformance.game_checks import checks_for
from nightmarket.games.records import replay
from tests.games.suite import finished


def opening(*moves):
    """Fried dough wants A B A, and seat 0 holds two pure cards of each letter."""
    chance = {
        "products": ["fried-dough"],
        "die": [6],
        "ingredients": list("AABBCCDDEEccdde"),
        "skills": ["retest", "shakedown", "retest"],
    }
    return {"format": 1, "game": "merchants", "players": 3, "chance": chance, "moves": [f"0 {move}" for move in moves]}


def test_a_blunder_that_the_expert_would_never_list_is_found():
    blunder = ["place B", "place A", "place B", "stop"]  # three fakes, from a hand that held the true set
    (mistake,) = review(opening(*blunder), 0, 4000).mistakes
    assert mistake.played == blunder and mistake.better[0] == "place A"
    assert mistake.cost - mistake.margin > 0.03
    sound = review(opening(*mistake.better), 0, 1000)
    assert (sound.mistakes, sound.judged) == ([], 1)


def test_a_batch_that_a_stand_in_had_a_part_in_is_not_judged():
    judgement = review(opening("place B", "place A", "place B", "stop") | {"stood_in": [4]}, 0, 100)
    assert (judgement.mistakes, judgement.judged) == ([], 0)


def test_a_skill_is_not_blamed_for_the_batch_that_rules_of_thumb_would_lay_after_it(monkeypatch):
    def play_out(state, actions):
        return 0.5 if state.move_text(actions[-1]) == "stop" else 0.1

    class Sloppy(SearchProblem):
        def __init__(self, real):
            self.plans, self.deal, self.can_follow, self.play_out = real.plans, real.deal, real.can_follow, play_out

    begin = reviewing._begin_evaluation
    monkeypatch.setattr(reviewing, "_begin_evaluation", lambda choice, problem: begin(choice, Sloppy(problem)))
    record = opening("skill shakedown 1")
    record["chance"]["skills"] = ["shakedown", "retest", "retest"]
    judgement = review(record, 0, 500)
    assert (judgement.mistakes, judgement.judged) == ([], 1)


def test_a_pawnshop_turn_thrown_away_is_found():
    steady = load_bot("steady")
    match = play(make_setup("pawnshop", 2), [steady, steady], "a")
    claim = max(index for index, move in enumerate(match.moves) if " claim" in move)
    seat = int(match.moves[claim][0])
    start = max(index for index in range(claim) if int(match.moves[index][0]) != seat) + 1
    record = match.record() | {"moves": [*match.moves[:start], f"{seat} coins"]}
    worst = review(record, seat, 500).mistakes[0]
    assert (worst.played, worst.seen) == (["coins"], len(replay(record | {"moves": match.moves[:start]}).log.events))
    assert any(move.startswith("claim") for move in worst.better)


@pytest.mark.parametrize("game", installed_games())
def test_games_that_look_alike_to_a_seat_get_the_same_review(game, monkeypatch):
    monkeypatch.setattr(reviewing, "CLEAR_GAP", 0)  # so that a quick review has figures to compare
    monkeypatch.setattr(reviewing, "LEAST_COST", 0)
    monkeypatch.setattr(reviewing, "MOST_DECISIONS", 3)
    setup, rng = make_setup(game, 3, installed_games()[game].variants), Random(0)
    record = finished(setup, 3).record()
    secrets = checks_for(setup).twins(finished(setup, 3), 0)
    pairs = ((record | {"moves": record["moves"][:cut]}, secrets.twin(cut, rng)) for cut in secrets.cuts() if cut > 30)
    real, twin = next(pair for pair in pairs if replay(pair[0]).state.summary() != replay(pair[1]).state.summary())
    judgement = review(real, 0, 60)
    assert judgement.mistakes and judgement == review(twin, 0, 60)


class Noise(SearchProblem, Planner):
    """Every plan is as good as any other, and each playout is the toss of a coin."""

    def __init__(self, pack, players):
        self.rng = Random(0)

    def problem(self, view):
        return self

    def plans(self, budget):
        return [Plan([action]) for action in range(10)]

    def deal(self, seed):
        return self

    def play_out(self, state, actions):
        return float(self.rng.random() < 0.5)

    def copy(self):
        return self


def test_luck_in_the_playouts_is_not_called_a_mistake(monkeypatch):
    monkeypatch.setattr(reviewing, "planner_for", lambda setup: Noise(setup.pack, setup.players))
    judgement = reviewing.find_mistakes(
        make_setup("merchants"), [], [RatedChoice(seen, {}, []) for seen in range(150)], 20_000
    )
    assert (judgement.mistakes, judgement.judged, judgement.skipped) == ([], 120, 30)


def test_a_choice_is_a_whole_batch_and_an_unfinished_one_is_left_out():
    assert [choice.moves for choice in choices_of(replay(opening("place A", "stop")), 0)] == [["place A", "stop"]]
    assert choices_of(replay(opening("place A")), 0) == []
