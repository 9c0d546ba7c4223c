"""The parts of the Merchants rules that the sample records cannot reach."""

from collections import Counter
from itertools import permutations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightmarket.games.catalogue import make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.match import Match
from nightmarket.games.merchants.rules.arrange import best_faults
from nightmarket.games.records import replay
from tests.games.small_packs import merchants_pack as small_pack
from tests.games.suite import positions


def brute_force(cards, letters):
    size = len(letters)
    reachable = set()
    for order in set(permutations(cards)):
        faults = [(card // 2 != letters[slot % size]) + card % 2 for slot, card in enumerate(order)]
        reachable.add(tuple(sum(faults[first : first + size]) for first in range(0, len(cards), size)))
    return {
        one for one in reachable if not any(other != one and all(map(int.__le__, other, one)) for other in reachable)
    }


@st.composite
def lines(draw):
    size, sets = draw(st.sampled_from([(2, 2), (3, 2), (2, 3), (1, 5), (5, 1), (4, 2), (2, 4)]))
    letters = draw(st.lists(st.integers(0, 2), min_size=size, max_size=size))
    return draw(st.lists(st.integers(0, 7), min_size=size * sets, max_size=size * sets)), letters


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(lines())
def test_arrange_lists_what_brute_force_finds(line):
    assert sorted(best_faults(*line)) == sorted(brute_force(*line))


def test_the_game_ends_when_a_supplier_has_no_cards():
    # The six hands hold the whole deck, so nobody refills while the line grows, and seat 0 lays all four cards.
    pack = small_pack(pure=6, tainted=6) | {"products": [{"id": "long", "recipe": "P" * 9, "sets": 2, "price": 1}]}
    match = Match(make_setup("merchants", 6, pack=pack), SeededChance(0))
    for seat in range(6):
        while match.state.hands[seat] and not (seat and match.state.has_laid and len(match.state.cards) != 9):
            match.play(seat, match.state.legal(seat)[0])
        match.play(seat, "stop")
        while match.state.window:
            match.play(match.state.actor, "pass")
    end = match.log.events[-1]
    assert (end["kind"], end["reason"], end["winner"]) == ("end", "no_cards", None)
    assert match.state.turns == 6
    cash = match.state.cash
    assert match.state.places() == [1 + sum(other > own for other in cash) for own in cash]
    assert replay(match.record()).state.summary() == match.state.summary()


@pytest.mark.parametrize("seed", range(1, 12, 2))
def test_a_sample_after_a_reshuffle_keeps_old_cards_out_of_the_deck_and_new_ones_out_of_old_places(seed):
    setup, rng, checked = make_setup("merchants", 5, pack=small_pack()), Random(seed), 0
    for match in positions(setup, seed):
        state, shuffle = match.state, match.state.ingredient_shuffle
        if shuffle is None or len(match.moves) % 3:
            continue
        for viewer in (0, 3):
            sampled = setup.sample(state.view(viewer), rng)
            new = Counter(shuffle.cards) - Counter(shuffle.drawn[viewer])
            old = Counter(setup.pack.ingredient_deck) - Counter(shuffle.cards) - Counter(shuffle.held[viewer])
            idle = [seat for seat in range(5) if seat != viewer and not shuffle.drawn[seat]]
            early = [sampled.cards[slot] for slot in range(shuffle.line) if not state.has_seen(viewer, slot)]
            assert Counter(sampled.ingredient_deck) <= new
            assert Counter(early + [card for seat in idle for card in sampled.hands[seat]]) <= old
            checked += 1
    assert checked
