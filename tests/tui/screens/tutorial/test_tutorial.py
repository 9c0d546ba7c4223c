"""Each tutorial, played through by keys."""

import asyncio
from contextlib import asynccontextmanager
from random import Random
from unittest.mock import patch

import pytest
from rich.cells import cell_len
from textual.app import App

from nightmarket.games.catalogue import installed_games
from nightmarket.tui.i18n.language import _, speak
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.tutorial.screen import TutorialScreen
from nightmarket.tui.screens.tutorial.script import load, messages
from nightmarket.tui.screens.tutorial.script_runner import ScriptRunner
from nightmarket.tui.theme.colours import THEME
from nightmarket.tui.widgets.canvas import HEAVY, ROUND, Canvas

DECISIONS = {
    "merchants": {"place", "bluff", "stop", "pass", "challenge", "name", "arrange", "skill", "use"},
    "pawnshop": {"coins", "buy", "take back", "serve", "clue", "claim", "play", "end"},
}


class Pupil:
    """It paints only when it looks, which keeps these tests quick."""

    def __init__(self, game, pace=0):
        self.screen = TutorialScreen(game, "Me", pace)
        self.partings = []
        self.pilot = None

    def look(self, size=(80, 24)):
        canvas = Canvas(*size)
        self.screen._paint(canvas)
        return canvas

    @property
    def text(self):
        return "\n".join(self.look().lines())

    def card(self, size=(80, 24)):
        """The coach's words, without spaces or edges."""
        rows, at = self.look(size).rows, self.screen.tutorial_painter.card_region
        return "".join("".join(rows[y][0][at.x + 1 : at.right - 1]) for y in at.line_range).replace(" ", "")

    async def press(self, key):
        assert self.screen.press(key)
        await self.settle()

    async def settle(self):
        async with asyncio.timeout(20):
            while self.screen.step is None and self.screen.pacer.result is None:
                self.screen.pacer.skip()
                await asyncio.sleep(0)


@asynccontextmanager
async def learning(game, pace=0):
    app, pupil = App(), Pupil(game, pace)
    app.register_theme(THEME)
    app.theme = THEME.name
    async with app.run_test(size=(80, 24)) as pupil.pilot:
        await app.push_screen(pupil.screen, pupil.partings.append)
        await pupil.pilot.pause()
        await pupil.settle()
        pupil.screen.view.redraw = lambda: None
        try:
            yield pupil
        finally:
            speak("en")


def assert_marked_without_damage(pupil):
    tutorial_painter, marks = pupil.screen.tutorial_painter, set("╔╗╝╚═║▶◀")
    marked = pupil.look().rows
    lit = tutorial_painter.lit
    with patch("nightmarket.tui.screens.tutorial.overlay.draw_spotlight"):
        bare = pupil.look().rows
    changed = [(x, y) for y in range(24) for x in range(80) if marked[y][0][x] != bare[y][0][x]]
    for x, y in changed:
        is_own_edge = bare[y][0][x] in ROUND + HEAVY and any(part.contains(x, y) for part in lit)
        assert marked[y][0][x] in marks
        assert bare[y][0][x] == " " or is_own_edge
    for part in lit:
        assert any(part.grow((0, 1, 0, 1)).contains(x, y) for x, y in changed), (pupil.screen.step.title, part)


def squeezed(text):
    return text.replace(" ", "")


@pytest.mark.parametrize("game", installed_games())
async def test_the_player_makes_every_kind_of_decision_and_each_wrong_try_is_explained(game):
    async with learning(game) as pupil:
        screen, runner, made, explained = pupil.screen, pupil.screen.runner, set(), set()
        moves = runner.practice_host.match.moves
        while (step := screen.step) is not None:
            assert not screen.is_finished
            right, before = runner.right_keys(), (runner.index, len(runner.pressed), len(moves))
            for action in screen.prompt().actions if right else ():
                if action.available and action.key not in right:
                    await pupil.press(action.key)
                    reason = runner.objection(action.key)
                    assert reason, (step.title, action.key)
                    for language in ("en",) if reason in explained else ("zh-TW", "en"):
                        speak(language)
                        assert squeezed(_(reason) + "▶" + _(step.task)) in pupil.card()
                        assert not any(
                            map(screen.tutorial_painter.card_region.overlaps, screen.tutorial_painter.lit)
                        ), _(reason)
                    assert (runner.index, len(runner.pressed), len(moves)) == before
                    explained.add(reason)
            key = right[-1] if right else "enter"
            if right:
                made |= {move.split()[0] for move in screen.prompt().action(key).moves}
                made |= {"take back"} if key == "backspace" else set()
                made |= {"bluff"} if key == "o" and "with 1 fake" in pupil.text else set()
            await pupil.press(key)
        assert made == DECISIONS[game]
        tables = [table for step in load(game).steps for table in (step.wrong, *step.after.values())]
        assert {reason for table in tables for reason in table.values()} <= explained
        assert screen.is_finished
        assert runner.practice_host.match.state.places()[0] == 1
        assert "You win!" in pupil.text
        await pupil.pilot.press("a")
        assert pupil.partings == ["again"]


@pytest.mark.parametrize("game", installed_games())
async def test_enter_alone_finishes_and_every_card_fits_beside_what_it_is_about(game):
    async with learning(game, pace=1) as pupil:
        screen, runner, shown = pupil.screen, pupil.screen.runner, []
        while (step := screen.step) is not None:
            if step not in shown:
                shown.append(step)
                for language, size in [("zh-TW", (80, 24)), ("en", (140, 45)), ("en", (124, 24)), ("en", (80, 24))]:
                    speak(language)
                    screen.apply_preferences(Preferences(language=language))
                    assert squeezed(_(step.text)) in pupil.card(size)
                    assert len(screen.tutorial_painter.lit) == len(step.show), step.title
                    assert not any(map(screen.tutorial_painter.card_region.overlaps, screen.tutorial_painter.lit)), (
                        step.title,
                        size,
                    )
                assert {cell_len(line) for line in pupil.look().lines()} == {80}
                assert_marked_without_damage(pupil)
                if step.choices:
                    await pupil.press("enter")
                    assert (screen.step, runner.pressed) == (step, [])
                    assert "yours to choose" in pupil.text
            await pupil.press("enter")
        assert shown == list(load(game).steps)
        for language in ("zh-TW", "en"):
            speak(language)
            assert all(squeezed(_(point)) in squeezed(pupil.text).replace("│\n│", "") for point in load(game).recap)


@pytest.mark.parametrize("game", installed_games())
async def test_random_keys_cannot_leave_the_script(game):
    keys = [*"123456acdefginopstuvz", "backspace", "escape", "space", "tab", "left", "down", *["enter"] * 6]
    async with learning(game) as pupil:
        rng = Random(1)
        for _press in range(3000):
            if pupil.screen.is_finished:
                break
            pupil.screen.press(rng.choice(keys))
            await pupil.settle()
        assert "You win!" in pupil.text


async def test_it_can_be_reread_looked_around_and_left():
    async with learning("pawnshop") as pupil:
        await pupil.pilot.press("enter", "enter", "backspace")
        assert "Step 2 of" in pupil.text
        await pupil.pilot.press("tab")
        assert "Step 2 of" not in pupil.text
        assert "You: $5. No goods." in pupil.text
        await pupil.pilot.press("escape", "q", "escape")
        assert "Step 2 of" in pupil.text
        await pupil.pilot.press("q", "y")
        assert (pupil.partings, pupil.screen.is_finished) == (["leave"], False)


@pytest.mark.parametrize(
    ("game", "step", "pressed", "key", "reason"),
    [
        ("merchants", 13, "", "4", "That E is tainted"),
        ("merchants", 13, "2", "1", "Y cannot be"),
        ("merchants", 13, "23", "4", "press Enter"),
        ("merchants", 13, "23", "3", "picked that card already"),
        ("merchants", 16, "s", "2", "That rival would draw"),
        ("merchants", 17, "142536", "6", "picked that card already"),
        ("pawnshop", 6, "4", "g", "the other item"),
    ],
)
def test_a_reason_fits_what_has_been_pressed_so_far(game, step, pressed, key, reason):
    runner = ScriptRunner(game, load(game), "Me")
    runner.index, runner.pressed = step - 1, list(pressed)
    assert reason in runner.objection(key)


async def test_a_reason_gives_way_to_the_next_try():
    async with learning("pawnshop") as pupil:
        for key in ("enter", "enter", "enter", "3"):
            await pupil.press(key)
        for key, why in (("1", "You have $3, but"), ("3", "Sold."), ("/", "Only bots are here")):
            await pupil.press("e")
            assert "Not quite" in pupil.text
            await pupil.press(key)
            assert "Not quite" not in pupil.text
            assert why in pupil.text


def test_the_translator_is_given_every_text():
    step = load("merchants").steps[2]
    assert {step.title, step.text, step.task, *step.wrong.values()} <= set(messages("merchants"))
    assert "" not in messages("merchants")
