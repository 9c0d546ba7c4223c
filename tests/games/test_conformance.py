"""What every game must do, with every number of seats and every choice of variants."""

import json
from itertools import islice
from random import Random

import msgpack
import pytest

from nightmarket.games.base import Pack
from nightmarket.games.chance import SeededChance
from nightmarket.games.errors import IllegalMove
from nightmarket.games.event_log import SPECTATOR
from nightmarket.games.match import Match
from nightmarket.games.records import replay, split_move
from tests.games.suite import ADAPTERS, choose, every_table, finished, positions

pytestmark = every_table
NONSENSE = ["", " ", "PASS", "pass ", "pass 1", "0", "\0"]


def attributes(thing):
    return {name: value for name in dir(thing) if name[:2] != "__" and not callable(value := getattr(thing, name))}


def contents(thing, mutables=None):
    """All that a state holds, as plain data. The id of each part that can change is added to `mutables`."""
    if isinstance(thing, int | str | Pack | None):
        return thing
    if mutables is not None and not isinstance(thing, tuple):
        mutables.add(id(thing))
    if isinstance(thing, list | tuple):
        return [contents(item, mutables) for item in thing]
    items = thing if isinstance(thing, dict) else attributes(thing)
    return {key: contents(value, mutables) for key, value in items.items()}


def states(setup, seed, every=1):
    """The states of a seeded game, without a log."""
    state = setup.start(SeededChance(seed))
    for number, entry in enumerate(finished(setup, seed).moves):
        if number % every == 0:
            yield state
        state.apply(*split_move(entry))
    yield state


def views(state):
    return [state.view(seat) for seat in (SPECTATOR, *range(state.players))]


def test_cards_are_conserved_and_every_game_ends_with_places(setup):
    adapter = ADAPTERS[setup.game.name]
    printed = adapter.printed(setup.pack.content)
    for seed in range(6):
        for state in states(setup, seed):
            assert adapter.census(state) == printed
        places = state.places()
        assert state.is_over() and state.asked() == [] and len(places) == setup.players
        assert all(place == 1 + sum(other < place for other in places) for place in places)


def test_every_listed_move_is_accepted_and_the_default_is_listed(setup):
    for seed in range(2):
        for state in states(setup, seed):
            for seat in range(setup.players):
                legal = state.legal(seat)
                assert bool(legal) == (seat in state.asked())
                assert len(set(legal)) == len(legal)
                assert not legal or state.default_move(seat) in legal
            for move in state.legal(state.actor):
                state.copy().apply(state.actor, move)


def test_any_other_move_is_refused_and_changes_nothing(setup):
    rng = Random(0)
    known = sorted({move for seed in range(2) for state in states(setup, seed) for move in state.legal(state.actor)})
    for state in states(setup, 1, every=3):
        before, legal = contents(state), state.legal(state.actor)
        tries = [(state.actor, move) for move in NONSENSE + rng.sample(known, 25) if move not in legal]
        tries += [(seat, move) for seat in range(-1, setup.players + 1) if seat != state.actor for move in legal[:2]]
        for seat, move in tries:
            with pytest.raises(IllegalMove):
                state.apply(seat, move)
        assert contents(state) == before


def test_a_copy_is_equal_and_shares_nothing(setup):
    def check(state):
        ours, theirs = set(), set()
        copy = state.copy()
        assert contents(state, ours) == contents(copy, theirs)
        assert not ours & theirs

    for state in states(setup, 1, every=3):
        check(state)
    check(finished(setup, 1).state)  # this one has a log


def test_a_copy_plays_on_to_the_same_end(setup):
    match = finished(setup, 1)
    middle = len(match.moves) // 2
    original = next(islice(states(setup, 1), middle, None))
    before, copy = contents(original), original.copy()
    for entry in match.moves[middle:]:
        copy.apply(*split_move(entry))
    assert copy.summary() == match.state.summary()
    assert contents(original) == before


def test_a_record_replays_to_the_same_end(setup):
    for seed in range(4):
        match = finished(setup, seed)
        again = replay(json.loads(json.dumps(match.record())))
        assert again.state.summary() == match.state.summary()
        assert again.log.all_told() == match.log.all_told()
        assert again.record() == match.record()


def test_views_are_fresh_and_cross_the_wire_unchanged(setup):
    def spoil(data):
        if isinstance(data, dict | list):
            for part in data.values() if isinstance(data, dict) else data:
                spoil(part)
            data.clear()

    for state in states(setup, 1, every=7):
        before, seen = contents(state), views(state)
        assert msgpack.unpackb(msgpack.packb(seen)) == seen
        spoil(seen)
        assert contents(state) == before
    events = finished(setup, 1).log.all_told()
    assert msgpack.unpackb(msgpack.packb(events)) == events
    assert [event["n"] for event in events] == list(range(1, len(events) + 1))


def test_a_sample_gives_the_same_view_and_moves(setup):
    adapter, rng = ADAPTERS[setup.game.name], Random(0)
    printed = adapter.printed(setup.pack.content)
    for state in states(setup, 1):
        for seat in {state.actor, rng.randrange(SPECTATOR, setup.players)}:
            sample = setup.sample(state.view(seat), rng)
            assert sample.view(seat) == state.view(seat)
            assert adapter.census(sample) == printed
            if seat in state.asked():
                assert sample.legal(seat) == state.legal(seat)
            if not sample.is_over():
                sample.step(rng.choice(sample.actions()))


def test_nothing_that_anyone_sees_changes_within_a_window(setup):
    waiting, before = [], None
    for match in positions(setup, 1):
        state = match.state
        if waiting and match.moves[-1].endswith(" pass"):
            assert state.asked() == waiting
            assert (views(state), len(match.log.events), [state.legal(seat) for seat in waiting]) == before
        waiting = state.asked()[1:]
        if waiting:
            before = views(state), len(match.log.events), [state.legal(seat) for seat in waiting]


def test_the_order_in_which_answers_arrive_does_not_matter(setup):
    rng = Random(0)
    in_order, shuffled = Match(setup, SeededChance(0)), Match(setup, SeededChance(0))
    while not in_order.state.is_over():
        answers = [(seat, choose(in_order.state.legal(seat), rng, calm=True)) for seat in in_order.state.asked()]
        for seat, move in answers:
            in_order.play(seat, move)
            if move != "pass":
                break
        played = len(shuffled.moves)
        for seat, move in rng.sample(answers, len(answers)):
            assert len(shuffled.moves) == played
            if shuffled.answer(seat, move):
                break
            with pytest.raises(IllegalMove):
                shuffled.answer(seat, move)
        assert shuffled.moves == in_order.moves
    assert shuffled.log.all_told() == in_order.log.all_told()
