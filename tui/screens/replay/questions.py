"""What the viewer asks in its footer: whose seat, and against which bots."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from textual.geometry import Region

from nightmarket.tui.games import table_parts
from nightmarket.tui.games.board import Action, Prompt
from nightmarket.tui.i18n.language import _
from nightmarket.tui.screens.replay.timeline import ReplayTimeline
from nightmarket.tui.widgets.canvas import Canvas, clip
from nightmarket.tui.widgets.labels import bot_label

FOCUS_STEPS = {"right": 1, "down": 1, "tab": 1, "left": -1, "up": -1, "shift+tab": -1}
_LEVELS = {"e": "easy", "n": "normal", "h": "hard", "m": "master"}
_NAME_WIDTH = 30


class Question:
    """Its prompt is made afresh each time, since the language may change."""

    def __init__(self, prompt: Callable[[], Prompt]) -> None:
        self._prompt = prompt
        self._focus = prompt().default

    def handler(self, key: str, close: Callable[[], None]) -> Callable[[], object] | None:
        prompt = self._prompt()
        if key in FOCUS_STEPS:
            keys = [action.key for action in prompt.actions]
            return partial(setattr, self, "_focus", keys[(keys.index(self._focus) + FOCUS_STEPS[key]) % len(keys)])
        action = prompt.action({"enter": self._focus, "q": "escape"}.get(key, key))
        return None if action is None else partial(_answer, action, close)

    def draw(self, canvas: Canvas, area: Region) -> None:
        prompt = self._prompt()
        table_parts.draw_buttons(canvas, table_parts.draw_prompt(canvas, area, prompt, "", "gold"), prompt, self._focus)


def _answer(action: Action, close: Callable[[], None]) -> None:
    close()
    if action.change is not None:
        action.change()


def whose_seat(timeline: ReplayTimeline, is_for_review: bool, take: Callable[[int], None]) -> Prompt:
    seats = range(timeline.setup.players)
    actions = [Action(str(seat + 1), timeline.board.who(seat), change=partial(take, seat)) for seat in seats]
    title = _("Whose decisions shall be reviewed?") if is_for_review else _("Whose seat will you take?")
    return Prompt(title, _("Esc goes back."), [*actions, Action("escape")], str((timeline.seat or 0) + 1))


def which_bots(timeline: ReplayTimeline, seat: int, take_over: Callable[[str], None]) -> Prompt:
    actions = [Action(key, bot_label(level), change=partial(take_over, level)) for key, level in _LEVELS.items()]
    title = _("Play on from here as {name}. Against which bots?").format(name=clip(timeline.names[seat], _NAME_WIDTH))
    detail = _("Hands stay as they are, and the luck is new. It counts for nothing.")
    return Prompt(title, detail, [*actions, Action("escape", _("Back"))], "n")
