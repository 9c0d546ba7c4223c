"""A card's printed text, wherever the table shows the card."""

import re
import tomllib
from random import Random

import pytest

from nightmarket.games.catalogue import house_pack_text, make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.match import Match
from nightmarket.net.protocol.game_frames import SeatFeed
from nightmarket.tui.games.board import Scene
from nightmarket.tui.games.loading import make_board
from nightmarket.tui.i18n import language
from nightmarket.tui.widgets.canvas import Canvas

SECTIONS = {
    "merchants": {"ingredients", "products", "skills"},
    "pawnshop": {"items", "colours", "customers", "spirits", "functions", "quests"},
}
IN_THE_RULES = {"merchants": {"skills"}, "pawnshop": {"spirits", "functions", "quests"}}


def pack_with_texts(game):
    """Each card's text names its section and its language, and looks like markup."""
    written = tomllib.loads(house_pack_text(game))
    for section in SECTIONS[game]:
        text = {tag: f"[b]{tag} {section} {{0}}" for tag in ("en", "zh-TW")}
        written[section] = [
            ({"id": card} if isinstance(card, str) else card) | {"text": text} for card in written[section]
        ]
    return written


def sections_in(words, tag):
    return set(re.findall(rf"\[b\]{tag} (\w+) \{{0\}}", " ".join(words)))


@pytest.mark.parametrize(("game", "variants"), [("merchants", []), ("pawnshop", ["advanced"])])
@pytest.mark.parametrize("tag", ["en", "zh-TW"])
def test_every_kind_of_card_shows_its_text_when_pointed_at(game, variants, tag, monkeypatch):
    monkeypatch.setattr(language, "_spoken", tag)
    match, rng = Match(make_setup(game, 3, variants, pack_with_texts(game)), SeededChance(1)), Random(1)
    board = make_board(SeatFeed(match, "1", 0).start(["a", "b", "c"], 1))
    seen = set()
    while seen != SECTIONS[game] and not match.state.is_over():
        if match.state.actor == 0:
            board.show(match.state.view(0), [])
            canvas = Canvas(80, 20)
            board.draw(canvas, canvas.region, Scene(is_inspecting=True))
            seen |= sections_in([spot.hint for spot in canvas.spots], tag)
        match.play(match.state.actor, rng.choice(match.state.legal(match.state.actor)))
    assert seen == SECTIONS[game]
    assert sections_in([text for _, text in board.rules()], tag) == IN_THE_RULES[game]
