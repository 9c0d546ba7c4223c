import asyncio
import tomllib
from hashlib import sha256
from pathlib import Path
from random import Random

import psutil
import pytest

from benchmarks.strength import factory, measure
from nightmarket.ai.bots.bot import BotDriver
from nightmarket.ai.bots.levels import NAMES
from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play
from nightmarket.ai.merchants.search.choice_model import features_of
from nightmarket.ai.merchants.search.opponent_model import LONG_BATCH, OpponentModel
from nightmarket.ai.workers.thinking import LEAST_MS, Thinker, ThinkingPool
from nightmarket.games.catalogue import installed_games, make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.conformance.game_checks import checks_for
from nightmarket.games.event_log import EventLog
from nightmarket.games.match import Match
from nightmarket.games.records import replay
from nightmarket.net.protocol.game_frames import SeatFeed
from tests.games.suite import finished
from tests.net.conftest import venue  # noqa: F401

STEADY = load_bot("steady")


def test_expert_plays_the_longest_lines():
    pack = tomllib.loads((Path(__file__).parents[2] / "packs/bakery.toml").read_text(encoding="utf-8"))
    assert play(make_setup("merchants", 3, pack=pack), [load_bot("expert:iterations=4"), STEADY, STEADY], "a").moves


@pytest.mark.parametrize("game", installed_games())
def test_iterations_repeat_a_game_and_no_time_still_gives_a_move(game):
    setup = make_setup(game, 3)
    first, again = (play(setup, [load_bot("expert:iterations=20"), STEADY, STEADY], "b").moves for _ in range(2))
    assert first == again
    feed = SeatFeed(Match(setup, SeededChance(1)), "1", 0)
    driver = BotDriver(load_bot("expert:ms=60000"), feed.start(list("abc"), 1))
    assert driver.answer(ask := feed.ask(1, 0)) in ask["legal"]


@pytest.mark.parametrize("game", installed_games())
def test_games_that_look_alike_to_a_seat_get_the_same_decision(game):
    setup = make_setup(game, 3, installed_games()[game].variants)
    record, rng, compared = finished(setup, 3).record(), Random(0), 0
    secrets = checks_for(setup).twins(finished(setup, 3), 0)
    for cut in range(0, min(200, len(record["moves"])), 7):
        matches = [replay(record | {"moves": record["moves"][:cut]}), replay(secrets.twin(cut, rng))]
        if len(matches[0].state.legal(0)) > 1:
            feeds = [SeatFeed(match, "1", 0) for match in matches]
            drivers = [BotDriver(load_bot("expert:iterations=30"), feed.start(list("abc"), 5)) for feed in feeds]
            assert len({driver.answer(feed.ask(1, None)) for driver, feed in zip(drivers, feeds, strict=True)}) == 1
            compared += matches[0].state.summary() != matches[1].state.summary()
    assert compared


def test_expert_learns_who_challenges():
    setup = make_setup("merchants", 4)
    opponent_model = OpponentModel(setup.pack, 4)
    bots = [factory("always challenging"), factory("never challenging"), STEADY, STEADY]
    for event in play(setup, bots, "c").log.seen_by(2):
        opponent_model.observe(event)
    assert opponent_model.challenges[0].table()[0] > 0.8
    assert opponent_model.challenges[1].table()[0] < 0.7 * OpponentModel(setup.pack, 4).challenges[1].table()[0]


def test_a_rival_that_challenges_anything_is_soon_known_and_so_is_its_change_of_ways():
    habit, signs = OpponentModel(make_setup("merchants", 4).pack, 4).challenges[0], features_of(LONG_BATCH)
    assert habit.chance(signs) < 0.2
    for _ in range(2):
        habit.learn(signs, True)
    assert habit.chance(signs) > 0.7
    for _ in range(3):
        habit.learn(signs, False)
    assert habit.chance(signs) < 0.45


def test_a_card_is_doubted_when_the_same_hand_has_just_stopped_short_of_its_letter():
    def doubt_of_second_card(seat):
        opponent_model = OpponentModel(make_setup("merchants", 4).pack, 4)
        for event in [
            {"kind": "product", "product": "pineapple-cake"},  # ABDCA
            *({"kind": "draw", "seat": each, "count": 4} for each in range(4)),
            {"kind": "place", "seat": 0, "letter": "A"},
            {"kind": "batch", "letters": ["A"], "sells": False},
            {"kind": "reveal", "slot": 0, "cards": ["A"], "fakes": []},
            {"kind": "place", "seat": seat, "letter": "B"},
            {"kind": "batch", "letters": ["B"], "sells": False},
        ]:
            opponent_model.observe(event)
        return opponent_model.fakes[seat].chance(opponent_model.line[1].fake_features())

    assert doubt_of_second_card(0) > 0.85
    assert doubt_of_second_card(1) < 0.7


def test_expert_weighs_a_peek_at_a_doubtful_batch_and_then_catches_the_bluff():
    setup = make_setup("merchants", 4)
    match = Match(setup, SeededChance(1))
    state, peek = match.state, setup.pack.skill_names.index("private-lab")
    state.skill_deck[state.skill_deck.index(peek)], state.skills[1] = state.skills[1][0], [peek]
    lie = next(card for card in state.view(0)["hand"] if card.upper() != state.view(0)["product"]["recipe"][0])
    match.play(0, f"place {lie}")
    match.play(0, "stop")
    feed = SeatFeed(match, "1", 1)
    driver = BotDriver(load_bot("expert:iterations=150"), feed.start(list("abcd"), 1))
    assert ["skill private-lab 0"] in [moves for moves, _ in driver.bot.weigh(state.view(1))]
    match.play(1, "skill private-lab 0")
    assert driver.answer(feed.ask(1, None)) == "challenge"


def test_a_little_search_already_beats_steady_at_pawnshop():
    strength = measure(make_setup("pawnshop", 2), load_bot("expert:iterations=20"), STEADY, 16)
    assert strength.wins - strength.margin > 0.5


@pytest.mark.parametrize(("game", "digest"), [("merchants", "11923619ac95"), ("pawnshop", "e7261cb87dc1")])
def test_steady_is_frozen_as_the_yardstick(game, digest):
    setup = make_setup(game, 4, installed_games()[game].variants)
    moves = [play(setup, [STEADY] * 4, str(seed)).moves for seed in range(5)]
    assert sha256(repr(moves).encode()).hexdigest()[:12] == digest


async def test_a_queue_shortens_thinking_and_never_grows_the_pool():
    setup, pool = make_setup("merchants"), ThinkingPool(1)
    state = setup.start(SeededChance(1), log := EventLog())
    start = SeatFeed(Match(setup, SeededChance(1)), "1", 0).start(list("abcd"), 1)
    before = set(psutil.Process().children())
    thinker = Thinker("expert", start)
    thinker.events += log.seen_by(0)
    jobs = asyncio.gather(*(pool.plan(thinker, state.view(0)) for _ in range(45)))
    for _ in range(2):  # a plan is made in a task of its own
        await asyncio.sleep(0)
    assert pool.time_for_a_job() == LEAST_MS
    assert all(moves[0] in state.legal(0) for moves in await jobs)
    assert pool.time_for_a_job() == 200
    (worker,) = set(psutil.Process().children()) - before
    await pool.close()
    assert not worker.is_running()


async def test_a_host_seats_hard_bots_of_different_tempers(venue, monkeypatch, caplog):  # noqa: F811
    monkeypatch.setattr("nightmarket.ai.workers.thinking.DEFAULT_MS", 5)
    ann = await venue.player("ann")
    await ann.create(game="pawnshop", players=3, bots=["hard", "hard"])
    result = await ann.play_out()
    assert result["places"][result["seat"]] > 1
    names = set(result["record"]["names"])
    assert sum(bool(names & set(group)) for group in NAMES.values()) == 2
    assert "default move" not in caplog.text
