"""`pack show`."""

import re
from dataclasses import replace
from io import StringIO
from pathlib import Path

import pytest
from rich.cells import cell_len
from rich.console import Console

from nightmarket.games.base import Pack
from nightmarket.games.catalogue import make_setup
from nightmarket.games.packs.pack_file import load_pack
from nightmarket.tui.apps.pack_printer import print_pack
from nightmarket.tui.games.general.card_sheet import GeneralSheet
from nightmarket.tui.games.pawnshop.card_text import effect
from nightmarket.tui.i18n import language
from nightmarket.tui.theme.terminal import Look
from tests.e2e.programs import nightmarket
from tests.games.packs.test_folder import put
from tests.tui.games.test_printed_text import SECTIONS, pack_with_texts, sections_in

EXAMPLES = Path(__file__).parents[3] / "examples/packs"


def printed(setup, look=None, **console):
    output = StringIO()
    print_pack(setup, look or Look(), Console(file=output, width=80, **console))
    return output.getvalue()


@pytest.mark.parametrize("game", SECTIONS)
@pytest.mark.parametrize("tag", ["en", "zh-TW"])
def test_every_card_is_shown_once_with_its_text(game, tag, monkeypatch):
    monkeypatch.setattr(language, "_spoken", tag)
    written = pack_with_texts(game)
    setup = make_setup(game, pack=written)
    output = printed(setup)
    assert sections_in([output], tag) == SECTIONS[game]
    assert output.count("[b]") == sum(len(written[section]) for section in SECTIONS[game])
    assert all(card["name"][tag] in output for section in SECTIONS[game] - {"customers"} for card in written[section])
    assert "\x1b" not in output
    on_screen = re.sub("\x1b.*?m", "", printed(setup, force_terminal=True))
    assert max(map(cell_len, on_screen.splitlines())) <= 80


def test_a_list_of_effects_is_put_into_words():
    setup = make_setup("pawnshop", pack=load_pack(EXAMPLES / "club-pawnshop.toml").content)
    output = printed(setup)
    assert all(effect(card) in output for card in setup.pack.cards[setup.pack.first_spirit :])


@pytest.mark.parametrize("game", SECTIONS)
def test_ascii(game):
    assert printed(make_setup(game, pack=pack_with_texts(game)), Look(is_ascii=True)).isascii()


def test_a_plug_ins_cards_are_listed_as_plain_text():
    cards = [{"id": "ace", "name": {"en": "Ace\x1b[2J"}, "text": "High.", "worth": [1, 11]}]
    setup = replace(make_setup("pawnshop"), pack=Pack({"game": "pawnshop", "id": "x", "cards": cards}))
    [[card]] = GeneralSheet(setup).sections().values()
    assert "\x1b" not in card.heading
    assert (card.rule, card.printed) == ("id: ace; worth: (1, 11)", "“High.”")


def test_the_command_takes_an_id_and_a_language(tmp_path):
    put(tmp_path / "data", "ours.toml")
    assert "檯燈" in nightmarket("pack", "show", "club", "--language", "zh_tw").stdout


def test_output_that_cannot_hold_borders_is_drawn_in_ascii(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "+-----" in nightmarket("pack", "show", "merchants").stdout
