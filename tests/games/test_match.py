"""Gathering a window's answers."""

from random import Random

import pytest

from nightmarket.games.catalogue import make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.errors import IllegalMove
from nightmarket.games.match import Match


def at_a_window_of_three(await_all):
    match, rng = Match(make_setup("merchants", 4), SeededChance(1), await_all=await_all), Random(1)
    while len(asked := match.state.asked()) != 3:
        match.play(asked[0], rng.choice(match.state.legal(asked[0])))
    return match, asked, len(match.moves)


def test_a_window_settles_once_no_missing_answer_could_count():
    match, (first, second, _), played = at_a_window_of_three(await_all=False)
    assert not match.answer(second, "challenge")
    assert match.answer(first, "pass")
    assert match.moves[played:] == [f"{first} pass", f"{second} challenge"]


def test_a_match_that_awaits_all_plays_nothing_before_the_last_answer():
    match, (first, second, third), played = at_a_window_of_three(await_all=True)
    assert not match.answer(first, "pass")
    assert not match.answer(second, "challenge")
    assert len(match.moves) == played
    assert match.answer(third, "challenge")
    assert match.moves[played:] == [f"{first} pass", f"{second} challenge"]


def test_an_illegal_answer_leaves_the_seat_asked():
    match, (first, *_), played = at_a_window_of_three(await_all=False)
    with pytest.raises(IllegalMove):
        match.answer(first, "dance")
    assert match.answer(first, "challenge")
    assert match.moves[played:] == [f"{first} challenge"]
