import copy
import subprocess
import sys
from random import Random

import pytest

from benchmarks.strength import measure
from nightmarket.ai.bots.bot import BotDriver
from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play
from nightmarket.ai.champion.champion import STAND_IN_NOTE, STAND_IN_PLAYOUTS
from nightmarket.ai.champion.stand_ins import stand_in_note
from nightmarket.ai.champion.trained import trained_network
from nightmarket.ai.learning.table_encoding import make_encoding
from nightmarket.games.catalogue import find_plugin, make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.conformance.game_checks import checks_for
from nightmarket.games.match import Match
from nightmarket.games.records import replay
from nightmarket.net.protocol.game_frames import SeatFeed
from tests.games.suite import every_table, finished
from tests.tournaments.helpers import EXAMPLES, cli

both_games = pytest.mark.parametrize("game", ["merchants", "pawnshop"])
STEADY, BARE, SEARCHING = map(load_bot, ["steady", "champion:iterations=0", "champion:iterations=30"])


@every_table
def test_it_plays_legally_at_every_table(setup):
    is_house = setup.pack.content == make_setup(setup.game.name).pack.content
    assert (stand_in_note(["champion"], setup) is None) == (trained_network(setup) is not None) == is_house
    bots = [SEARCHING, BARE] if is_house else [load_bot("champion:iterations=2"), STEADY]
    assert play(setup, [*bots, *[STEADY] * (setup.players - 2)], "a").state.is_over()


@both_games
def test_iterations_repeat_a_game_and_no_time_still_gives_a_move(game):
    setup = make_setup(game, 3)
    first, again = (play(setup, [BARE, SEARCHING, STEADY], "b").moves for _ in range(2))
    assert first == again
    feed = SeatFeed(Match(setup, SeededChance(1)), "1", 0)
    driver = BotDriver(load_bot("champion:ms=60000"), feed.start(list("abc"), 1))
    assert driver.answer(ask := feed.ask(1, 0)) in ask["legal"]


@both_games
def test_games_that_look_alike_to_a_seat_are_weighed_alike(game):
    setup = make_setup(game, 3, find_plugin(game).game.variants)
    played, rng, compared = finished(setup, 3), Random(0), 0
    record, secrets = played.record(), checks_for(setup).twins(played, 0)
    for cut in range(0, min(150, len(record["moves"])), 7):
        matches = [replay(record | {"moves": record["moves"][:cut]}), replay(secrets.twin(cut, rng))]
        if len(matches[0].state.legal(0)) > 1:
            weighed = []
            for match in matches:
                driver = BotDriver(SEARCHING, SeatFeed(match, "1", 0).start(list("abc"), 5))
                driver.observe(match.log.seen_by(0))
                weighed.append(driver.bot.weigh(match.state.view(0)))
            assert weighed[0] == weighed[1]
            compared += matches[0].state.summary() != matches[1].state.summary()
    assert compared


def test_the_bare_network_beats_steady_at_pawnshop():
    """Merchants needs more games, so the compiled tests have it."""
    assert measure(make_setup("pawnshop", 2), BARE, STEADY, 24).wins > 0.6


@both_games
def test_the_weights_are_small(game):
    plugin = find_plugin(game)
    assert plugin.path(plugin.network).stat().st_size <= 2_000_000


def test_it_plays_without_pytorch_or_the_environments_libraries():
    program = """
import sys
sys.modules |= dict.fromkeys(["torch", "gymnasium", "pettingzoo", "scipy"])
from nightmarket import Bot, new_game
position = new_game("pawnshop", seed=1)
position.apply(Bot().builtin("champion:ms=1").decide(position.view(0), position.legal()))
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_with_other_prices_it_still_plays_by_its_network():
    pack = copy.deepcopy(make_setup("merchants").pack.content) | {"id": "dearer"}
    for product in pack["products"]:
        product["price"] += 1
    assert stand_in_note(["champion"], make_setup("merchants", pack=pack)) is None


@pytest.mark.parametrize("game", ["merchants", "pawnshop", "liars-dice"])
def test_where_it_has_no_network_it_is_expert_and_says_so(game, liars_dice):
    if game == liars_dice:
        setup = make_setup(game, 2)
    else:
        setup = make_encoding(game, 3, (), EXAMPLES / f"packs/club-{game}.toml").setup
    own, experts = (
        play(setup, [load_bot(f"{name}:iterations=6"), *[STEADY] * (setup.players - 1)], "a").moves
        for name in ("champion", "expert")
    )
    assert own == experts
    assert stand_in_note(["Master:ms=5", "mine.py"], setup).endswith("so master plays as expert.")


def test_the_bare_champion_with_no_network_is_a_repeatable_expert_that_leaves_a_note(liars_dice):
    feed = SeatFeed(Match(make_setup(liars_dice, 2), SeededChance(1)), "1", 0)
    start, ask = feed.start(list("ab"), 1), feed.ask(1, None)
    bare, expert = (BotDriver(bot, start) for bot in (BARE, load_bot(f"expert:iterations={STAND_IN_PLAYOUTS}")))
    assert bare.answer(ask) == expert.answer(ask)
    assert bare.take_notes() == [STAND_IN_NOTE]


def test_a_tournament_says_that_it_plays_as_expert(tmp_path):
    (tmp_path / "t.toml").write_text(
        f'game = "pawnshop"\nplayers = 2\ndeals = 1\npack = "{EXAMPLES / "packs/club-pawnshop.toml"}"\n'
        'entrant = [{ name = "a", bot = "champion:iterations=1" }, { name = "b", bot = "steady" }]'
    )
    assert "champion plays as expert" in cli("tournament", "run", tmp_path / "t.toml", "--workers", 1).stderr
