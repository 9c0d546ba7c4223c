"""Cards with several effects at the Merchants table: their sentences, their prompts and their events."""

from collections import deque
from random import Random

import pytest

from nightmarket.games.merchants.pack import MerchantsPack
from nightmarket.games.merchants.pack_check import EFFECT_KEYS, PRODUCT_WORDS, SKILL_WORDS
from nightmarket.net.protocol.game_frames import SeatFeed
from nightmarket.tui.games.board import Scene
from nightmarket.tui.games.merchants.board import MerchantsBoard
from nightmarket.tui.games.merchants.card_text import product_of, skill_of
from nightmarket.tui.games.merchants.choices import MerchantsChoices
from nightmarket.tui.games.merchants.effect_text import effect_labels, effect_sentences
from nightmarket.tui.games.merchants.event_text import describe_event
from nightmarket.tui.games.merchants.key_refusals import why_not
from nightmarket.tui.i18n import language
from nightmarket.tui.screens.table.pacing import Pacer
from nightmarket.tui.widgets.canvas import Canvas
from tests.games.merchants.club import CLUB, SETUP, Rig, with_skill
from tests.games.merchants.random_packs import random_pack
from tests.games.suite import finished
from tests.tui.table_rig import Dealer

PLAYERS = ["Me", "Ann", "Bo", "Cy"]


def board_of(match, seat=0):
    return MerchantsBoard(SeatFeed(match, "1", seat).start(PLAYERS, 0))


def choices_of(rig):
    return MerchantsChoices(board_of(rig.match), SETUP.pack, rig.state.view(0), rig.state.legal(0))


def test_sentences():
    assert effect_sentences(skill_of(SETUP.pack, "raid")) == (
        "Choose a rival. That player pays you $2. You lose 1 conviction."
    )
    assert effect_sentences(skill_of(SETUP.pack, "tax-audit")) == (
        "Turn to all your rivals. Each pays the bank $1. Multiply that by the number of their convictions."
    )
    assert effect_sentences(product_of(SETUP.pack, "lucky-sausage")) == (
        "Choose a rival. That player pays you $4. That happens only if the roll is 6 or more."
    )


def every_kind_of_effect():
    for name, keys in EFFECT_KEYS.items():
        if name in ("collect", "notoriety"):  # the same as others below
            continue
        amount = {"amount": 2} if keys.amounts else {}
        for target in keys.targets or [None]:
            yield {"effect": name} | amount | ({"target": target} if target else {})
    counts = [{"count": count, "of": of} for count in SKILL_WORDS.seat_counts for of in SKILL_WORDS.whose]
    for count in counts + [{"count": count} for count in SKILL_WORDS.table_counts]:
        fine = {"effect": "fine", "amount": 1}
        yield fine | {"per": count}
        for bounds in ({"at_least": 1}, {"at_most": 1}, {"at_most": 0}, {"at_least": 1, "at_most": 2}):
            yield fine | {"if": count | bounds}


@pytest.mark.parametrize("tag", ["en", "zh-TW"])
def test_every_effect_target_and_condition_has_words_of_its_own(tag, monkeypatch):
    monkeypatch.setattr(language, "_spoken", tag)
    said = []
    for effect in every_kind_of_effect():
        if effect["effect"] in PRODUCT_WORDS.effects:
            product = {"id": "new", "recipe": "A", "sets": 1, "price": 1, "effects": [effect]}
            (card,) = MerchantsPack(CLUB | {"skills": [], "products": [product]}).products
        else:
            skill = {"id": "new", "count": 1, "when": "verdict", "effects": [effect]}
            (card,) = MerchantsPack(CLUB | {"skills": [skill], "products": CLUB["products"][:1]}).skills
        said.append(effect_sentences(card))
        assert effect_labels(card)
        assert tag == "en" or not any(sign.isascii() and sign.isalpha() for sign in said[-1] + effect_labels(card))
    assert len(set(said)) == len(said)


def test_a_bonus_that_chooses_a_rival_is_aimed_by_number():
    choices = choices_of(Rig().sold("lucky-sausage", die=6))
    offered = {action.key: action.moves for action in choices.prompt().actions}
    assert offered == {"2": ["use 1"], "3": ["use 2"], "4": ["use 3"], "n": ["skip"]}
    assert why_not("u", choices) == "Choose a player by number."
    assert why_not("1", choices) == "The bonus cannot be used on that player."


def test_enter_does_not_take_a_conviction():
    assert choices_of(Rig().sold("gutter-oil-fritters")).prompt().default == "n"
    assert choices_of(Rig().sold("bubble-tea")).prompt().default == "u"


def test_a_skill_that_would_do_nothing_says_so():
    hint = choices_of(Rig("amnesty")).prompt().action("a").hint
    assert hint.startswith("It would do nothing now. Amnesty: Turn to all the players")


def test_a_stolen_card_is_told_once_to_each_seat_and_named_to_two():
    rig = Rig("pickpocket")
    rig.state.hands[1] = rig.cards("CC")
    rig.play("skill pickpocket 1")
    told = []
    for seat in range(3):
        events = [event for event in rig.match.log.seen_by(seat) if event["kind"] in ("hand_over", "receive")]
        told.append("".join(describe_event(board_of(rig.match, seat), SETUP.pack, event).text for event in events))
    assert told == ["You took C♥ from Ann.", "Me took C♥ from you.", "Me took 1 card from Ann."]


def test_every_new_kind_of_event_is_told():
    kinds = {"gain", "pay_bank", "die_change", "price_change", "supply_next", "discard", "look", "receive"}
    told = set()
    for match in (finished(SETUP, seed) for seed in range(8)):
        board = board_of(match)
        told |= {event["kind"] for event in match.log.seen_by(0) if describe_event(board, SETUP.pack, event).text}
    assert kinds <= told


@pytest.mark.parametrize("seed", range(4))
def test_a_game_of_random_effects_can_be_played_to_its_end_at_the_table(seed):
    rng = Random(seed)
    dealer = Dealer(3 + seed, ["guarantor"], seed, random_pack(rng) if seed else CLUB)
    board, frames = MerchantsBoard(dealer.start), deque()
    pacer = Pacer(board, dealer.send, None, lambda: None, 0, False)
    pacer.resume()
    dealer.begin(frames.append)
    while not pacer.result:
        if frames:
            pacer.receive(frames.popleft())
            continue
        prompt, canvas = board.prompt(), Canvas(80, 20)
        board.draw(canvas, canvas.region, Scene(pacer.history, prompt, prompt.default))
        assert prompt.action(prompt.default).available
        action = rng.choice([action for action in prompt.actions if action.available])
        if action.change:
            action.change()
        else:
            pacer.answer(action.moves)


def test_the_richest_is_found_once():
    richest = {"effect": "convict", "target": "richest"}
    setup = with_skill(richest, richest, {"effect": "look", "target": "left"}, richest)
    (card,) = (skill for skill in setup.pack.skills if skill.id == "new")
    said = effect_sentences(card)
    assert said.count("Find the richest player.") == 1
    assert said.endswith("Go back to the one who was richest. That player gets a conviction.")
