"""Painting the whole table: the header, the board or whatever stands in its place, the chat and the bar."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from textual.geometry import Offset, Region

from nightmarket.tui.games import table_parts
from nightmarket.tui.games.board import Prompt, Scene
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import listed
from nightmarket.tui.screens.table.inspect_cursor import InspectCursor
from nightmarket.tui.screens.table.pacing import Pacer
from nightmarket.tui.screens.table.people_page import PEOPLE_KEY, PeoplePage
from nightmarket.tui.screens.table.presence import TablePresence
from nightmarket.tui.screens.table.results import Results
from nightmarket.tui.widgets.canvas import Canvas
from nightmarket.tui.widgets.chat import ChatPanel
from nightmarket.tui.widgets.small_window import SMALLEST_WINDOW, is_too_small

_ROOMY_HEIGHT = 30

ChatView = Literal["closed", "typing", "log"]  # the log covers the board, and typing goes on under it


@dataclass(frozen=True)
class ScreenState:
    """What the screen has to add to the game."""

    prompt: Prompt
    focus: str
    hint: str
    keys: Sequence[tuple[str, str]]  # more for the header
    results: Results | None  # if they are on show
    is_social: bool
    chat_view: ChatView
    has_news: bool  # a chat line that has just come
    is_leaving: bool
    notice: str = ""  # about people who come and go


class TablePainter:
    def __init__(
        self, pacer: Pacer, presence: TablePresence, chat: ChatPanel, people: PeoplePage, inspect_cursor: InspectCursor
    ) -> None:
        self.pacer = pacer
        self.presence = presence
        self.chat = chat
        self.people = people
        self.inspect_cursor = inspect_cursor

    def paint(self, canvas: Canvas, screen_state: ScreenState) -> Offset | None:
        """Returns the text cursor's place, while a chat line is being typed."""
        width, height = canvas.region.size
        bar = 6 if height >= _ROOMY_HEIGHT else 3
        area = Region(0, 1, width, height - 1 - bar)
        if is_too_small(canvas.region.size):
            table_parts.draw_too_small(canvas)
            if not screen_state.is_leaving:
                return None
        else:
            chat_rows = min(3, height - SMALLEST_WINDOW.height, area.height // 10) if screen_state.is_social else 0
            area = area.shrink((0, 0, chat_rows, 0))
            self._top(canvas, screen_state, has_chat=not chat_rows)
            if chat_rows:
                self.chat.draw_latest(canvas, Region(0, area.bottom, width, chat_rows))
            self._middle(canvas, area, screen_state)
        return self._bar(canvas, Region(0, height - bar, width, bar), screen_state)

    def draw_board(self, canvas: Canvas, area: Region, scene: Scene) -> None:
        self.pacer.board.draw(canvas, area, scene)

    def draw_results(self, canvas: Canvas, area: Region, results: Results) -> None:
        results.draw(canvas, area)

    def draw_header(self, canvas: Canvas, keys: Sequence[tuple[str, str]]) -> None:
        table_parts.draw_header(canvas, self.pacer.board, keys)

    def _top(self, canvas: Canvas, screen_state: ScreenState, has_chat: bool) -> None:
        chat = self.chat
        shows_line = screen_state.chat_view == "typing" or (
            screen_state.has_news and screen_state.chat_view == "closed"
        )
        if self.presence.offline:
            table_parts.draw_banner(canvas, _("Reconnecting…  q leaves"))
        elif self.presence.paused:
            table_parts.draw_banner(canvas, _("Paused. {reason}").format(reason=self.presence.paused))
        elif has_chat and shows_line and self.presence.unmuted_lines():
            chat.draw_latest(canvas, table_parts.draw_keys(canvas, [("?", _("Keys"))]))
        elif screen_state.notice:
            table_parts.draw_banner(canvas, screen_state.notice, PEOPLE_KEY)
        else:
            self.draw_header(canvas, screen_state.keys)

    def _middle(self, canvas: Canvas, area: Region, screen_state: ScreenState) -> None:
        pacer, inspect_cursor, first = self.pacer, self.inspect_cursor, len(canvas.spots)
        if screen_state.chat_view == "log":
            inside = canvas.box(area, "gold on felt", title=_("Chat · ↑↓ scroll")).shrink((0, 1, 0, 1))
            self.chat.draw_log(canvas, inside)
            if not self.presence.unmuted_lines():
                canvas.text(inside.x, inside.y, _("Nobody has said anything yet."), "quiet")
        elif self.people.is_open and not self.presence.left_reason:
            self.people.draw(canvas, area)
        elif screen_state.results is not None:
            self.draw_results(canvas, area, screen_state.results)
        else:
            prompt, focus = (
                (screen_state.prompt, screen_state.focus)
                if pacer.is_asking and not screen_state.is_leaving
                else (None, "")
            )
            scene = Scene(pacer.history, prompt, focus, pacer.step, self.presence.marks(), inspect_cursor.is_on)
            self.draw_board(canvas, area, scene)
        inspect_cursor.survey(canvas.spots[first:])
        inspect_cursor.draw(canvas)

    def _bar(self, canvas: Canvas, foot: Region, screen_state: ScreenState) -> Offset | None:
        pacer, prompt, seen = self.pacer, screen_state.prompt, self.inspect_cursor.spot
        ink = "gold" if prompt.default or pacer.is_asking else pacer.event_line.ink if pacer.step is None else "plain"
        row = table_parts.draw_prompt(canvas, foot, prompt, screen_state.hint or (seen.hint if seen else ""), ink)
        if pacer.is_asking and (left := pacer.clock.left()) is not None:
            row = table_parts.draw_clock(canvas, row, left, pacer.clock.is_urgent)
        if screen_state.chat_view != "closed" and not is_too_small(canvas.region.size):
            other_view = _("Game") if screen_state.chat_view == "log" else _("All chat")
            return self.chat.draw_input(canvas, row, [("escape", _("Esc"), _("Close")), ("tab", _("Tab"), other_view)])
        rest = table_parts.draw_buttons(canvas, row, prompt, screen_state.focus)
        if seen is not None:
            table_parts.draw_tip(canvas, rest, _("Arrows or Tab: look around · Esc: back to the game"), _("Esc: back"))
        elif screen_state.results is None and not (screen_state.is_leaving or self.people.is_open):
            self._tip(canvas, rest, screen_state)
        return None

    def _tip(self, canvas: Canvas, row: Region, screen_state: ScreenState) -> None:
        focused, tab = screen_state.prompt.action(screen_state.focus), _("Tab explains")
        if focused is not None and not focused.label:
            pick = _("←→ choose · Enter picks")
            tips = [f"{_('←→ choose · Enter picks · or press its key, or click')} · {tab}", f"{pick} · {tab}", pick]
            tips.append(_("Enter picks"))
        elif focused is None and self.pacer.is_asking:
            tips = [_("Press a key, click, or choose with ←→"), _("←→ choose")]
            tips = [f"{tips[0]} · {tab}", tips[0], f"{tips[1]} · {tab}", tips[1]]
        else:
            tips = [_("Tab explains anything on the table"), tab]
            if self.presence.seat is not None and (names := self.presence.spectator_names):
                crowd = _("{count} watching").format(count=self.presence.spectators)
                named = [_("Watching: {names}").format(names=listed(names))] * (len(names) == self.presence.spectators)
                tips = [*(f"{each} · {tab}" for each in named), *named, f"{crowd} · {tab}", tab]
        table_parts.draw_tip(canvas, row, *tips)
