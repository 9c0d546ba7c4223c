"""The `text` that any card may have."""

import tomllib

import pytest

from nightmarket.games.catalogue import find_game, house_pack_text
from nightmarket.games.errors import BadInput

SECTIONS = [("merchants", section) for section in ("ingredients", "products", "skills")] + [
    ("pawnshop", section) for section in ("items", "colours", "spirits", "functions", "quests")
]


def house(game):
    return tomllib.loads(house_pack_text(game))


def read(written):
    game = find_game(written["game"])
    content = game.read_pack(written).content
    assert game.read_pack(content).content == content
    return content


@pytest.mark.parametrize(("game", "section"), SECTIONS)
def test_any_card_may_have_text(game, section):
    written = house(game)
    written[section][0]["text"] = " Two\n lines. "
    written[section][1]["text"] = {"zh_tw": "長" * 300}
    written[section][2]["text"] = ""
    cards = read(written)[section]
    assert [card.get("text") for card in cards[:3]] == [{"en": "Two lines."}, {"zh-TW": "長" * 300}, None]


@pytest.mark.parametrize(
    ("text", "problem"), [("x" * 301, "over the limit of 300"), ("\x1b[2J", "control"), (3, "like")]
)
def test_a_bad_text_is_refused(text, problem):
    written = house("merchants")
    written["skills"][0]["text"] = text
    with pytest.raises(BadInput, match=f"text: .*{problem}"):
        read(written)


def test_a_customer_with_text_still_reaches_bots_as_a_string():
    written = house("pawnshop")
    written["customers"][0] = {"id": "Red: lamp+phone", "text": "A regular."}
    content = read(written)
    assert content["customers"] == house("pawnshop")["customers"]
    assert content["customer_texts"] == {"red:lamp+phone": {"en": "A regular."}}


def test_copies_of_a_customer_share_one_text():
    written = house("pawnshop")
    written["customers"][:2] = [{"id": "red:lamp+phone", "text": text} for text in ("One.", "Two.")]
    with pytest.raises(BadInput, match="different text"):
        read(written)
