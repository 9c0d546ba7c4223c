"""Two games that differ only in what a viewer may not know must look the same to it, from the first card dealt."""

from contextlib import suppress
from functools import cache
from random import Random

import pytest

from nightmarket.games.catalogue import installed_games, make_setup
from nightmarket.games.chance import ReplayChance
from nightmarket.games.errors import BadInput
from nightmarket.games.event_log import SPECTATOR
from nightmarket.games.match import Match
from nightmarket.games.records import split_move
from tests.games.suite import ADAPTERS, every_table, finished


def watch(setup, record, look):
    """What `look` gives at each event of a record and after each move, in one list for the deal and one a move."""
    seen = [[]]
    match = Match(setup, ReplayChance(record["chance"]), lambda match: seen[-1].append(look(match, True)))
    seen[-1].append(look(match, False))
    for entry in record["moves"]:
        seen.append([])
        match.play(*split_move(entry))
        seen[-1].append(look(match, False))
    return seen


@cache
def events_by_move(setup, seed):
    match = finished(setup, seed)
    events = match.log.all_told()
    counts = watch(setup, match.record(), lambda match, _: len(match.log.events))
    return [[events[count - 1] for count in move[:-1]] for move in counts]


def find_leak(setup, seed, viewer, most_twins=None, planted=None):
    """The first pair of sights that tells a game from one of its twins, or None."""

    def look(match, at_event):
        state, log = match.state, match.log
        told = log.seen_by(viewer, len(log.events) - 1) if at_event else state.legal(viewer)
        return state.view(viewer), told, planted and planted(match, viewer)

    rng, record = Random(seed), finished(setup, seed).record()
    secrets = ADAPTERS[setup.game.name].Secrets(record, setup.pack.content, events_by_move(setup, seed), viewer)
    cuts = secrets.cuts()
    if most_twins is not None:
        cuts = rng.sample(cuts, min(most_twins, len(cuts)))
    truth, differs = watch(setup, record | {"moves": record["moves"][: max(cuts)]}, look), False
    for cut in cuts:
        twin = secrets.twin(cut, rng)
        differs = differs or twin["chance"] != record["chance"]
        for real, other in zip(truth[: cut + 1], watch(setup, twin, look), strict=True):
            if real != other:
                return real, other
    assert differs, "no twin differs from the game, so nothing was checked"
    return None


@every_table
def test_no_seat_or_spectator_can_tell_a_game_from_its_twins(setup):
    for viewer in range(SPECTATOR, setup.players):
        assert find_leak(setup, 1, viewer, most_twins=2) is None


@pytest.mark.parametrize("game", installed_games())
def test_no_card_shows_at_any_moment_of_its_hidden_life(game):
    setup = make_setup(game, variants=installed_games()[game].variants)
    for viewer in (SPECTATOR, 0):
        assert find_leak(setup, 3, viewer) is None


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
    assert any(find_leak(setup, seed, 0, planted=MERCHANTS_LEAKS[leak]) for seed in range(0, 40, 2))


def test_what_a_seat_may_know_is_no_leak():
    setup = make_setup("merchants", 4, ["guarantor"])
    assert find_leak(setup, 1, 2, most_twins=8, planted=MERCHANTS_LEAKS["a rival's hand"]) is None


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
    assert any(find_leak(setup, seed, 0, planted=PAWNSHOP_LEAKS[leak]) for seed in range(4))
