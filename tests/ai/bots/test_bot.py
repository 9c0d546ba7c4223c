"""What a bot gets from its base class: samples, built-in bots and notes, in a game and in a unit test."""

import ast
import json
from itertools import combinations
from pathlib import Path

import pytest

import nightmarket
from examples import search_bot
from nightmarket import BadInput, Bot, new_game, start_bot
from nightmarket.ai.bots.bot import BotDriver
from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play
from nightmarket.ai.search.expert import Expert
from nightmarket.games.catalogue import find_game, make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.match import Match
from nightmarket.net.protocol.game_frames import SeatFeed

GAMES = ["merchants", "pawnshop", "liars-dice"]
CLUB_PACK = Path(__file__).parents[3] / "examples/packs/club-pawnshop.toml"


class Sampler(Bot):
    def decide(self, view, legal):
        wins = dict.fromkeys(legal, 0)
        for _ in range(20):
            deal = self.sample(view)
            for move in legal:
                position = deal.copy()
                position.apply(move)
                wins[move] += position.playout()[view["seat"]] == 1
        return max(legal, key=wins.get)


class Follower(Bot):
    """It calls nothing of its base class's."""

    def __init__(self, name="steady"):
        self.adviser = self.builtin(name)

    def start(self, info):
        info.clear()

    def decide(self, view, legal):
        return self.adviser.decide(view, legal)


def among_steady(game, bot, seed="1"):
    return play(make_setup(game, 3), [lambda _: bot, load_bot("steady"), load_bot("steady")], seed)


@pytest.mark.parametrize("game", GAMES)
def test_the_sampler_plays_every_variant(game, liars_dice):
    """Plain Python is too slow for its whole games, so it makes each game's last decision that has a choice."""
    rules = find_game(game)
    for variants in (chosen for count in range(3) for chosen in combinations(rules.variants, count)):
        setup = make_setup(game, rules.min_players, variants)
        match, asks = Match(setup, SeededChance("1")), []
        feed = SeatFeed(match, "1", 0)
        driver = BotDriver(lambda _: Sampler(), feed.start(list("abc")[: setup.players], 1))
        for move in play(setup, [load_bot("random")] * setup.players, "1").moves:
            if len(match.state.legal(0)) > 1:
                asks.append(feed.ask(1, None))
            match.play(int(move[0]), move[2:])
        assert driver.answer(asks[-1]) in asks[-1]["legal"]


@pytest.mark.parametrize("game", GAMES)
def test_a_bot_that_follows_steady_plays_as_steady_does(game, liars_dice):
    assert among_steady(game, Follower()).moves == among_steady(game, load_bot("steady")(game)).moves


def test_a_builtin_that_is_first_asked_late_is_told_every_event_once(monkeypatch):
    told, seen, counts = [], [], []
    observe = Expert.observe
    monkeypatch.setattr(Expert, "observe", lambda self, events: (told.extend(events), observe(self, events)))

    class Late(Bot):
        def observe(self, events):
            seen.extend(events)
            self.builtin("expert:iterations=2").observe(events)  # needless, and harmless

        def decide(self, view, legal):
            if view["turn"] < 5:
                return self.rng.choice(legal)
            move = self.builtin("expert:iterations=2").decide(view, legal)
            counts.append(len(told))
            assert told == seen
            return move

    among_steady("merchants", Late())
    assert len(set(counts)) > 1


def test_expert_advises_on_the_view_and_not_from_an_earlier_plan(monkeypatch):
    monkeypatch.setattr(Expert, "choose", lambda self, plans: ["buy 1", "buy 2", "end"])
    position = new_game("pawnshop", seed=1)
    expert = Bot().builtin("expert:iterations=1")
    bot = start_bot(Follower("expert:iterations=1"), position.view(0))
    assert [each.decide(position.view(0), position.legal()) for each in (bot, bot, expert)] == ["buy 1"] * 3


@pytest.mark.parametrize("game", GAMES)
def test_a_builtin_can_play_every_seat_of_a_position(game, liars_dice):
    position = new_game(game, seed=1)
    steady = start_bot(Bot(), position.view(0)).builtin("steady")
    while position.seat is not None:
        position.apply(steady.decide(position.view(position.seat), position.legal()))
    assert 1 in position.places()


@pytest.mark.parametrize(
    ("name", "message"),
    [("wizard", "no built-in bot 'wizard'"), ("my_bot.py", "no built-in bot"), ("steady:pace=1", "no setting 'pace'")],
)
def test_a_wrong_builtin_is_refused_at_once(name, message):
    with pytest.raises(BadInput, match=message):
        Bot().builtin(name)


def test_start_bot_starts_it_in_the_views_game_and_seat():
    class Listener(Bot):
        def start(self, info):
            self.info = info

        def observe(self, events):
            self.events = events

    view = json.loads(json.dumps(new_game("pawnshop", 4, ["advanced"], pack=CLUB_PACK).view(2)))
    bot = start_bot(Listener(), view, seed=7, pack=CLUB_PACK, events=[{"kind": "turn"}])
    info = bot.info
    assert (info["game"], info["seat"], len(info["names"]), info["variants"]) == ("pawnshop", 2, 4, ["advanced"])
    assert (info["seed"], bot.events, bot.sample(view).view(2)) == (7, [{"kind": "turn"}], view)


def test_a_view_that_does_not_fit_is_refused():
    position = new_game("merchants", seed=1)
    for call, message in [
        (lambda: start_bot(Bot, position.view(0)), "takes a bot"),
        (lambda: start_bot(Bot(), {"view": position.view(0)}), "not a view"),
        (lambda: start_bot(Bot(), position.view(None)), "spectator"),
        (lambda: Bot().sample(position.view(0) | {"hand": ["Z"]}), "not a view of merchants with the pack 'house'"),
    ]:
        with pytest.raises(BadInput, match=message):
            call()


def test_the_driver_hands_over_each_note_once():
    feed = SeatFeed(Match(make_setup("pawnshop", 2), SeededChance(1)), "1", 0)
    driver = BotDriver(lambda _: Bot(), feed.start(["a", "b"], 1))
    driver.bot.note("why")
    driver.bot.note(3)
    assert (driver.take_notes(), driver.take_notes()) == (["why", "3"], [])


def test_the_search_example_is_short_and_uses_only_public_names():
    source = Path(search_bot.__file__).read_text(encoding="utf-8")
    imports = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ImportFrom)]
    (ours,) = [node for node in imports if node.module.startswith("nightmarket")]
    assert ours.module == "nightmarket" and {alias.name for alias in ours.names} <= set(nightmarket.__all__)
    assert len(source.splitlines()) < 60 and "._" not in source


@pytest.mark.parametrize("game", GAMES)
def test_the_search_example_decides_in_any_game(game, liars_dice):
    position = new_game(game, seed=1)
    view = position.view(0)
    assert start_bot(search_bot.Searcher(deals=2), view).decide(view, position.legal()) in position.legal()
