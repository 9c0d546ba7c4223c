from random import Random

import pytest
from msgspec.structs import replace

from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play
from nightmarket.ai.champion.advice import advise
from nightmarket.ai.coach import evaluators
from nightmarket.ai.coach import review as reviewing
from nightmarket.ai.coach.choices import RatedChoice, choices_of
from nightmarket.ai.coach.findings import fact
from nightmarket.ai.coach.review import review
from nightmarket.ai.search.plan_search import Plan, Planner, SearchProblem
from nightmarket.games.catalogue import installed_games, make_setup
from nightmarket.games.conformance.game_checks import checks_for
from nightmarket.games.records import replay
from nightmarket.net.protocol.game_frames import SeatFeed
from tests.games.suite import finished


def opening(*moves, product="fried-dough", hand="AABB"):
    """Fried dough wants A B A, and seat 0 holds two pure cards of each letter."""
    chance = {
        "products": [product],
        "die": [6],
        "ingredients": list(hand + "CCDDEEccdde"),
        "skills": ["retest", "shakedown", "retest"],
    }
    return {"format": 1, "game": "merchants", "players": 3, "chance": chance, "moves": [f"0 {move}" for move in moves]}


def sale_thrown_away():
    """Three fakes, from a hand that held the whole set."""
    return opening("place A", "place E", "place E", "stop", product="pepper-bun", hand="EABE")


@pytest.fixture
def no_network(monkeypatch):
    monkeypatch.setattr(evaluators, "trained_network", lambda setup: None)


@pytest.mark.parametrize("by_champion", [True, False])
def test_a_blunder_that_the_judge_would_never_list_is_found(by_champion, request):
    if not by_champion:
        request.getfixturevalue("no_network")
    judgement = review(sale_thrown_away(), 0, 1200 if by_champion else 3000)
    (mistake,) = judgement.mistakes
    assert judgement.by_champion == by_champion and judgement.worst_habit() == [mistake]
    assert mistake.played == ["place A", "place E", "place E", "stop"] and mistake.reasons
    assert mistake.cost - mistake.margin > 0.02
    sound = review(opening(*mistake.better, product="pepper-bun", hand="EABE"), 0, 600)
    assert (sound.mistakes, sound.judged) == ([], 1)


def test_the_move_that_a_hint_gives_is_never_called_a_mistake(monkeypatch):
    match = replay(sale_thrown_away())
    (choice,) = choices_of(match, 0)
    start, events = SeatFeed(match, "1", 0).start(list("abc"), 7), match.log.seen_by(0)
    decision = evaluators.Evaluator(match.setup, events).decision(choice)
    assert not decision.is_usual and not decision.is_advised()
    advised = decision.lookahead.move_texts(evaluators.advised_plan(decision.lookahead, "merchants"))
    assert advised == advise(start, events[: choice.seen], choice.view)["moves"]

    monkeypatch.setattr(evaluators, "advised_plan", lambda lookahead, game: decision.played)
    assert review(sale_thrown_away(), 0, 1200).mistakes == []


def test_a_quick_verdict_of_the_champions_finds_the_same_blunder():
    (verdict,) = reviewing.judge_decisions(replay(sale_thrown_away()), 0)
    assert verdict.better in verdict.others and verdict.cost > verdict.error > 0


def test_the_die_changes_what_is_said_of_luck_and_no_judgement(monkeypatch):
    def with_die(face):
        record = opening("place A", "place c", "place d", "stop", "arrange 4", hand="Acde")
        record["chance"] |= {"die": [face], "products": ["fried-dough", "nougat"]}
        record["chance"]["ingredients"] += list("aab")
        record["moves"] += ["1 pass", "2 pass", "0 pass"]
        return review(record, 0, 600)

    monkeypatch.setattr(reviewing, "CLEAR_GAP", 0)
    monkeypatch.setattr(reviewing, "LEAST_COST", 0)
    lucky, unlucky = with_die(6), with_die(1)
    assert lucky.mistakes[0].came_off == fact("roll_passed", die=6, faults=4)
    assert replace(lucky.mistakes[0], came_off=None) == unlucky.mistakes[0]
    assert [each.luck.dice.values["good"] for each in (lucky, unlucky)] == [1, 0]
    assert unlucky.luck.worst is None

    monkeypatch.setattr(evaluators, "USUAL_SHARE", 0)  # as if the champion played that way
    sound = with_die(1)
    assert not sound.mistakes and sound.luck.worst.outcome == fact("roll_failed", die=1, faults=4)


def test_the_champions_own_mixed_play_is_seldom_called_a_mistake():
    match = play(make_setup("merchants", 3), [load_bot("champion:iterations=0")] * 3, "a")
    judgement = review(match.record(), 0, 600)
    assert len(judgement.mistakes) <= 1 and judgement.judged >= 8


def test_a_batch_that_a_stand_in_had_a_part_in_is_not_judged():
    judgement = review(opening("place B", "place A", "place B", "stop") | {"stood_in": [4]}, 0, 100)
    assert (judgement.mistakes, judgement.judged) == ([], 0)


def test_a_skill_is_not_blamed_for_the_batch_that_rules_of_thumb_would_lay_after_it(monkeypatch, no_network):
    def play_out(state, actions):
        return 0.5 if state.move_text(actions[-1]) == "stop" else 0.1

    class Sloppy(SearchProblem):
        def __init__(self, real):
            self.plans, self.deal, self.can_follow, self.play_out = real.plans, real.deal, real.can_follow, play_out

    expert = evaluators.ExpertDecision
    monkeypatch.setattr(evaluators, "ExpertDecision", lambda choice, problem: expert(choice, Sloppy(problem)))
    record = opening("skill shakedown 1")
    record["chance"]["skills"] = ["shakedown", "retest", "retest"]
    judgement = review(record, 0, 500)
    assert (judgement.mistakes, judgement.judged) == ([], 1)


def test_a_pawnshop_turn_thrown_away_is_found():
    steady = load_bot("steady")
    match = play(make_setup("pawnshop", 2), [steady, steady], "b")  # the last turn wins it, from a point behind
    before = match.moves[: max(index for index, move in enumerate(match.moves) if move[0] == "0") + 1]
    match = replay(match.record() | {"moves": [*before, "1 coins"]})
    (worst,) = reviewing.review_choices(match.setup, match.log.seen_by(1), choices_of(match, 1)[-1:], 500).mistakes
    assert (worst.played, worst.seen) == (["coins"], len(replay(match.record() | {"moves": before}).log.events))
    assert (worst.chance, worst.cost, worst.habit) == (0, 1, "idle_coins") and worst.reasons


@pytest.mark.parametrize("game", installed_games())
def test_games_that_look_alike_to_a_seat_get_the_same_review(game, monkeypatch):
    monkeypatch.setattr(reviewing, "CLEAR_GAP", 0)  # so that a quick review has figures to compare
    monkeypatch.setattr(reviewing, "LEAST_COST", 0)
    monkeypatch.setattr(reviewing, "MOST_DECISIONS", 4)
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


def test_luck_in_the_playouts_is_not_called_a_mistake(monkeypatch, no_network):
    monkeypatch.setattr(evaluators, "planner_for", lambda setup: Noise(setup.pack, setup.players))
    judgement = reviewing.review_choices(
        make_setup("merchants"), [], [RatedChoice(seen, {"seat": 0}, []) for seen in range(150)], 20_000
    )
    assert (judgement.mistakes, judgement.judged, judgement.skipped) == ([], 120, 30)


def test_a_choice_is_a_whole_batch_and_an_unfinished_one_is_left_out():
    assert [choice.moves for choice in choices_of(replay(opening("place A", "stop")), 0)] == [["place A", "stop"]]
    assert choices_of(replay(opening("place A")), 0) == []
