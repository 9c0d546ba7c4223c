"""The screen at which any game is played."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Literal

from textual import events, on
from textual.app import ComposeResult
from textual.geometry import Region
from textual.screen import Screen

from nightmarket.net.frames import Frame
from nightmarket.tui.canvas import Canvas, CanvasView
from nightmarket.tui.language import _
from nightmarket.tui.table import chrome
from nightmarket.tui.table.board import Action, Prompt, Scene
from nightmarket.tui.table.pacing import Pacer
from nightmarket.tui.table.pages import Page, table_keys
from nightmarket.tui.table.registry import BOARDS
from nightmarket.tui.table.results import Results

Parting = Literal["again", "leave"]

_FOCUS_STEPS = {"right": 1, "down": 1, "tab": 1, "left": -1, "up": -1, "shift+tab": -1}
_ROOMY_HEIGHT = 30


class TableScreen(Screen[Parting]):
    """Shows the frames given to `receive`, and sends `move` frames. `pace` scales every wait."""

    CSS_PATH = "screen.tcss"

    def __init__(self, start: Frame, send: Callable[[Frame], None], pace: float = 1.0) -> None:
        super().__init__()
        self.board = BOARDS[start["game"]](start)
        has_company = any(seat != start.get("seat") for seat in start.get("humans", []))
        self.pacer = Pacer(self.board, send, self.set_timer, self._redraw, pace, has_company)
        self.view = CanvasView(self._paint)
        self._results: Results | None = None
        self._results_hidden = False
        self._leaving = False
        self._parted = False
        self._chosen = ""  # where the player has moved the focus, if anywhere
        self._hint = ""
        self._ask_shown: Frame | None = None

    def receive(self, frame: Frame) -> None:
        self.pacer.receive(frame)

    def compose(self) -> ComposeResult:
        yield self.view

    def on_screen_resume(self) -> None:
        self.pacer.resume()

    def on_screen_suspend(self) -> None:
        # Bots can wait while the player reads; people should not have to.
        if not self.pacer.has_company:
            self.pacer.pause()

    def on_key(self, event: events.Key) -> None:
        key = event.character.lower() if event.character and event.is_printable and event.key != "space" else event.key
        if self.press(key):
            event.stop()
            event.prevent_default()

    @on(CanvasView.Pressed)
    def _clicked(self, message: CanvasView.Pressed) -> None:
        self.press(message.key)

    @on(CanvasView.Hovered)
    def _hovered(self, message: CanvasView.Hovered) -> None:
        self._hint = message.hint
        self._redraw()

    def press(self, key: str) -> bool:
        """Do what a key does. False if it means nothing here."""
        prompt = self.prompt()
        if self._parted or (self._is_cramped() and key != "q" and not self._leaving):
            return False
        action = prompt.action(self._focus(prompt) if key == "enter" else key)
        if action is not None:
            self._take(action)
        elif key in _FOCUS_STEPS:
            self._step_choice(prompt, _FOCUS_STEPS[key])
        elif key == "?":
            self.app.push_screen(Page([*self.board.rules(), table_keys()]))
        elif key == "h":
            history = "\n".join(beat.text for beat in self.pacer.history)
            self.app.push_screen(Page([(_("History"), history)], at_end=True))
        elif key == "q" and self.pacer.is_over:
            self._part("leave")
        elif key == "q":
            self._ask_to_leave(True)
        else:
            return False
        self._redraw()
        return True

    def prompt(self) -> Prompt:
        """What the player can do now."""
        pacer, leave = self.pacer, partial(self._part, "leave")
        if self._leaving:
            stay = Action("escape", _("Stay"), change=partial(self._ask_to_leave, False))
            detail = _("The game is still on. A bot will play your seat.") if pacer.has_company else ""
            return Prompt(_("Leave this game?"), detail, [stay, Action("y", _("Leave"), change=leave)], stay.key)
        if pacer.failed:
            return Prompt(_("This table has closed."), pacer.error, [Action("q", _("Leave"), change=leave)], "q")
        if self._results is not None:
            look = _("Show the results") if self._results_hidden else _("See the table")
            actions = [
                Action("a", _("Play again"), change=partial(self._part, "again")),
                Action("t", look, change=self._toggle_results),
                Action("q", _("Leave"), change=leave),
            ]
            return Prompt(_("Game over. {headline}").format(headline=self._results.headline()), "", actions, "a")
        if pacer.is_asking:
            return self.board.prompt()
        title = pacer.beat.text if pacer.step is None else pacer.beat.lead_in
        if pacer.is_playing:
            return Prompt(title, "", [Action("space", _("Skip"), change=pacer.skip)])
        return Prompt(title, self.board.waiting_for())

    def _take(self, action: Action) -> None:
        self._chosen = ""
        self._hint = "" if action.available else action.hint
        if action.change is not None:
            action.change()
        elif action.moves:
            self.pacer.answer(action.moves)

    def _focus(self, prompt: Prompt) -> str:
        return self._chosen if prompt.action(self._chosen) else prompt.default

    def _step_choice(self, prompt: Prompt, step: int) -> None:
        ring = [action for action in prompt.actions if action.available]
        keys = [action.key for action in ring]
        if self._focus(prompt) in keys:
            action = ring[(keys.index(self._focus(prompt)) + step) % len(ring)]
            self._chosen, self._hint = action.key, action.hint

    def _ask_to_leave(self, leaving: bool) -> None:
        self._leaving, self._chosen, self._hint = leaving, "", ""

    def _toggle_results(self) -> None:
        self._results_hidden = not self._results_hidden

    def _part(self, parting: Parting) -> None:
        self._parted = True
        self.pacer.pause()
        self.dismiss(parting)

    def _is_cramped(self) -> bool:
        return self.view.size.width < chrome.LEAST_WIDTH or self.view.size.height < chrome.LEAST_HEIGHT

    def _redraw(self) -> None:
        if self.pacer.result is not None and self._results is None:
            self._results = Results(self.board, self.pacer.result)
        if self.pacer.ask is not self._ask_shown:
            self._ask_shown, self._chosen, self._hint = self.pacer.ask, "", ""
        if not self.pacer.is_committing:
            self.view.redraw()

    def _paint(self, canvas: Canvas) -> None:
        width, height = canvas.region.size
        pacer, prompt = self.pacer, self.prompt()
        focus = self._focus(prompt)
        bar = 6 if height >= _ROOMY_HEIGHT else 3
        area = Region(0, 1, width, height - 1 - bar)
        if self._is_cramped():
            chrome.draw_too_small(canvas)
            if not self._leaving:
                return
        else:
            chrome.draw_header(canvas, self.board)
            if self._results is not None and not self._results_hidden:
                self._results.draw(canvas, area)
            else:
                asking = pacer.is_asking and not self._leaving
                scene = Scene(pacer.history, prompt if asking else None, focus if asking else "", pacer.step)
                self.board.draw(canvas, area, scene)
        ink = "gold" if prompt.default else pacer.beat.ink if pacer.step is None else "plain"
        chrome.draw_prompt(canvas, Region(0, area.bottom, width, bar), prompt, focus, self._hint or pacer.error, ink)
