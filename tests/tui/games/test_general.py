"""The general table and replay, played with the example plug-in and with games that are awkward to show."""

import re
from pathlib import Path

import pytest
from babel.messages.catalog import Catalog
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.games.catalogue import find_plugin
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.apps.replays import replay_app
from nightmarket.tui.games.board import Scene
from nightmarket.tui.games.general.board import GeneralBoard
from nightmarket.tui.games.general.replay import GeneralReplay
from nightmarket.tui.games.loading import make_board
from nightmarket.tui.i18n.language import speak
from nightmarket.tui.screens.replay.screen import ReplayScreen
from nightmarket.tui.screens.replay.takeover import practice_host_from
from nightmarket.tui.screens.replay.timeline import ReplayTimeline
from nightmarket.tui.widgets.canvas import Canvas
from tests.net.clients import until
from tests.tui import catalogue
from tests.tui.driving import arrive, notices
from tests.tui.table_rig import Dealer, seated

MANY_MOVES = """
    from liars_dice import LiarsDice
    from nightmarket import GamePlugin

    class Bold(LiarsDice):
        name, seats = "bold", (2, 10)

        def legal_moves(self, seat):
            if self.bid is not None:
                return ["challenge"]
            return [f"bid {quantity} x {face}" for quantity in range(1, 21) for face in range(1, 7)]

    PLUGIN = GamePlugin(Bold)
"""
WITH_PARTS = """
    from liars_dice import LiarsDice
    from nightmarket import GamePlugin

    class Own(LiarsDice):
        name = "own"

    PLUGIN = GamePlugin(Own, {parts})
"""
OWN_BOARD = """
    from nightmarket.tui.games.board import EventLine
    from nightmarket.tui.games.general.board import GeneralBoard

    class Told(GeneralBoard):
        def describe_event(self, event):
            return EventLine("The cups rattle.") if event["kind"] == "round" else super().describe_event(event)

    def fails(argument):
        raise KeyError("/a/path/of/the/host")
"""


def played_out(game, players=3):
    dealer = Dealer(players, game=game)
    state = dealer.match.state
    dealer.feed = None
    while not state.is_over():
        dealer.match.play(state.actor, dealer.rng.choice(state.legal(state.actor)))
    return dealer.match


def box(table, part):
    """The text of one part of the table."""
    scene, canvas = Scene(table.screen.pacer.history, table.screen.prompt()), Canvas(80, 20)
    table.screen.board.draw(canvas, canvas.region, scene)
    at = scene.parts[part]
    return "\n".join("".join(canvas.rows[y][0][at.x : at.right]) for y in at.line_range)


async def test_a_whole_game_by_keys_and_clicks(liars_dice):
    dealer = Dealer(3, game=liars_dice)
    async with seated(dealer) as table:
        await table.wait_for("Your move.")
        dice = " ".join(map(str, dealer.match.state.view(0)["your_dice"]))
        assert f"Your dice  {dice}" in box(table, "secrets")
        assert "Your dice" not in box(table, "table")
        assert re.search(r"▶ You +5", box(table, "players"))
        history = box(table, "history")
        assert history.index("Round · number 1") < history.index(f"You: roll · dice {dice}")
        await table.press("down", "down", "enter")
        await until(lambda: table.screen.pacer.is_asking)
        await table.click("move challenge" if dealer.match.state.view(0)["bid"] else "move bid 1 x 1")
        assert dealer.sent[0] == "bid 1 x 3"
        assert len(dealer.sent) == 2
        await until(lambda: table.screen.pacer.is_asking)
        while table.screen.pacer.result is None:
            await table.tap("enter")
        assert "Results" in table.text
        assert "Dice left" in table.text


async def test_120_moves_are_paged_and_found(install_plugin):
    dealer = Dealer(2, game=install_plugin("bold", MANY_MOVES))
    async with seated(dealer) as table:
        await table.wait_for(" of 120")
        seen = set()
        for _page in range(10):
            seen |= {spot.key for spot in table.screen.view.canvas.spots if spot.key.startswith("move ")}
            await table.press("pagedown")
        assert len(seen) == 120
        await table.press(*"zq", "enter")
        assert "No move has that in it." in table.text
        assert (dealer.sent, table.screen.prompts.is_leaving) == ([], False)
        await table.press("escape")
        assert " of 120" in table.text
        await table.press("2", "space", "5", "enter")
        assert dealer.sent == ["bid 2 x 5"]


async def test_the_rules_page_has_the_summary_the_variant_and_the_whole_view(liars_dice):
    async with seated(Dealer(3, ["wild-ones"], game=liars_dice)) as table:
        page = dict(table.screen.board.rules())
        assert page["Liar's Dice"].splitlines() == [
            "Bid on everybody's hidden dice, or call the last bid a lie.",
            "wild-ones: Ones count as any face, and nobody bids on them.",
        ]
        assert "Dice in play: 15" in page["On the table"]


def test_a_spectator_is_shown_no_secrets_and_no_empty_hand(liars_dice):
    dealer = Dealer(3, game=liars_dice)
    board = make_board(dealer.start | {"seat": None})
    board.set_view(dealer.match.state.view(-1), [])
    assert (board.sections.secrets, list(board.sections.table)) == ({}, ["round", "dice_in_play", "bid"])


TEXT = st.text(max_size=30) | st.sampled_from(["seat", "seats", "winner", "[b]x[/", "\x1b[31m", "{0}", "夜" * 60])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 12) | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(TEXT, inner, max_size=6),
    max_leaves=25,
)


def test_any_view_event_and_move_fit_the_table_as_plain_text(install_plugin):
    game = install_plugin("bold", MANY_MOVES)
    start = Dealer(2, game=game).start

    @settings(max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
    @given(st.sampled_from([2, 6, 10]), *[st.dictionaries(TEXT, JSON, max_size=8)] * 3, st.lists(TEXT, min_size=1))
    def check(players, keys, entry, event, legal):
        board = GeneralBoard(start | {"names": ["A long name for a seat"] * players})
        view = keys | {"seat": 0, "asked": [0], "seats": [entry] * players}
        beats = board.show(view, [event | {"kind": legal[0], "n": 1}])
        board.open(legal)
        canvas, prompt = Canvas(80, 24), board.prompt()
        board.draw(canvas, Region(0, 1, 80, 20), Scene(beats, prompt, prompt.default, marks={1: "stand-in"}))
        rows = canvas.lines()
        assert not "".join([rows[0], *rows[21:]]).strip()
        assert "Your moves" in "".join(rows)
        assert any(spot.key == prompt.default for spot in canvas.spots)
        texts = [beats[0].text, *(action.label for action in prompt.actions), *(spot.hint for spot in canvas.spots)]
        for text in [*texts, *"\n".join(text for _heading, text in board.rules()).split("\n")]:
            assert plain(text) == " ".join(text.split())
        assert all(cell_len(cell) <= 14 for column in board.result_columns(None).values() for cell in column)

    check()


def test_every_step_of_a_replay_has_the_position_of_its_move(liars_dice):
    match = played_out(liars_dice, 5)
    timeline, dealer = ReplayTimeline(match.record(), 0), Dealer(5, game=liars_dice)
    dealer.feed, views = None, [dealer.match.state.view(0)]
    for seat, move in timeline.moves:
        dealer.match.play(seat, move)
        views.append(dealer.match.state.view(0))
    assert len(views) > 64
    for number, step in reversed(list(enumerate(timeline.steps))):
        assert timeline.state(number).view(0) == views[step.moves]
        assert step.values == tuple(seat["dice_left"] for seat in views[step.moves]["seats"])


def test_playing_on_from_a_replay_has_new_luck(liars_dice):
    timeline = ReplayTimeline(played_out(liars_dice).record(), 0)

    def next_dice():
        match = practice_host_from(timeline, timeline.next_turn(0), 0).match
        match.play(match.state.actor, "challenge")
        return str([match.state.view(seat)["your_dice"] for seat in range(3)])

    assert len({next_dice() for _try in range(3)}) > 1


async def test_a_replay_shows_all_dice_or_one_seats_and_is_reviewed(liars_dice, tmp_path):
    match = played_out(liars_dice, 2)
    dice = [" ".join(map(str, event["dice"])) for event in match.log.with_secrets() if event["kind"] == "roll"]
    async with replay_app([("game", match.record())], tmp_path, 0).run_test() as pilot:
        viewer = await arrive(pilot, ReplayScreen)

        def shown():
            return [each in "\n".join(viewer.view.canvas.lines()) for each in dice[:2]]

        assert shown() == [True, True]
        await pilot.press("2")
        assert shown() == [False, True]
        await pilot.press("0")
        assert shown() == [False, False]
        await pilot.press("c", "end", "c", "1", "r")
        await until(lambda: not viewer.seat_review.is_running)
        assert viewer.seat_review.review.judged


def test_a_plug_ins_board_is_used_and_the_general_replay_works_over_it(install_plugin):
    game = install_plugin("own", WITH_PARTS.format(parts='board="own_game.ui:Told"'), {"ui.py": OWN_BOARD})
    timeline = ReplayTimeline(played_out(game).record(), 0)
    assert timeline.replay_adapter.describe_event({"kind": "round"}).text == "The cups rattle."
    assert timeline.board.problems == []


@pytest.mark.parametrize(
    ("parts", "said"),
    [
        ('board="own_game.gone:Board"', "own table cannot be loaded (own_game.gone:Board: ModuleNotFoundError)"),
        ('board="own_game.ui:fails", replay="own_game.ui:Told"', "own table cannot be loaded (own_game.ui:fails: Key"),
        ('board="builtins:dict"', "own table cannot be loaded (builtins:dict: not a Board)"),
        ('replay="own_game.ui:fails"', "own replay view cannot be loaded (own_game.ui:fails: KeyError)"),
        ('translations="own_game.gone"', "translations cannot be loaded (own_game.gone: AttributeError)"),
    ],
)
async def test_a_broken_part_gives_way_to_the_general_one_and_says_so(install_plugin, tmp_path, parts, said):
    record = played_out(install_plugin("own", WITH_PARTS.format(parts=parts), {"ui.py": OWN_BOARD})).record()
    async with replay_app([("game", record)], tmp_path, 0).run_test(notifications=True) as pilot:
        timeline = (await arrive(pilot, ReplayScreen)).timeline
        assert (type(timeline.board), type(timeline.replay_adapter)) == (GeneralBoard, GeneralReplay)
        await until(lambda: notices(pilot.app))
        [notice] = notices(pilot.app)
        assert said in notice
        assert "/a/path" not in notice


def test_a_plug_in_translates_its_keys_moves_and_summary(install_plugin):
    game = install_plugin("own", WITH_PARTS.format(parts='translations="own_game"'))
    words = Catalog(locale="zh_TW", fuzzy=False)
    for english, chinese in {"bid": "喊", "face": "點數\x1b", find_plugin(game).game.summary: "猜骰子。"}.items():
        words.add(english, chinese)
    folder = Path(find_plugin(game).load("own_game").__file__).with_name("locale") / "zh_TW/LC_MESSAGES"
    folder.mkdir(parents=True)
    (folder / "nightmarket.mo").write_bytes(catalogue.compiled(words))
    speak("zh-TW")
    board = make_board(Dealer(2, game=game).start)
    assert board.describe_event({"kind": "bid", "seat": 0, "face": 3}).text == "你：喊 · 點數 3"
    assert board.wording.move("bid 1 x 3") == "喊 1 x 3"
    assert board.rules()[0] == ("吹牛骰", "猜骰子。")
