from pathlib import Path
from textwrap import dedent, indent

import pytest

from tests.games.plugins import card_game


@pytest.fixture
def high_card(install_plugin):
    """Installs the card game, with some of its source replaced."""

    def install(old="", new=""):
        source = Path(card_game.__file__).read_text()
        assert old in source
        return install_plugin("high-card", source.replace(old, new), {"house.toml": card_game.HOUSE})

    return install


@pytest.fixture
def changed_dice(install_plugin):
    """Installs Liar's Dice for 2 or 3 seats, as `changed`, with these lines added to its class."""

    def install(body=""):
        head = "import copy, random\nfrom liars_dice import *\n\nclass Changed(LiarsDice):\n"
        body = f"name = 'changed'\nseats = (2, 3)\nvariants_offered = {{}}\n{dedent(body)}"
        return install_plugin("changed", f"{head}{indent(body, '    ')}\nPLUGIN = GamePlugin(Changed)\n")

    return install
