"""Finding plug-ins, refusing broken ones, and refusing games that other rules played."""

import re
from pathlib import Path

import pytest

from nightmarket import BadInput, make_env
from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play
from nightmarket.games.catalogue import find_game, installed_games, load_catalogue, make_setup, package_of
from nightmarket.games.records import replay

ROOT = Path(__file__).parents[3]
DICE = "from liars_dice import *\nclass Game(LiarsDice):\n    name = 'broken'\n    {}\nPLUGIN = GamePlugin({})"


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        ("broken", "import no_such_module", "ModuleNotFoundError"),
        ("broken", "raise SystemExit(3)", "SystemExit"),
        ("broken", "", "has no attribute 'PLUGIN'"),
        ("broken", "PLUGIN = 3", "is not a nightmarket.GamePlugin"),
        ("Broken", DICE.format("", "Game"), "lower-case letters"),
        ("other", DICE.format("", "Game"), "its rules are named 'broken'"),
        ("merchants", DICE.format("name = 'merchants'", "Game"), "the package nightmarket has a game of that name"),
        ("broken", DICE.format("seats = (1, 4)", "Game"), "seats must be"),
        ("broken", DICE.format("version = '1.0'", "Game"), "version|int"),
        ("broken", DICE.format("title = {'de': 'Würfel'}", "Game"), 'an "en" entry'),
        ("broken", DICE.format("", "object()"), "subclass of nightmarket.Rules"),
        ("broken", DICE.format("", "Rules"), "must define name, title, seats, version, hidden_from"),
        ("broken", DICE.format("", "Game, house_pack='liars_dice:gone.toml'"), "cannot read liars_dice:gone.toml"),
    ],
)
def test_a_broken_plug_in_is_named_once_and_costs_the_others_nothing(
    install_plugin, liars_dice, caplog, name, source, cause
):
    install_plugin(name, source, package="a-package")
    assert list(installed_games()) == list(installed_games()) == ["merchants", "pawnshop", "liars-dice"]
    assert package_of("merchants") == "nightmarket"
    [message] = caplog.messages
    assert repr(name) in message and "a-package" in message and re.search(cause, message)
    if name != "merchants":
        with pytest.raises(BadInput, match="failed to load; mend or upgrade a-package"):
            find_game(name)


def test_what_a_plug_in_prints_as_it_loads_stays_out_of_standard_output(install_plugin, capsys):
    install_plugin("broken", "print('hello')\n" + DICE.format("", "Game"))
    assert not load_catalogue().failures and capsys.readouterr() == ("", "hello\n")


def record_of(game):
    return play(make_setup(game, 3), [load_bot("random")] * 3, "1").record()


def test_a_record_of_other_rules_is_refused(high_card):
    record = record_of(high_card())
    assert (record["rules_version"], record["package"]) == (2, "high-card-game") and replay(record).state.is_over()
    with pytest.raises(
        BadInput, match=r"version 3 of .* version 2 is installed; install a newer release of high-card-g"
    ):
        replay(record | {"rules_version": 3})
    del record["rules_version"]
    with pytest.raises(BadInput, match=r"version 1 of .* install an older release"):
        replay(record)


def test_a_record_of_a_missing_game_says_what_to_install():
    record = record_of("merchants") | {"game": "liars-dice", "package": "nightmarket-liars-dice"}
    with pytest.raises(BadInput, match="install the package 'nightmarket-liars-dice'"):
        replay(record)
    with pytest.raises(BadInput, match="or install its package"):
        replay(record | {"package": None})


def test_a_plug_ins_own_pack_is_checked_and_kept_in_its_records(high_card):
    game, pack = high_card(), {"game": "high-card", "id": "mine", "cards": list("stuvwxyz")}
    record = play(make_setup(game, pack=pack), [load_bot("expert:iterations=8")] * 2, "1").record()
    assert record["pack"] == pack and replay(record).record() == record
    for change, message in [({"cards": []}, "at least 8"), ({"cards": 3}, "TypeError"), ({"id": 3}, "id: ")]:
        with pytest.raises(BadInput, match=message):
            make_setup(game, pack=pack | change)


def test_a_game_without_an_encoding_has_no_environment(liars_dice):
    with pytest.raises(BadInput, match="liars-dice has no encoding"):
        make_env(liars_dice)
