"""Positions as bot authors get them, in the built-in games and in a plug-in."""

import copy
import pickle
from itertools import combinations
from pathlib import Path
from random import Random

import numpy as np
import pytest

from nightmarket import BadInput, Bot, IllegalMove, Position, new_game, start_bot
from nightmarket.games import position as position_module
from nightmarket.games.catalogue import find_game
from nightmarket.games.packs.pack_file import load_pack
from tests.games.small_packs import SMALL_PACKS

PACKS = Path(__file__).parents[2] / "examples/packs"
TABLES = [
    ("merchants", 3, [], None),
    ("merchants", 6, ["guarantor", "ko"], None),
    ("merchants", 4, ["guarantor"], SMALL_PACKS["merchants"]()),
    ("merchants", 4, [], load_pack(PACKS / "club-merchants.toml", rounds=0).content),
    ("pawnshop", 2, [], None),
    ("pawnshop", 5, ["advanced"], SMALL_PACKS["pawnshop"]()),
    ("pawnshop", 3, ["advanced"], load_pack(PACKS / "club-pawnshop.toml", rounds=0).content),
    ("liars-dice", 3, ["wild-ones"], None),
]


@pytest.fixture(params=TABLES, ids=lambda table: "-".join([table[0], str(table[1]), *table[2]]))
def table(request, liars_dice):
    return dict(zip(("game", "players", "variants", "pack"), request.param, strict=True))


def along_a_game(table, seed, share=1.0):
    """About that share of the positions of one random game, and its end."""
    position, rng = new_game(**table, seed=seed), Random(seed)
    while position.seat is not None:
        if rng.random() < share:
            yield position
        position.apply(rng.choice(position.legal()))
    yield position


def future(position, moves=40):
    """Plays on, and gives all that the seats to move saw on the way."""
    rng, seen = Random(0), []
    while position.seat is not None and len(seen) < moves:
        seen.append((position.view(position.seat), position.legal()))
        position.apply(rng.choice(position.legal()))
    return seen


def by_pickle(position):
    return pickle.loads(pickle.dumps(position))


def test_a_game_ends_with_places_and_no_moves(table):
    *_, end = along_a_game(table, 1)
    assert isinstance(end, Position)
    assert (end.seat, end.legal(), min(end.places()), len(end.places())) == (None, [], 1, table["players"])
    assert end.playout() == end.playout("random") == by_pickle(end).places() == end.places()
    with pytest.raises(IllegalMove, match="the game is over"):
        end.apply("pass")


def test_the_seed_decides_the_luck(table):
    first, again, other = (future(new_game(**table, seed=seed)) for seed in (1, np.int64(1), -(2**80)))
    assert first == again != other
    assert future(new_game(**table)) != future(new_game(**table))


@pytest.mark.parametrize("duplicate", [Position.copy, copy.copy, copy.deepcopy, by_pickle])
def test_a_copy_is_independent_and_has_the_same_luck_to_come(table, duplicate):
    for position in along_a_game(table, 2, 0.02):
        before, twin = position.view(0), duplicate(position)
        assert twin.playout("random") == position.playout("random")
        played = future(twin)
        assert position.view(0) == before
        assert played == future(position.copy())


def test_a_copy_goes_on_as_the_original_does(table):
    position = new_game(**table, seed=3)
    future(position, 10)
    assert future(by_pickle(position), 999) == future(position.copy(), 999) == future(position, 999)


def test_an_illegal_move_changes_nothing(table):
    position, untouched = new_game(**table, seed=4), new_game(**table, seed=4)
    for _ in range(8):
        first = position.legal()[0]
        for move in ("", "fly", first.upper(), f"{first} ", first.encode(), [first], None, 0, np.zeros(2), "\ud800"):
            with pytest.raises(IllegalMove, match="is not legal now; choose from"):
                position.apply(move)
        position.legal().clear()
        position.apply(np.str_(first))
        untouched.apply(first)
    assert future(position) == future(untouched)


def test_a_move_that_was_legal_a_move_ago_is_refused():
    position = new_game("pawnshop", seed=1)
    position.apply("buy 1")
    with pytest.raises(IllegalMove):
        position.apply("buy 1")


@pytest.mark.parametrize("policy", [None, "random"])
def test_playouts_draw_new_luck_repeatably_and_leave_the_position_alone(table, policy):
    position, again = new_game(**table, seed=5), new_game(**table, seed=5)
    places = [position.playout(policy) for _ in range(8)]
    assert len(set(map(tuple, places))) > 1
    assert future(position) == future(again.copy())
    assert places == [again.playout(policy) for _ in range(8)]


def test_copies_share_their_playouts_only_when_they_are_made_together(table):
    position = new_game(**table, seed=6)
    assert len({tuple(position.copy().playout()) for _ in range(8)}) > 1
    assert len({tuple(twin.playout()) for twin in [position.copy() for _ in range(3)]}) == 1


def test_rules_of_thumb_play_only_legal_moves_and_reach_the_end(table, monkeypatch):
    play = position_module._find_rules_of_thumb(table["game"])
    assert (play is None) == (table["game"] == "liars-dice")
    kind = type(new_game(**table)._state)
    step = kind.step

    def checked_step(state, action):
        assert action in state.actions()
        step(state, action)

    monkeypatch.setattr(kind, "step", checked_step)
    for position in along_a_game(table, 7, 0.04) if play else ():
        state = position.copy()._state
        play(state, state.chance)
        assert state.is_over()


def test_a_sample_agrees_with_the_view_and_its_seat_is_to_move(table):
    for position in along_a_game(table, 8, 0.1):
        for seat in position.view(None)["asked"]:
            view = position.view(seat)
            sample = start_bot(Bot(), view, pack=table["pack"]).sample(view)
            assert (sample.seat, sample.view(seat)) == (seat, view)
            assert sample.legal() == position._state.legal(seat) or seat not in position._state.asked()


def test_in_a_window_the_seats_before_have_passed():
    position = new_game("merchants", seed=1)
    while len(position.view(None)["asked"]) < 3:
        position.apply("stop" if "stop" in position.legal() else position.legal()[0])
    _, middle, last = position.view(None)["asked"]
    sample = Bot().sample(position.view(middle))
    assert sample.seat == middle
    sample.apply("pass")
    assert sample.seat == last


@pytest.mark.parametrize("game", ["merchants", "liars-dice"])
def test_a_sample_tells_nothing_of_the_cards_or_luck_that_the_view_hides(game, liars_dice):
    real = new_game(game, seed=9)
    view = real.view(0)
    dealer = start_bot(Bot(), view)
    worlds = [real, dealer.sample(view), dealer.sample(view)]
    assert all(one.view(1) != other.view(1) for one, other in combinations(worlds, 2))
    samples = [start_bot(Bot(), view, seed=1).sample(world.view(0)) for world in worlds]
    assert len({pickle.dumps(sample) for sample in samples}) == 1


def test_views_are_fresh_and_a_spectator_has_no_seat(table):
    position = new_game(**table, seed=1)
    position.view(0)["asked"].clear()
    assert (position.view(np.int8(0))["asked"], position.view(None)["seat"]) == ([position.seat], None)


@pytest.mark.parametrize("seat", [-1, 4, "0", 1.0, True, 10**30])
def test_a_bad_seat_is_refused(seat):
    with pytest.raises(BadInput, match="give 0 to 3, or None"):
        new_game("merchants", 4).view(seat)


def test_places_before_the_end_and_an_unknown_playout_are_refused():
    with pytest.raises(BadInput, match="not over"):
        new_game("pawnshop").places()
    with pytest.raises(BadInput, match="no playout 'steady'"):
        new_game("pawnshop").playout("steady")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"game": "chess"}, "there is no game 'chess'"),
        ({"game": None}, "game must be a name"),
        ({"players": 9}, "3 to 6 players"),
        ({"players": "4"}, "players must be a whole number"),
        ({"variants": ["fast"]}, "no variant 'fast'"),
        ({"variants": 3}, "variants must be a list of names"),
        ({"seed": 1.5}, "seed must be a whole number"),
        ({"pack": 3}, "pack must be"),
        ({"pack": "missing.toml"}, "missing.toml"),
        ({"pack": PACKS / "club-pawnshop.toml"}, "pawnshop"),
        ({"pack": {"game": "merchants"}}, "id"),
        ({"game": "liars-dice", "pack": PACKS / "club-pawnshop.toml"}, "liars-dice has no packs"),
    ],
)
def test_a_bad_choice_of_game_is_refused(arguments, message, liars_dice):
    with pytest.raises(BadInput, match=message):
        new_game(**{"game": "merchants"} | arguments)


def test_the_defaults_are_the_games_own_and_one_variant_needs_no_list():
    view = new_game("pawnshop", variants="advanced").view(None)
    assert (len(view["seats"]), view["variants"]) == (find_game("pawnshop").default_players, ["advanced"])
