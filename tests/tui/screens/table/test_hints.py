import asyncio
import re
import time
from random import Random

import pytest

from nightmarket.ai.champion.advice import advise
from nightmarket.ai.search.expert import planner_for
from nightmarket.ai.workers.worker import WorkerDied
from nightmarket.games.catalogue import installed_games, make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.match import Match
from nightmarket.net.protocol.game_frames import SeatFeed
from nightmarket.tui.games.general.board import GeneralBoard
from nightmarket.tui.games.loading import make_board
from nightmarket.tui.games.pawnshop.draft import TurnDraft
from nightmarket.tui.games.pawnshop.suggestions import first_sale, rule_of_thumb
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.lobby.screen import LobbyScreen
from nightmarket.tui.screens.table.hints import HintProvider
from nightmarket.tui.screens.table.screen import TableScreen
from tests.e2e.conftest import started, terminal  # noqa: F401
from tests.e2e.programs import NIGHTMARKET, WAIT
from tests.games.suite import finished, positions
from tests.net.clients import until
from tests.tui.driving import arrive, in_lobby
from tests.tui.games.test_pawnshop import HARBOUR, pawnshop, stocked
from tests.tui.table_keys import next_key
from tests.tui.table_rig import Dealer, seated, table_frame

DECISIONS = 25


@pytest.mark.parametrize("game", installed_games())
def test_any_plan_can_be_put_in_a_sentence_with_a_reason(game):
    setup = make_setup(game, 3, installed_games()[game].variants)
    for seed in range(3):
        moves = finished(setup, seed).moves
        for match in positions(setup, seed):
            if match.state.actor == 0:
                plan = []
                for entry in moves[len(match.moves) :]:
                    plan.append(entry[2:])
                    if not plan[-1].startswith("place"):
                        break
                board = make_board(SeatFeed(match, "1", 0).start(["ann", "bo", "cy"], 1))
                sentence = board.advice(match.state.view(0), plan)
                assert sentence.endswith(".")
                assert any(joint in sentence for joint in (";", ":", ", to "))


@pytest.mark.parametrize("game", installed_games())
def test_a_key_gives_a_hint_in_a_solo_game(terminal, game):  # noqa: F811
    player = terminal([*NIGHTMARKET, "play", game])
    # A bot's challenge may close the question, and its hint with it, so each new question gets the key.
    deadline = time.monotonic() + WAIT
    while not re.search("Hint: [a-z]+", player.text):
        assert time.monotonic() < deadline, player.text
        if next_key(player.text) not in (None, "space") and "Thinking" not in player.text:
            player.type("i")
        player.read(1)


class Adviser:
    """It thinks at once. Its plans are random, so that every kind of step is met."""

    def __init__(self, dealer, screen, unasked=False):
        self.setup, self.rng, self.thoughts = dealer.match.setup, Random(5), []
        screen.hints.provider = HintProvider(dealer.start, self.think, unasked)

    async def think(self, start, events, view, on_wait):
        problem, actions = planner_for(self.setup).problem(view), []
        state = problem.deal(0)
        moves = []
        while not actions or not problem.is_whole_plan(actions[-1], state):
            legal = state.actions()
            actions.append(self.rng.choice(legal + legal[1:] * 2))
            moves.append(state.move_text(actions[-1]))
            state.step(actions[-1])
        self.thoughts.append((view, moves))
        return {"moves": moves}


async def hinted(table):
    table.screen.press("i")
    while table.screen.hints.is_awaited:
        await asyncio.sleep(0)


@pytest.mark.parametrize(
    ("game", "variants", "pack", "board"),
    [
        ("merchants", ["guarantor"], None, None),
        ("pawnshop", ["advanced"], None, None),
        ("pawnshop", ["advanced"], HARBOUR, None),
        ("pawnshop", [], None, GeneralBoard),
    ],
    ids=["merchants", "pawnshop", "own pack", "general table"],
)
async def test_enter_alone_plays_any_hinted_plan_and_then_the_hint_is_gone(monkeypatch, game, variants, pack, board):
    if board:
        monkeypatch.setattr("nightmarket.tui.screens.table.screen.make_board", board)
    dealer = Dealer(3, variants, game=game, pack=pack)
    async with seated(dealer) as table:
        screen, adviser, longest = table.screen, Adviser(dealer, table.screen), 0
        monkeypatch.setattr(screen.view, "redraw", lambda: None)
        for _ in range(DECISIONS):
            if screen.pacer.result:
                break
            if game == "merchants" and screen.prompt().action("1") and screen.prompt().action("1").change:
                screen.press("1")  # the hint must take it back, unless it lays that card too
            before = len(dealer.sent)
            await hinted(table)
            assert screen.hints.text().startswith("Hint: ")
            plan = adviser.thoughts[-1][1]
            for _ in range(4 * len(plan) + 4):
                if len(dealer.sent) < before + len(plan):
                    assert screen.prompt().suggested in ("", screen.hints.key())
                    await table.tap("enter")
            assert sorted(dealer.sent[before:][: len(plan)]) == sorted(plan)
            assert (screen.hints.text(), screen.hints.key()) == ("", "")
            longest = max(longest, len(plan))
        assert longest > 2


async def test_at_home_the_suggestion_is_the_hint_and_each_position_is_thought_about_once():
    dealer = pawnshop(prepare=stocked())
    async with seated(dealer) as table:
        plans = {5: ["buy 2", "buy 1", "serve 1", "clue a1", "end"], 3: ["end"]}
        asked = []

        async def think(start, events, view, on_wait):
            asked.append(view["seats"][0]["coins"])
            return {"moves": plans[asked[-1]]}

        table.screen.hints.provider = HintProvider(dealer.start, think, suggests_unasked=True)
        table.screen.apply_preferences(Preferences())
        await table.wait_for("Try g: Buy Desk Lamp and Telephone")
        await table.tap("enter")
        assert not table.screen.board.drafted()
        await hinted(table)
        assert "Hint: buy" in table.text
        assert table.screen.hints.key() == "g"
        await table.tap("3")
        assert "Hint: " not in table.text
        await table.wait_for("Try e: ")
        await table.tap("backspace")
        assert "Try g: " in table.text
        await table.tap("g")
        await hinted(table)
        assert "cover a1" in table.text
        assert asked == [5, 3]


async def test_at_a_host_nothing_is_suggested_until_a_hint_is_asked_for():
    dealer = pawnshop(prepare=stocked())
    async with seated(dealer) as table:
        adviser = Adviser(dealer, table.screen)
        table.screen.apply_preferences(Preferences())
        await table.pilot.pause()
        assert "Customers that you can serve: g." in table.text
        assert "Try" not in table.text
        assert not adviser.thoughts


async def test_an_early_enter_plays_nothing_and_a_failed_hint_can_be_asked_for_again():
    dealer, fails = Dealer(), asyncio.Event()
    async with seated(dealer) as table:

        async def think(*_):
            await fails.wait()
            raise WorkerDied

        table.screen.hints.provider = HintProvider(dealer.start, think)
        for key in ("i", "enter", "enter"):
            await table.tap(key)
        assert "Thinking" in table.text
        assert (dealer.sent, table.screen.board.has_draft()) == ([], False)
        fails.set()
        await table.wait_for("No hint came")
        Adviser(dealer, table.screen)
        await hinted(table)
        assert "Hint: " in table.text
        await table.tap("escape")
        assert "Hint: " not in table.text


@pytest.mark.parametrize(("game", "pack"), [("merchants", None), ("pawnshop", None), ("pawnshop", HARBOUR)])
def test_a_position_gets_the_same_hint_whatever_the_seats_seed_and_the_expert_owns_up(game, pack):
    match = Match(make_setup(game, 3, (), pack), SeededChance(2))
    starts = [SeatFeed(match, "1", 0).start(list("abc"), seed) for seed in range(1 if pack else 3)]
    thoughts = [advise(start, match.log.seen_by(0), match.state.view(0)) for start in starts]
    assert thoughts[0]["moves"][0] in match.state.legal(0)
    assert thoughts[0]["is_expert"] == bool(pack)
    assert thoughts == thoughts[:1] * len(starts)


@pytest.mark.parametrize("pack", [None, HARBOUR], ids=["house", "own pack"])
async def test_the_table_says_once_that_master_plays_as_expert(pack):
    async with seated(pawnshop(3, pack=pack)) as table:
        frame, warnings = table_frame(3), []
        frame["seated"][2]["bot"] = "master"
        table.screen.notices.warn = warnings.append
        table.screen.receive(frame)
        table.screen.receive(frame)
        assert ["plays as Expert" in warning for warning in warnings] == [True] * bool(pack)


def test_no_rule_of_thumb_suggests_a_plain_loss():
    setup, sales, refused = make_setup("pawnshop", 3, ["advanced"]), 0, 0
    for seed in range(5):
        state = setup.start(SeededChance(seed))
        while not state.is_over():
            view = state.view(state.actor)
            draft = TurnDraft(setup, view)
            losses = {slot: route.cost - view["payments"][slot] for slot, route in draft.routes.items()}
            moves = rule_of_thumb(draft)
            if losses and not view["last_round"]:
                if (slot := first_sale(draft, moves)) is not None:
                    assert losses[slot] <= 2
                    sales += 1
                else:
                    assert not moves[0].startswith(("buy", "serve"))
                    refused += min(losses.values()) > 2
            for move in moves:
                state.apply(draft.seat, move)
    assert sales > 20
    assert refused


async def test_at_a_host_hints_are_only_for_someone_alone_with_built_in_bots(venue, tmp_path):
    async with in_lobby(venue, tmp_path) as pilot:
        await pilot.press("2")
        table = await arrive(pilot, TableScreen)
        await until(lambda: table.pacer.is_asking)
        assert not table.hints.provider.suggests_unasked
        await pilot.press("i")
        await until(lambda: table.hints.text().startswith("Hint: "))
        table.dismiss("leave")
        for kind in ("bot", "human"):
            await arrive(pilot, LobbyScreen)
            rival = await (await venue.stranger()).hello(f"a {kind}", kind)
            pilot.app.session.client.join(await rival.create(game="pawnshop", players=2))
            table = await arrive(pilot, TableScreen)
            assert table.hints.provider is None
            table.dismiss("leave")
