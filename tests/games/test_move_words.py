from random import Random

import pytest

from nightmarket.games.catalogue import make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.errors import IllegalMove
from nightmarket.games.match import Match
from nightmarket.games.move_words import MoveWords, move_words_for

NAMES = ["ann", "bo", "cy"]
LINE = {"product": {"recipe": "AXX"}, "line": [{"letter": "A"}]}


@pytest.mark.parametrize(
    ("move", "more"),
    [("name 0", "ann, in seat 1"), ("use 2", "cy, in seat 3"), ("skill shakedown 1", "bo, in seat 2")]
    + [(move, None) for move in ("use", "skill retest", "arrange 1", "place a as B")],
)
def test_a_move_that_names_a_seat_says_whom(move, more):
    shown = move_words_for(make_setup("merchants", 3)).shown(move, NAMES)
    assert shown == (f"'{move}' (that is {more})" if more else f"'{move}'")


def test_a_pawnshop_slot_is_no_seat():
    words = move_words_for(make_setup("pawnshop", 3))
    assert words.seat_named("buy 2") is None
    for card in words.setup.pack.cards:
        assert words.seat_named(f"play {card.id} 2") == (2 if card.picks_rival else None)


def test_a_move_out_of_turn_is_explained_in_both_counts():
    with pytest.raises(IllegalMove, match=r"seat 1 \(0 in data\) is to move, not seat 3 \(2 in data\)"):
        Match(make_setup("pawnshop", 3), SeededChance("1")).play(2, "coins")


@pytest.mark.parametrize(
    ("game", "played", "better", "kind"),
    [
        ("merchants", "challenge", "pass", "challenged when passing was better"),
        ("merchants", "place B as B,place C,stop", "place B as B,place b,stop", "bluffed when an honest batch"),
        ("merchants", "place B as B,stop", "place B as B,place B,stop", "left the set open when selling"),
        ("merchants", "place b as B,stop", "place B as B,stop", "laid tainted cards"),
        ("pawnshop", "coins", "buy 1,end", "took coins when trading"),
        ("pawnshop", "buy 1,end", "buy 1,serve 2,clue spare,end", "left a customer unserved"),
        ("pawnshop", "buy 1,end", "buy 2,end", "bought some goods when others"),
    ],
)
def test_kinds_of_mistake(game, played, better, kind):
    assert move_words_for(make_setup(game, 3)).contrast(LINE, played.split(","), better.split(",")).startswith(kind)


@pytest.mark.parametrize("game", ["merchants", "pawnshop"])
def test_any_two_legal_moves_have_words(game):
    setup, rng = make_setup(game, 4, ["guarantor"] if game == "merchants" else ["advanced"]), Random(1)
    match, words = Match(setup, SeededChance("1")), move_words_for(setup)
    while not match.state.is_over() and len(match.moves) < 400:
        seat = match.state.actor
        move, *others = rng.sample(legal := match.state.legal(seat), len(legal))
        assert words.seat_named(move) in (None, *range(4))
        for other in others[:5]:
            for each in (words, MoveWords(setup)):
                assert each.contrast(match.state.view(seat), [move], [other]).endswith(" better")
        match.play(seat, move)
