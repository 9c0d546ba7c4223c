"""A key that is right elsewhere in a pack is told where, and is not taken for a misspelling."""

import tomllib

import pytest

from nightmarket.games.catalogue import find_game, house_pack_text
from nightmarket.games.errors import BadInput


def refusal(written):
    with pytest.raises(BadInput) as caught:
        find_game(written["game"]).read_pack(written)
    return str(caught.value)


@pytest.mark.parametrize(
    ("game", "section", "key", "advice"),
    [
        ("merchants", "products", "count", "it belongs on a card in skills. Here, choose from: id, recipe"),
        ("merchants", "skills", "price", "it belongs on a card in products."),
        ("merchants", "skills", "game", "it belongs at the top of the file"),
        ("pawnshop", "quests", "count", "it belongs on a card in items or spirits or functions."),
        ("pawnshop", "items", "cost", "unknown key; choose from: id, count"),
        ("pawnshop", "items", "txet", "did you mean text?"),
    ],
)
def test_a_key_on_the_wrong_card(game, section, key, advice):
    written = tomllib.loads(house_pack_text(game))
    written[section][0][key] = 2
    message = refusal(written)
    assert "1 mistake" in message
    assert advice in message


def test_a_section_that_was_typed_under_the_board():
    written = tomllib.loads(house_pack_text("pawnshop"))
    written["board"]["quests"] = written.pop("quests")
    assert "board: 'quests': does not go here; it belongs at the top of the file" in refusal(written)
