"""No test here depends on the exact weights. `python -m benchmarks.levels` measures the ladder itself."""

from collections import Counter
from statistics import fmean

import pytest

from benchmarks.levels import share_head_to_head
from benchmarks.strength import summarise
from nightmarket.ai.bots.bot import BotDriver
from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play
from nightmarket.ai.champion.levels import LapsingChampion
from nightmarket.ai.pawnshop.levels import PawnshopLevel
from nightmarket.games.catalogue import make_setup
from nightmarket.games.chance import QuickChance, SeededChance
from nightmarket.games.match import Match
from nightmarket.net.protocol.game_frames import SeatFeed
from tests.games.suite import every_table

TEMPERS = ["Mochi", "Ginger", "Boba"]  # trusting, suspicious and reckless


class AlwaysLapses(PawnshopLevel):
    lapses = 1
    playouts = 1


def play_named(game, factory, names, seed):
    match = Match(make_setup(game, len(names)), SeededChance(seed))
    feeds = [SeatFeed(match, "1", seat) for seat in range(len(names))]
    drivers = [BotDriver(factory, feed.start(names, seed)) for feed in feeds]
    while not match.state.is_over():
        match.play(seat := match.state.actor, drivers[seat].answer(feeds[seat].ask(1, None)))
    return match


@every_table
def test_every_level_plays_legally_at_every_table(setup):
    bots = [load_bot(name) for name in ("hard:iterations=6", "easy", "normal", "random", "easy", "normal")]
    assert play(setup, bots[: setup.players], "a").state.is_over()


@pytest.mark.parametrize("game", ["merchants", "pawnshop"])
def test_a_level_repeats_its_game_however_slow_the_machine(game, monkeypatch):
    setup, bots = make_setup(game, 3), [load_bot(name) for name in ("hard", "normal", "easy")]
    first, hours = play(setup, bots, "a").moves, iter(range(0, 10**12, 3600))
    monkeypatch.setattr("nightmarket.ai.search.plan_search.perf_counter", lambda: next(hours))
    assert play(setup, bots, "a").moves == first


def test_easy_beats_random_at_merchants():
    setup, bots = make_setup("merchants", 4), (load_bot("easy"), load_bot("random"))
    strength = summarise([share_head_to_head(setup, *bots, str(deal)) for deal in range(15)])
    assert strength.wins - strength.margin > 0.5


def test_normal_beats_easy_about_two_times_in_three_at_merchants():
    """They are shown the state, since so small a step takes too many games to build their views."""
    setup, wins = make_setup("merchants", 4), []
    for seed in range(300):
        match, levels = Match(setup, SeededChance(seed)), ["normal", "easy"][:: 1 if seed % 2 else -1] * 2
        starts = [SeatFeed(match, "1", seat).start([*"abcd"], 4 * seed + seat) for seat in range(4)]
        bots = [BotDriver(load_bot(level), start).bot for level, start in zip(levels, starts, strict=True)]
        state = setup.start(QuickChance(seed))
        while not state.is_over():
            state.step(bots[state.actor].choose_action(state, state.actor, state.actions()))
        wins.append(levels[state.places().index(1)] == "normal")
    assert 0.58 < fmean(wins) < 0.75


def test_easy_claims_quests_and_spends_its_coins_at_pawnshop():
    games = [play(make_setup("pawnshop", 2), [load_bot("easy")] * 2, str(seed)).state for seed in range(6)]
    shops = [shop for state in games for shop in state.shops]
    assert fmean(shop.quests.bit_count() for shop in shops) >= 1
    assert fmean(shop.coins for shop in shops) < 10


def test_a_lapse_at_pawnshop_is_the_obvious_turn_and_never_a_random_one():
    trusting = ["Mochi", "Tofu"]
    lapsing = play_named("pawnshop", lambda game: AlwaysLapses(), trusting, 1)
    assert lapsing.moves == play_named("pawnshop", load_bot("steady"), trusting, 1).moves


@pytest.mark.parametrize(
    ("name", "turns"),
    [
        ("Mochi", {"buy 1, buy 4, end"}),
        ("Ginger", {"buy 1, end"}),  # the other purchase would leave it 2 of its 5 coins
        ("Boba", {"buy 1, buy 4, end", "buy 1, buy 4, buy 2, end"}),
    ],
)
def test_a_temper_at_pawnshop_changes_how_a_turn_ends(name, turns, monkeypatch):
    monkeypatch.setattr(LapsingChampion, "weigh", lambda *_: [(["buy 1", "buy 4", "end"], 0.5)])
    match = Match(make_setup("pawnshop", 2), SeededChance(1))
    bot = BotDriver(load_bot("normal"), SeatFeed(match, "1", 0).start([name, "ann"], 1)).bot
    assert {", ".join(bot.choose(bot.weigh(match.state.view(0)))) for _ in range(30)} == turns


def test_tempers_show_at_merchants():
    bluffs, challenges = Counter(), Counter()
    for seed in range(40):
        match = play_named("merchants", load_bot("normal"), TEMPERS, seed)
        for name, figures in zip(TEMPERS, match.figures(), strict=True):
            bluffs[name] += figures["bluffs"] / max(1, figures["batches"])
            challenges[name] += figures["challenges"] / max(1, figures["windows"])
    assert sorted(TEMPERS, key=challenges.get) == ["Mochi", "Boba", "Ginger"]
    assert max(TEMPERS, key=bluffs.get) == "Boba"
