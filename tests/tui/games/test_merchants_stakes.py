"""What the Merchants table says that a move will cost, checked against what the rules then do."""

from random import Random

import pytest
from rich.cells import cell_len

from nightmarket.tui.games.board import Scene
from nightmarket.tui.games.merchants import stakes
from nightmarket.tui.i18n.language import speak
from nightmarket.tui.widgets.canvas import Canvas
from tests.tui.games.test_merchants_windows import VARIANTS, People


def table(variants=(), product="pudding", hands=("aCDe",), cash=(15, 15, 15), convictions=(0, 0, 0)):
    people = People(3, variants, skills={})
    state = people.state
    state.product = state.pack.product_names.index(product)
    for seat, hand in enumerate(hands):
        state.hands[seat] = [state.pack.card_names.index(card) for card in hand]
    state.cash[:], state.convictions[:] = cash, convictions
    return people


def play(people, *moves):
    for move in moves:
        people.match.play(people.state.actor, move)


def asked(people, keys=""):
    """The board of the seat to move, after those keys."""
    people.ask()
    board = people.pacers[people.state.actor].board
    for key in keys:
        board.prompt().action(key).change()
    return board


def said(board):
    prompt = board.prompt()
    assert max(cell_len(prompt.title), cell_len(prompt.detail)) <= 78, prompt
    return f"{prompt.title} {prompt.detail}"


def drawn(board):
    canvas = Canvas(80, 20)
    board.draw(canvas, canvas.region, Scene())
    return canvas


@pytest.mark.parametrize(
    ("variants", "cash", "convictions", "words", "then"),
    [
        ((), 8, 2, "Winner picks", (False, 2)),
        ((), 7, 1, "a loan: a conviction", (False, 2)),
        ((), 1, 0, "2 loans: 2 convictions", (False, 2)),
        ((), 1, 1, "put you out", (True, 0)),
        (("ko",), 7, 0, "put you out", (True, 0)),
    ],
)
def test_a_challenger_is_warned_of_a_loan_or_of_going_out(variants, cash, convictions, words, then):
    people = table(variants, "mooncake", ["DABC"], (15, cash, 15), (0, convictions, 0))
    play(people, "place D", "place A", "place B", "place C", "stop")
    assert words in said(asked(people))
    play(people, "challenge")
    assert (people.state.is_out(1), people.state.convictions[1]) == then


def test_a_bluffer_who_cannot_pay_is_warned_and_nobody_is_promised_the_fine():
    people = table(["ko"], cash=(0, 15, 15))
    assert "you pay $1. That would put you out!" in said(asked(people, "1"))
    play(people, "place a", "stop")
    assert "A fake puts them out, unpaid." in said(asked(people))
    shown, watcher = [], people.pacers[2]
    watcher._changed = lambda: shown.extend(drawn(watcher.board).lines())
    play(people, "challenge")
    assert "The loser cannot pay $1." in "".join(shown) and "challenger wins" not in "".join(shown)
    assert people.state.cash[1] == 15 and people.told("The debt is never paid.")


@pytest.mark.parametrize(
    ("variants", "cash", "words"),
    [
        ((), 2, "Faults once arranged: 0. Cards unseen: 2."),
        ((), 1, "You pay $2 for rivals' cards. That means a loan"),
        (("ko",), 1, "put you out! A seller pays first, so nothing would be sold."),
    ],
)
def test_a_seller_is_warned_of_what_the_rivals_cards_cost(variants, cash, words):
    people = table(variants, hands=["DC", "A"], cash=(15, cash, 15))
    play(people, "place D", "place C", "stop", "pass", "pass")
    assert words in said(asked(people, "1"))


def test_a_sales_preview_says_that_it_counts_the_faults_left_after_arranging():
    board = asked(table(hands=["CDE"]), "123")
    assert "".join(drawn(board).lines()).count("FAKE") == 2
    assert "Once arranged, the die must beat 0 faults." in said(board)


@pytest.mark.parametrize("variants", VARIANTS, ids=str)
def test_a_forecast_is_what_happens_when_everyone_passes(variants):
    outcomes = {"the game!": "end", "pay": None, "convict": "conviction", "out!": "out", "bribe": "bribe"}
    met = set()
    for seed in range(40):
        people, rng = People(3, variants, seed), Random(seed)
        people.feeds, state, match = {}, people.state, people.match
        state.cash[:] = [rng.choice([3, 36]) for _ in range(3)]
        while not state.is_over():
            view, before = state.view(0), len(match.log.with_secrets())
            if view["phase"] != "verdict":
                play(people, rng.choice([state.default_move(state.actor), *state.legal(state.actor)[:2]]))
                continue
            forecast = stakes.verdict_forecast(view, "Bartholomew the…")
            play(people, *["pass"] * len(state.asked()))
            verdict, *after = match.log.with_secrets()[before:]
            (words,) = (words for words in outcomes if words in forecast)
            assert cell_len(forecast) <= 78 and verdict["passed"] == ("will pass" in forecast)
            assert (after[0]["kind"] if after and after[0]["kind"] in outcomes.values() else None) == outcomes[words]
            met.add(words)
    assert met == set(outcomes) - ({"bribe"} if "ko" in variants else set())


@pytest.mark.parametrize(
    ("variants", "cash", "words"), [((), 6, "bribe $6 or go out"), ((), 5, "you are out"), (("ko",), 9, "you are out")]
)
def test_a_third_conviction_is_spelt_out_before_the_roll(variants, cash, words):
    people = table(variants, cash=(cash, 15, 15), convictions=(2, 0, 0))
    play(people, "place D", "place C", "place a as A", "stop")
    assert words in said(asked(people))


def test_open_slots_say_who_names_them_and_that_y_is_not_x():
    people = table(product="herbal-tonic")
    play(people, "place C as C", "stop", "pass", "pass")
    board = asked(people)
    assert "X and Y differ, so not C." in said(board)
    assert any("the letter of every Y" in spot.hint for spot in drawn(board).spots)
    hints = [spot.hint for spot in drawn(asked(table())).spots]
    assert [sum(words in hint for hint in hints) for words in ("fills this ?", "in the first set")] == [1, 2]


def test_a_guaranteed_card_names_who_laid_it_and_only_the_next_seat_hears_of_the_cost():
    people = table(["guarantor"], "mooncake", ["D", "A"], (0, 15, 0))
    play(people, "place D", "stop")
    people.ask()
    assert "Only the player who is next" in people.pacers[2].board.why_not("g", True)
    play(people, "guarantee")
    board = asked(people)
    assert "Ann claimed that this is D. You guaranteed it." in [spot.hint for spot in drawn(board).spots]
    assert "you answer for the whole batch" in board.advice(board.view, ["place A", "stop"])
    assert people.told("paid Ann $1 for the batch")
    play(people, "place A", "stop")
    assert "A guarantee costs $2" in asked(people).why_not("g", True)


def test_a_shared_award_names_both():
    board = asked(table())
    figures = [{"bluffs": 1, "bluffs_caught": 0, "challenges_won": 0, "guarantees": count} for count in (0, 2, 2)]
    assert board.result_notes(figures) == ["Most trusting: Bo, Cy. Guarantees: 2."]


@pytest.mark.parametrize("language", ["en", "zh-TW"])
def test_the_longest_warnings_fit_one_row(language):
    speak(language)
    try:
        for variants, cash in [((), 0), (("ko",), 0), ((), 30)]:
            view = table(variants, "miracle-cure", cash=(cash,) * 3).state.view(1) | {"batch": 8}
            slot = {"letter": "A", "owner": 2, "laid_by": 2, "face_up": False, "card": None}
            texts = [stakes.challenge_stakes(view), *stakes.batch_preview(view, [slot] * 8, 1)]
            for card, count in [(None, 18), ("b", 18), ("b", 9)]:
                texts += stakes.sale_preview(view, [slot | {"card": card}] * count)
            assert max(map(cell_len, texts)) <= 78, max(texts, key=cell_len)
    finally:
        speak("en")
