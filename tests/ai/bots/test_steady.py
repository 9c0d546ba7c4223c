from collections import Counter

import pytest

from benchmarks.strength import AlwaysChallenges, measure
from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play
from nightmarket.ai.merchants.odds import bluff_chance
from nightmarket.games.catalogue import make_setup
from nightmarket.games.merchants.sample import known_state
from nightmarket.games.records import replay
from tests.games.suite import every_table

STEADY = load_bot("steady")
GAMES = 200  # the first of the benchmark's 1,000; the whole interval must clear the mark


def test_steady_beats_three_random_players():
    strength = measure(make_setup("merchants", 4), STEADY, load_bot("random"), GAMES)
    assert strength.wins - strength.margin >= 0.75


def test_always_challenging_does_not_pay_against_three_steady_players():
    strength = measure(make_setup("merchants", 4), lambda game: AlwaysChallenges(), STEADY, GAMES)
    assert strength.wins + strength.margin < 0.25


@every_table
def test_steady_plays_legally_at_every_table_and_repeats_itself(setup):
    bots = [STEADY] * (setup.players - 1) + [load_bot("random")]
    games = [play(setup, bots, seed).moves for seed in "aabc"]
    assert games[0] == games[1] != games[2]


def test_steady_uses_the_whole_game():
    setup = make_setup("merchants", 4, ["guarantor"])
    figures, events = Counter(), []
    for seed in range(20):
        match = play(setup, [STEADY] * 4, str(seed))
        events += match.log.events
        for seat in match.figures():
            figures.update(seat)
    assert 0.15 < figures["bluffs"] / figures["batches"] < 0.6
    assert 0.05 < figures["challenges"] / figures["windows"] < 0.35
    assert figures["challenges_won"] > figures["challenges"] / 2
    assert any(event["kind"] == "guarantee" for event in events)
    assert {event["skill"] for event in events if event["kind"] == "skill"} == set(setup.pack.skill_names)


def claim(product, moves):
    """What seat 1 knows of a batch by seat 0, when the pack has 16 of each letter."""
    chance = {"products": [product], "ingredients": list("CCDDEEEEBBBB"), "skills": ["red-envelope"] * 3}
    record = {"format": 1, "game": "merchants", "players": 3, "chance": chance, "moves": [*moves, "0 stop"]}
    state = replay(record).state
    return known_state(state.pack, state.view(1))


def test_card_counting():
    state = claim("fried-dough", ["0 place C"])
    assert bluff_chance(state, 1) == pytest.approx(60 * 59 * 58 * 57 / (76 * 75 * 74 * 73))
    state.ingredient_pile = [state.pack.card_names.index(card) for card in "Aa" * 8]
    assert bluff_chance(state, 1) == 1
    assert bluff_chance(claim("miracle-cure", ["0 place C as C"]), 1) == 0


def test_steady_wins_nearly_every_two_seat_pawnshop_game_against_random():
    strength = measure(make_setup("pawnshop", 2), STEADY, load_bot("random"), GAMES)
    assert strength.wins - strength.margin >= 0.95
