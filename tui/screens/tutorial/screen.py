"""The real table, with a tutorial that lets only the script's moves through."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from nightmarket.tui.games.board import Action, Prompt
from nightmarket.tui.games.table_parts import key_name
from nightmarket.tui.i18n.game_text import game_text
from nightmarket.tui.i18n.language import _
from nightmarket.tui.screens.table.hints import HINT_KEY
from nightmarket.tui.screens.table.prompts import REVIEW_KEY
from nightmarket.tui.screens.table.screen import TableScreen
from nightmarket.tui.screens.tutorial.overlay import LessonCard, TutorialPainter
from nightmarket.tui.screens.tutorial.script import TutorialStep, load
from nightmarket.tui.screens.tutorial.script_runner import SEAT, ScriptRunner

NEXT_KEY, BACK_KEY = "n", "backspace"  # not Space, which would skip a card along with the moves before it
_TRIES = 2  # wrong or empty ones, before the tutorial points at the answer


class TutorialScreen(TableScreen):
    """Dismisses with "again" for a real game, or with "leave"."""

    CSS_PATH = "../table/screen.tcss"

    def __init__(self, game: str, name: str, pace: float = 1.0) -> None:
        self.runner = ScriptRunner(game, load(game), name)
        practice_host = self.runner.practice_host
        super().__init__(practice_host.starts[SEAT], practice_host.send, pace)
        self.board.teaches = False
        self.painter = self.tutorial_painter = TutorialPainter(self.painter, self.runner, self._card)
        self._step_shown: TutorialStep | None = None
        self._tries = 0
        self._wrong_key: str | None = None  # the last try; "enter" if nothing was chosen

    @property
    def is_finished(self) -> bool:
        return self.runner.step is None

    @property
    def step(self) -> TutorialStep | None:
        """The step on show. None while the table moves."""
        is_still = self.pacer.is_caught_up and (self.runner.is_holding or self.pacer.is_asking)
        step = self.runner.step
        return step if step and is_still and self.runner.is_holding == bool(step.at) else None

    def on_mount(self) -> None:
        self.run_worker(self.runner.run(self.receive))

    def press(self, key: str) -> bool:
        """A reason stays on the card only until the next key that means anything."""
        wrong_key, self._wrong_key = self._wrong_key, None
        if super().press(key):
            return True
        self._wrong_key = wrong_key
        return False

    def prompt(self) -> Prompt:
        prompt, step = super().prompt(), self.step
        if self.prompts.is_leaving:
            return replace(prompt, title=_("Leave the tutorial?"), detail=_("You can start it again at any time."))
        if self.prompts.results is not None:
            return self._final_prompt()
        if step is None:
            return prompt
        if not step.press:
            actions = [Action(NEXT_KEY, _("Next step"), change=self.runner.advance)]
            if self.runner.can_go_back:
                actions.append(Action(BACK_KEY, _("Back"), change=self.runner.go_back))
            done, steps = self.runner.index + 1, len(self.runner.script.steps)
            progress = "━" * done + "─" * (steps - done)
            return Prompt(
                self.pacer.event_line.text if step.at else self._text(step.title), progress, actions, NEXT_KEY
            )
        is_told = not self.runner.is_choice or self._tries >= _TRIES
        # A choice that has no key of its own keeps the board's cursor, or only the mouse could make it.
        default = self.runner.right_keys()[0] if is_told else prompt.default * (" " in prompt.default)
        detail = prompt.detail
        if prompt.suggested:  # the table's own advice may not be the script's
            suggested = prompt.action(default)
            detail = suggested.hint if suggested else ""
        return replace(prompt, detail=detail, default=default, suggested="")

    def _redraw(self) -> None:
        if self.step is not self._step_shown:
            self._step_shown, self._hint = self.step, ""
        super()._redraw()

    def _final_prompt(self) -> Prompt:
        leave = Action("q", _("Leave"), change=partial(self._exit, "leave"))
        play = Action("a", _("Play a real game"), change=partial(self._exit, "again"))
        detail = _("In a real game, i gives a hint, Tab explains any card, and ? shows the rules.")
        return Prompt(_("You won, and you know the game. Ready for a real one?"), detail, [play, leave], play.key)

    def _take(self, action: Action) -> None:
        step = self.step
        if step is None or self.prompts.is_leaving or not action.available:
            super()._take(action)
        elif step.press and action.key not in self.runner.right_keys():
            self._miss(action.key)
        else:
            if step.press:
                self.runner.accept(action.key)
            if self.runner.step is not step:
                self._tries = 0
            super()._take(action)

    def _why_not(self, key: str) -> str:
        step = self.step
        if self.prompts.is_leaving:
            return super()._why_not(key)
        if key == REVIEW_KEY:
            return _("A real game can be reviewed once it is over.")
        if step is None:
            is_waiting = key == "enter" and not self.is_finished
            return _("Watch what happens, or press Space to skip ahead.") if is_waiting else super()._why_not(key)
        if not step.press:
            has_use = key in ("space", HINT_KEY) or self.board.why_not(key, False)
            return _("Nothing to do yet: read the card, then press Enter.") if has_use else ""
        if key == HINT_KEY:
            self._tries = _TRIES
            return self._answer()
        if key == "enter":
            self._miss("enter")
            return self._answer() if self._tries >= _TRIES else _("Press the key of your choice, or click it.")
        return super()._why_not(key)

    def _miss(self, key: str) -> None:
        self.inspect_cursor.stop()
        self._tries, self._wrong_key, self._chosen = self._tries + 1, key, ""
        self._hint = self._answer() if self._tries >= _TRIES else ""

    def _text(self, message: str) -> str:
        return game_text(self.board.setup.game.name, message)

    def _answer(self) -> str:
        key = key_name(self.runner.right_keys()[0])
        return _("The answer is on key {key}. Enter will press it for you.").format(key=key)

    def _card(self) -> LessonCard | None:
        step = self.step
        if step is None or self.prompts.is_leaving:
            return None
        card = LessonCard(
            self._text(step.title),
            self._text(step.text),
            self._text(step.task) if step.task else _("Press Enter to go on."),
            step.show,
        )
        if self._wrong_key == "enter":
            return replace(card, title=_("This one is yours to choose"), ink="gold")
        if self._wrong_key is not None:
            reason = self.runner.objection(self._wrong_key)
            text = (
                self._text(reason)
                if reason
                else _("The rules allow that, but this deal has something else to show you.")
            )
            return replace(card, title=_("✗ Not quite"), text=text, ink="bad")
        return card
