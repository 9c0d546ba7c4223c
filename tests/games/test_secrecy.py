"""The leak test finds each leak that is planted in the built-in games."""

from contextlib import suppress

import pytest

from nightmarket.games.catalogue import make_setup
from nightmarket.games.conformance.leaks import find_leak
from nightmarket.games.errors import BadInput
from tests.games.suite import trial_of


def last_event(match, kind, key):
    event = match.log.events[-1]
    return match.log.seen_by(event["seat"], event["n"] - 1)[0][key] if event["kind"] == kind else None


def cards_owned(match, viewer):
    return [card for card, owner in zip(match.state.cards, match.state.owners, strict=True) if owner == viewer]


MERCHANTS_LEAKS = {
    "a rival's hand": lambda match, viewer: sorted(match.state.hands[2]),
    "a rival's skills": lambda match, viewer: sorted(match.state.skills[2]),
    "hands, only during the deal": lambda match, viewer: match.state.turns == 0 and sorted(match.state.hands[2]),
    "whether the line has a fake": lambda match, viewer: any(map(match.state.is_fake, range(len(match.state.cards)))),
    "what is left in the deck": lambda match, viewer: match.state.ingredient_deck.count(0),
    "the card in a place event": lambda match, viewer: last_event(match, "place", "card"),
    "the cards in a peek event": lambda match, viewer: last_event(match, "peek", "cards"),
    "the skill in a draw event": lambda match, viewer: last_event(match, "draw_skill", "skill"),
    "a batch, to its guarantor": cards_owned,
}


@pytest.mark.parametrize("leak", MERCHANTS_LEAKS)
def test_a_planted_leak_is_found(leak):
    setup = make_setup("merchants", 4, ["guarantor"])
    assert any(find_leak(trial_of(setup), seed, 0, also_sees=MERCHANTS_LEAKS[leak]) for seed in range(0, 40, 2))


def test_what_a_seat_may_know_is_no_leak():
    setup = make_setup("merchants", 4, ["guarantor"])
    assert find_leak(trial_of(setup), 1, 2, most_twins=8, also_sees=MERCHANTS_LEAKS["a rival's hand"]) is None


PAWNSHOP_LEAKS = {
    "a rival's function cards": lambda match, viewer: match.state.shops[1].held.copy(),
    "the function deck": lambda match, viewer: sorted(match.state.function_deck),
    "the card in a draw event": lambda match, viewer: last_event(match, "draw_function", "card"),
    "the card under the top": lambda match, viewer: next_good(match.state.copy()),
}


def next_good(state):
    with suppress(BadInput):  # the record lists no more
        return state.draw(state.goods.stream, state.goods.deck, state.goods.names)


@pytest.mark.parametrize("leak", PAWNSHOP_LEAKS)
def test_a_planted_pawnshop_leak_is_found(leak):
    setup = make_setup("pawnshop", 3, ["advanced"])
    assert any(find_leak(trial_of(setup), seed, 0, also_sees=PAWNSHOP_LEAKS[leak]) for seed in range(4))
