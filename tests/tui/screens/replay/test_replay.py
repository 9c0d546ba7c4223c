import json
import tomllib
from contextlib import asynccontextmanager
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest

from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play
from nightmarket.ai.workers.reviewer import Reviewer
from nightmarket.games.catalogue import make_setup
from nightmarket.games.errors import BadInput
from nightmarket.games.records import replay
from nightmarket.tui.apps.replays import replay_app
from nightmarket.tui.games.replay_adapter import Viewpoint
from nightmarket.tui.screens.replay.autoplay import Autoplay
from nightmarket.tui.screens.replay.chart import ReplayChart, draw_timeline
from nightmarket.tui.screens.replay.replay_board import ReplayBoard
from nightmarket.tui.screens.replay.screen import ReplayScreen
from nightmarket.tui.screens.replay.takeover import practice_host_from
from nightmarket.tui.screens.replay.timeline import ReplayTimeline
from nightmarket.tui.screens.table.screen import TableScreen
from nightmarket.tui.widgets.canvas import Canvas
from tests.ai.coach.test_review import opening, sale_thrown_away
from tests.net.clients import until
from tests.tui.driving import arrive, see

TESTS = Path(__file__).parents[3]
GAMES = ["merchants-6-seats-guarantor", "pawnshop-5-seats-advanced"]


def load(name):
    return json.loads((TESTS / f"records/{name}.json").read_text())


def drawn(replay_board, width=80, height=20):
    canvas = Canvas(width, height)
    replay_board.draw(canvas, canvas.region)
    return "\n".join(canvas.lines())


def shown(screen):
    return "\n".join(screen.view.canvas.lines())


@asynccontextmanager
async def watching(record, data):
    async with replay_app([("game", record)], data, 0).run_test() as pilot:
        yield pilot, await arrive(pilot, ReplayScreen)


@pytest.mark.parametrize("name", [*GAMES, "merchants-unfinished-2", "pawnshop-unfinished-2"])
def test_every_step_is_the_true_position_and_every_decision_has_one(name):
    record, moments = load(name), {}
    replay(record, lambda match: moments.update({len(match.log.events): match.state.view(0)}))
    timeline = ReplayTimeline(record, 0)
    match = replay(record | {"moves": []})
    decisions = {len(match.log.events): match.state.view(0)}
    for seat, move in timeline.moves:
        match.play(seat, move)
        decisions.setdefault(len(match.log.events), match.state.view(0))
    for step in range(timeline.last, -1, -1):
        assert timeline.state(step).view(0) == (moments | decisions)[timeline.steps[step].seen]
    assert [
        event for step in range(timeline.last + 1) for event in timeline.told(step, Viewpoint(0))
    ] == match.log.seen_by(0)
    left_out = decisions.keys() - {step.seen for step in timeline.steps}
    assert {match.log.events[seen - 1]["kind"] for seen in left_out} <= {"place"}  # the middle of a batch


@pytest.mark.parametrize("name", GAMES)
def test_a_step_looks_the_same_from_either_side(name):
    replay_board = ReplayBoard(ReplayTimeline(load(name), 1))
    steps, forwards = range(20, 50), []
    for step in steps:
        replay_board.show(step)
        forwards.append(drawn(replay_board))
    for step in reversed(steps):
        replay_board.show(step)
        assert drawn(replay_board) == forwards.pop()


@pytest.mark.parametrize("name", ["merchants-long", "merchants-long-guarantor", "merchants-length-cap"])
def test_the_marks_are_the_bluffs_that_the_rules_count(name):
    timeline = ReplayTimeline(load(name), None)
    marks = timeline.marks.values()
    for seat, figures in enumerate(timeline.match.figures()):
        assert sum(mark.seat == seat for mark in marks) == figures["bluffs"]
        caught = sum(mark.seat == seat and mark.sign == "✗" for mark in marks)
        # A challenge to a guarantor also exposes the batch that it bought.
        assert caught >= figures["bluffs_caught"] if "guarantor" in name else caught == figures["bluffs_caught"]


def test_a_bluff_shows_only_to_its_maker_and_with_all_cards_up():
    replay_board = ReplayBoard(ReplayTimeline(opening("place B", "stop") | {"names": ["Ann", "Bo", "Cy"]}, 1))
    sights = {}
    for eyes in (Viewpoint(0), Viewpoint(1), Viewpoint(None), Viewpoint(None, all_up=True)):
        replay_board.show(1, eyes)
        sights[eyes] = drawn(replay_board)
    assert ["FAKE" in sight for sight in sights.values()] == [True, False, False, True]
    assert (
        "Ann's hand" in sights[Viewpoint(0)] and "2 You" in sights[Viewpoint(0)] and "Your hand" in sights[Viewpoint(1)]
    )
    hands = [
        " ".join(line.split()) for line in sights[Viewpoint(None, True)].splitlines() if "♥" in line and "★" in line
    ]
    assert len(hands) == 3 and "2 You C♥ C♥ D♥ D♥ ★Shakedown" in hands[1] and "3 Cy C♠ C♠ E♥ E♥" in hands[2]
    assert replay_board.caption().text == "Ann claimed A. The record ends here."  # too soon to call it uncaught


@pytest.mark.parametrize("size", [(80, 20), (140, 29)])
def test_all_cards_up_shows_every_function_card(size):
    timeline = ReplayTimeline(load(GAMES[1]), None)
    replay_board, name = ReplayBoard(timeline), timeline.board.words.name
    secrets = [[timeline.state(step).view(seat)["functions"] for seat in range(5)] for step in range(timeline.last)]
    for most in (5, 10):
        step = max(range(timeline.last), key=lambda step: min(most, sum(map(len, secrets[step]))))
        cards = [name(card) for held in secrets[step] for card in held]
        replay_board.show(step, Viewpoint(None, all_up=True))
        assert len(cards) >= 5 and all(
            drawn(replay_board, *size).count(card[:8]) >= cards.count(card) for card in cards
        )


def test_the_chart_tells_seats_by_number():
    replay_board, canvas = ReplayBoard(ReplayTimeline(load(GAMES[0]), None)), Canvas(80, 20)
    replay_board.show(replay_board.timeline.last)
    chart = ReplayChart(replay_board, None, None)
    chart.toggle()
    chart.draw(canvas, canvas.region)
    plot, legend = ("\n".join(line[part] for line in canvas.lines()[1:-3]) for part in (slice(7, 59), slice(60, 79)))
    assert set("123456") <= set(plot)
    for seat, cash in enumerate(replay_board.timeline.match.state.cash, 1):
        assert f"Seat {seat} ${cash}" in " ".join(legend.split())


@pytest.mark.parametrize(
    ("names", "wanted"),
    [
        (None, ["Seat 1", "Seat 2", "Seat 3"]),
        (["only", "two"], ["Seat 1", "Seat 2", "Seat 3"]),
        (["[/]{x}\x1b\n", 7, " \x07"], ["[/]{x}", "Seat 2", "Seat 3"]),
    ],
)
def test_any_names_will_do(names, wanted):
    replay_board = ReplayBoard(ReplayTimeline(opening() | {"names": names}, 9))
    assert replay_board.timeline.names == wanted and wanted[0] in drawn(replay_board)
    assert replay_board.caption().text.endswith("The record ends here.")


@pytest.mark.parametrize(("game", "pack"), [("merchants", "bakery"), ("pawnshop", "harbour")])
def test_a_custom_pack_is_watched(game, pack):
    cards = tomllib.loads((TESTS / f"packs/{pack}.toml").read_text(encoding="utf-8"))
    replay_board = ReplayBoard(
        ReplayTimeline(play(make_setup(game, 3, pack=cards), [load_bot("steady")] * 3, "a").record(), None)
    )
    for step in [*range(0, replay_board.timeline.last, 15), replay_board.timeline.last]:
        replay_board.show(step)
        assert "Seat 2" in drawn(replay_board)
    assert replay_board.caption().text.startswith("Game over.")


def test_a_bad_record_is_refused():
    with pytest.raises(BadInput, match="move 1"):
        ReplayScreen(opening("stop"), None, 1)


@pytest.mark.parametrize("animates", [True, False])
def test_autoplay_keeps_the_pace_and_leaves_no_timer(animates):
    replay_board, timers, frames, waits = (
        ReplayBoard(ReplayTimeline(opening("place A", "place B", "place A", "stop"), 0)),
        [],
        [],
        [],
    )

    def schedule(seconds, call):
        timers.append(call)
        waits.append(seconds)
        return SimpleNamespace(stop=lambda: timers.remove(call))

    autoplay = Autoplay(replay_board, schedule, lambda: frames.append(autoplay.frame), pace=3)
    autoplay.animates = animates
    autoplay.start()
    assert waits == [pytest.approx(3 * 0.7)]
    while timers:
        timers.pop()()
    assert replay_board.step == replay_board.timeline.last and not autoplay.is_running
    assert frames == ([0, 1, 2, None] if animates else [None])
    autoplay.start()
    autoplay.stop()
    assert replay_board.step == 0 and not timers


def test_playing_from_here_keeps_the_cards_and_needs_no_more_of_the_record():
    timeline, rng = ReplayTimeline(load("merchants-unfinished-2"), 0), Random(0)
    step = timeline.decision_after(timeline.last - 3)
    match = practice_host_from(timeline, step, 0).match
    assert match.state.summary() == timeline.state(step).summary()
    while not match.state.is_over():
        match.play(match.state.actor, rng.choice(match.state.legal(match.state.actor)))
    assert replay(match.record()).state.is_over()


async def test_keys_and_clicks_move_through_a_game(tmp_path):
    async with watching(load(GAMES[0]), tmp_path) as (pilot, screen):
        replay_board, timeline = screen.replay_board, screen.timeline
        for key in ("down", "down", "right", "up"):
            screen.press(key)
        assert [step.turn for step in timeline.steps[replay_board.step - 1 : replay_board.step + 1]] == [2, 3]
        await pilot.press("home", "n", "4")
        assert (replay_board.step, replay_board.viewpoint) == (min(timeline.marks), Viewpoint(3))
        for key in ("tab", "right", "right"):
            screen.press(key)
        assert replay_board.step == min(timeline.marks) and screen.inspect_cursor.spot.hint[:30] in shown(screen)
        screen.press("escape")
        await pilot.click(offset=(shown(screen).splitlines()[22].index(">|") - 2, 22))
        assert replay_board.step == timeline.last and "Game over" in shown(screen)
        await pilot.resize_terminal(79, 24)
        assert "bigger" in shown(screen) and not screen.press("left")
        await pilot.resize_terminal(140, 45)
        assert "Money" in shown(screen) and "[Seat 4]" in shown(screen)


async def test_a_review_leads_to_the_mistake_and_on_to_a_second_try(tmp_path, monkeypatch):
    monkeypatch.setattr("nightmarket.tui.screens.replay.review.REVIEWER", Reviewer(1200))
    async with watching(sale_thrown_away(), tmp_path) as (pilot, screen):
        for key in ("end", "r", "1"):
            screen.press(key)
        await until(lambda: not screen.seat_review.is_running)
        assert "Played: bluff with A♥ E♥ E♥ as E A B." in shown(screen) and "1 clear mistake" in shown(screen)
        assert "The habit that cost most" in shown(screen) and "To try again: Turn 1." in shown(screen)
        await pilot.press("up", "t")
        table = await arrive(pilot, TableScreen)
        await until(lambda: table.pacer.ask)
        assert table.pacer.ask["view"] == screen.timeline.state(0).view(0)
        await pilot.press("q", "y")
        await until(lambda: pilot.app.screen is screen and screen.press("1"))
        assert "The habit that cost most" in shown(screen)
        screen.press("enter")
        assert screen.replay_board.step == 0 and "Better: " in shown(screen)
        await pilot.press("p", "e")
        table = await arrive(pilot, TableScreen)
        await until(lambda: table.pacer.ask)
        assert table.pacer.ask["view"] == screen.timeline.state(0).view(0)
        await pilot.press("q", "y")
        await until(lambda: pilot.app.screen is screen and screen.press("right"))
        assert screen.replay_board.step == 1


def test_pawnshop_is_counted_in_rounds_and_merchants_in_turns():
    for name, word, key in zip(GAMES, ("Turn", "Round"), ("turn", "round"), strict=True):
        replay_board, canvas = ReplayBoard(timeline := ReplayTimeline(load(name), 0)), Canvas(80, 1)
        replay_board.show(step := timeline.last // 2)
        draw_timeline(canvas, canvas.region, replay_board, [])
        now, last = (timeline.state(each).view(0)[key] for each in (step, timeline.last))
        assert timeline.moment(step) == f"{word} {now}" and canvas.lines()[0].endswith(f"{word} {now}/{last}")


def test_a_caption_tells_a_bluffs_cards_only_to_eyes_that_can_see_them():
    timeline = ReplayTimeline(load("merchants-long"), None)
    replay_board, (step, mark) = ReplayBoard(timeline), next(iter(timeline.marks.items()))
    rival = (mark.seat + 1) % timeline.setup.players
    for eyes, is_told in [
        (Viewpoint(rival), False),
        (Viewpoint(None), False),
        (Viewpoint(mark.seat), True),
        (Viewpoint(rival, True), True),
    ]:
        replay_board.show(step, eyes)
        assert ("but laid" in replay_board.caption().text) == is_told


async def test_several_records_are_listed_with_their_players(tmp_path):
    records = [(name, load(name) | {"names": [f"[/]{seat}" for seat in "uvwxyz"]}) for name in GAMES]
    async with replay_app(records, tmp_path, 0).run_test() as pilot:
        await see(pilot, "The Time Pawnshop     [/]u, [/]v")
        await pilot.press("down", "enter")
        assert (await arrive(pilot, ReplayScreen)).timeline.setup.game.name == "pawnshop"
        await pilot.press("q")
        await see(pilot, "Which game?")
