"""The screen at which any game is played: what its frames and keys do. See also `prompts` and `painting`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from time import monotonic

from textual import events, on
from textual.app import ComposeResult
from textual.message import Message
from textual.screen import Screen
from textual.timer import Timer

from nightmarket.net.protocol.frames import Frame
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.storage.notes import Note
from nightmarket.tui.client.waiting_data import seat_code_notice
from nightmarket.tui.games.board import Action, Prompt
from nightmarket.tui.games.loading import make_board
from nightmarket.tui.games.table_parts import SETTINGS_KEY
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.messages import translated_error
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.table.hints import HINT_KEY, TableHints
from nightmarket.tui.screens.table.inspect_cursor import ARROWS, TABS, InspectCursor
from nightmarket.tui.screens.table.kept_seat import KEPT_SEAT_KEY, KeptSeat
from nightmarket.tui.screens.table.notices import TableNotices
from nightmarket.tui.screens.table.pacing import Pacer
from nightmarket.tui.screens.table.pages import StyledSections, TextPage, help_sections, history_sections
from nightmarket.tui.screens.table.painting import ChatView, ScreenState, TablePainter
from nightmarket.tui.screens.table.people_page import PEOPLE_KEY, PeoplePage
from nightmarket.tui.screens.table.presence import TablePresence
from nightmarket.tui.screens.table.prompts import ExitChoice, TablePrompts
from nightmarket.tui.screens.table.rating_notes import PROFILE_KEY, HintReport, rating_notes
from nightmarket.tui.screens.table.results import Results
from nightmarket.tui.screens.table.scoreboard_box import SCOREBOARD_KEY, ScoreboardBox
from nightmarket.tui.widgets.canvas import Canvas, CanvasView
from nightmarket.tui.widgets.chat import CHAT_KEY, ChatPanel
from nightmarket.tui.widgets.small_window import is_too_small

QUIET_SECONDS = 1.2  # how long Enter must rest before it acts on a game's ending
_NEWS_SECONDS = 8  # how long a chat line takes most of the header, where it has no row of its own
_DEADLINE_SECONDS = 30  # between two drawings of the time left at a slow table
_FOCUS_STEPS = {"right": 1, "down": 1, "tab": 1, "left": -1, "up": -1, "shift+tab": -1}
_PACED = {"update", "ask", "cancel", "result"}
_GAME_ERRORS = {"illegal_move", "not_asked", "table_failed"}


class TableScreen(Screen[ExitChoice]):
    """Shows the frames given to `receive`; sends the player's requests. `pace` scales waits."""

    CSS_PATH = "screen.tcss"

    @dataclass
    class Review(Message):
        """The player wants to look back at the game that has just ended."""

        record: Frame
        seat: int | None
        notes: list[Note] | None = None  # of a tournament's bots

    def __init__(
        self, start: Frame, send: Callable[[Frame], None], pace: float = 1.0, now: Callable[[], float] = monotonic
    ) -> None:
        super().__init__()
        self.board = make_board(start)
        self.presence = TablePresence(start, now)
        self.notices = TableNotices(self.presence, self.board.setup, self.set_timer, now, self._paced)
        self.chat = ChatPanel(self.presence.unmuted_lines, self.presence.ink_of)
        self.chat_view: ChatView = "closed"
        self.people = PeoplePage(self.presence, send)
        self.pacer = Pacer(self.board, send, self.set_timer, self._paced, pace, self.presence.has_others, now)
        self.pacer.ring = self.notices.ring = lambda: self.app.bell()
        self.notices.warn = self._warn
        self.kept_seat = KeptSeat(start)
        self.prompts = TablePrompts(
            self.pacer, self.presence, self.people, self.kept_seat, send, self._exit, self._review
        )
        self.inspect_cursor = InspectCursor()
        self.painter = TablePainter(self.pacer, self.presence, self.chat, self.people, self.inspect_cursor)
        self.view = CanvasView(self._paint)
        self.hints = TableHints(self.pacer, partial(self.run_worker, group="hint"), self._paced)
        self.after_change: Callable[[], None] = lambda: None
        self._hint_report = HintReport(start, send)
        self.prompts.is_rated = lambda: self._hint_report.is_rated and not self._hint_report.is_hinted
        self._send = send
        self._now = now
        self._scoreboard: ScoreboardBox | None = None
        self._has_exited = False
        self._chosen = ""  # where the player has moved the focus, if anywhere
        self._hint = ""
        self._refusal = ""  # the last reason why a key did nothing, which lapses when the game moves on
        self._line_shown = self.pacer.event_line
        self._ask_shown: Frame | None = None
        self._news: Timer | None = None
        self._quiet_since: float | None = None  # the ending's first showing, or the last Enter after it

    def receive(self, frame: Frame) -> None:
        frame = self.kept_seat.receive(frame)
        kind, code, pacer, presence = frame["type"], frame.get("code"), self.pacer, self.presence
        self._hint_report.receive(frame)
        if kind in _PACED or (kind == "error" and code in _GAME_ERRORS):
            if self.hints.provider is not None:
                self.hints.provider.receive(frame)
            pacer.receive(frame)
            return
        if kind == "left" and pacer.is_over:
            return
        clock = presence.clock if presence.seated else frame.get("clock")
        self.notices.receive(frame)
        presence.receive(frame)
        if kind == "table":
            self._follow_seats(has_new_clock=presence.clock != clock)
        elif kind == "start":
            pacer.restart()
        elif kind in ("reconnecting", "left"):
            pacer.interrupt()
        elif kind == "welcome":
            self.chat.most_chars = frame.get("chat_chars", self.chat.most_chars)
        elif kind in ("rematch", "rematch_began"):
            self._hint = ""
        elif kind == "chat":
            self._show_new_line()
        elif kind == "error" and code != "paused":
            self._hint = translated_error(frame)
            if code in ("rate_limited", "bad_chat") and frame.get("reason") not in ("just_asked", "just_nudged"):
                self.chat.restore()
        pacer.hold_clock(bool(presence.paused), presence.clock)
        pacer.is_watching = presence.seat is None or presence.is_stood_in
        self._redraw()

    def _follow_seats(self, has_new_clock: bool) -> None:
        self.board.names[:] = self.presence.names
        self.pacer.has_others = self.presence.has_others
        if self.presence.other_seats():
            self.hints.provider = None
        if has_new_clock:
            self.pacer.hold_clock(True, None)  # `receive` lets it go again, with the whole of the new time

    def _show_presence(self) -> None:
        """Any key or click answers a nudge, and takes back a seat that was lent."""
        if (self.notices.nudged_by or self.presence.is_lent) and not self.pacer.is_over:
            self.notices.nudged_by = ""
            self._send({"type": "back", "table": self.presence.table})
            self._redraw()

    def show_scoreboard(self, scoreboard: ScoreboardBox) -> None:
        self._scoreboard = scoreboard
        self._paced()

    def apply_preferences(self, preferences: Preferences) -> None:
        """Follow the player's settings, which may have changed the language."""
        self.pacer.animates = preferences.motion == "full"
        self.board.teaches &= self.board.setup.game.name not in preferences.learnt
        self.pacer.translate_again()
        self.prompts.results, self._hint = None, ""
        self._redraw()

    def compose(self) -> ComposeResult:
        yield self.view

    def on_mount(self) -> None:
        for problem in self.board.problems:
            self._warn(problem)
        if self.kept_seat.code:
            self.notices.announce(seat_code_notice(self.kept_seat.code))
        if self.kept_seat.days:
            self.set_interval(_DEADLINE_SECONDS, self._paced)

    def _warn(self, problem: str) -> None:
        self.notify(problem, severity="warning", markup=False, timeout=12)

    def on_screen_resume(self) -> None:
        self._show_presence()  # it took a key to close the page over the table
        self.pacer.resume()

    def on_screen_suspend(self) -> None:
        # Bots can wait while the player reads; people and clocks do not.
        if not (self.presence.has_others or self.presence.clock or self.pacer.is_watching):
            self.pacer.pause()

    def on_key(self, event: events.Key) -> None:
        self._show_presence()
        character = event.character if event.is_printable else None
        if self.chat_view != "closed" and character and not self._is_too_small():
            self.chat.insert(character)
            self._redraw()
        elif not self.press(character.lower() if character and event.key != "space" else event.key):
            return
        event.stop()
        event.prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        if self.chat_view != "closed" and not self._is_too_small():
            self.chat.insert(plain(event.text))
            self._redraw()

    @on(CanvasView.Pressed)
    def _clicked(self, message: CanvasView.Pressed) -> None:
        self._show_presence()
        if message.key == SETTINGS_KEY:
            self.app.simulate_key(SETTINGS_KEY)
            return
        self.inspect_cursor.stop()
        if message.key not in ("tab", "escape", CHAT_KEY):
            self.chat_view = "closed"
        self.press(message.key)

    @on(CanvasView.Hovered)
    def _hovered(self, message: CanvasView.Hovered) -> None:
        self._hint = message.hint
        self._paced()

    @on(events.MouseScrollUp)
    @on(events.MouseScrollDown)
    def _on_wheel(self, event: events.MouseScrollUp | events.MouseScrollDown) -> None:
        if self._is_taken_by_board("up" if isinstance(event, events.MouseScrollUp) else "down"):
            self._redraw()

    def _is_taken_by_board(self, key: str) -> bool:
        is_taken = self._is_deciding() and not self.inspect_cursor.is_on and self.board.press(key)
        if is_taken:
            self.hints.dismiss()
        return is_taken

    def _is_deciding(self) -> bool:
        return self.pacer.is_asking and self.prompts.is_board_shown()

    def press(self, key: str) -> bool:
        """Do what a key does. False if it means nothing here."""
        prompt = self.prompt()
        if self._has_exited or (self._is_too_small() and key != "q" and not self.prompts.is_leaving):
            return False
        action = prompt.action(self._focus(prompt) if key == "enter" else key)
        if self.chat_view != "closed" and not self._is_too_small():
            self._edit_chat(key)
        elif self._is_taken_by_board(key):
            self._chosen, self._hint, action = "", "", None
        elif self._is_for_inspecting(key, prompt):
            self._hint = ""
            self.inspect_cursor.move(key, self._focus(prompt))
        elif self.inspect_cursor.is_on and (key == "escape" or (key == "enter" and action is None)):
            self.inspect_cursor.stop()
            self._hint = ""
        elif key == "enter" and self._is_stray_enter():
            self._hint = self.prompts.invitation() or _(
                "Enter works again after a short rest. The other keys work now."
            )
        elif action is not None:
            self._take(action)
        elif key in ("up", "down") and self.people.is_open:
            self.people.step(_FOCUS_STEPS[key])
        elif key in _FOCUS_STEPS:
            self._step_choice(prompt, _FOCUS_STEPS[key])
        elif key == CHAT_KEY and self.presence.is_shared:
            self.chat_view, self._hint = "typing", ""
        elif key == PEOPLE_KEY and self.presence.is_shared:
            self.people.toggle()
            self.inspect_cursor.stop()
            self._chosen = self._hint = ""
        elif key == HINT_KEY and self.hints.provider is not None and self._is_deciding():
            self.inspect_cursor.stop()
            self._chosen, self._hint = "", self._hint_report.warning()
            if not self._hint:
                self._hint_report.hint_taken()
                self.hints.ask()
        elif key == PROFILE_KEY and self.prompts.results is not None and "rating" in (self.pacer.result or {}):
            self.call_later(self.run_action, f"app.profile({self.board.setup.game.name!r})")
        elif key in ("enter", "escape") and self.hints.is_on_show():
            if key == "escape":
                self.hints.dismiss()
        elif key == SCOREBOARD_KEY and self.prompts.results is not None and self._scoreboard is not None:
            self._scoreboard.open()
        elif key == "?":
            self.app.push_screen(TextPage(self._rules))
        elif key == "h":
            self.app.push_screen(TextPage(self._history, at_end=True))
        elif key == KEPT_SEAT_KEY and self.kept_seat.header_keys():
            self.app.push_screen(TextPage(self.kept_seat.sections))
        elif key == "q" and (self.pacer.is_over or self.presence.seat is None or self.kept_seat.days):
            self._exit("leave")
        elif key == "q":
            self.inspect_cursor.stop()
            self.prompts.is_leaving, self._chosen, self._hint = True, "", ""
        elif why := self._why_not(key):
            self._hint = self._refusal = why
        else:
            return False
        if action is not None and action.moves and self.pacer.is_committing and not self.presence.paused:
            return True
        self._redraw()
        return True

    def prompt(self) -> Prompt:
        return self.prompts.prompt()

    def _why_not(self, key: str) -> str:
        return self.prompts.why_not(key, has_hints=self.hints.provider is not None)

    def _review(self, record: Frame) -> None:
        self.post_message(self.Review({"names": self.board.names} | record, self.presence.seat))

    def _rules(self) -> StyledSections:
        return help_sections(self.board.rules(), self.presence.is_shared, self.hints.provider is not None)

    def _history(self) -> StyledSections:
        return history_sections(self.pacer.history)

    def _is_for_inspecting(self, key: str, prompt: Prompt) -> bool:
        """Tab always looks around. The arrows do once that has begun, or when there is nothing to choose."""
        has_choices = self.pacer.is_asking or bool(prompt.default)
        return self.prompts.is_board_shown() and (
            key in TABS or (key in ARROWS and (self.inspect_cursor.is_on or not has_choices))
        )

    def _is_stray_enter(self) -> bool:
        """Whether this Enter was meant for the game, which has just ended."""
        since = self._quiet_since
        if since is None or self._chosen or self.people.is_open:
            return False
        self._quiet_since = self._now()
        return self._quiet_since - since < QUIET_SECONDS

    def _edit_chat(self, key: str) -> None:
        if key == "enter" and self.presence.offline:
            self._hint = _("Your line is kept. Send it when the connection is back.")
        elif key == "enter":
            line = self.chat.take_line()
            if not line or self.chat_view == "typing":
                self.chat_view = "closed"
            if line:
                self._hint = ""
                self._send({"type": "chat", "table": self.presence.table, "text": line})
                if self._quiet_since is not None:
                    self._quiet_since = self._now()
        elif key == "escape":
            self.chat_view = "closed"
        elif key == "tab":
            self.chat_view = "typing" if self.chat_view == "log" else "log"
            self.chat.scroll_to_latest()
        else:
            self.chat.edit(key)

    def _show_new_line(self) -> None:
        if self._news is not None:
            self._news.stop()
        self._news = self.set_timer(_NEWS_SECONDS, self._end_news) if self.is_running else None

    def _end_news(self) -> None:
        self._news = None
        self._paced()

    def _take(self, action: Action) -> None:
        self.inspect_cursor.stop()
        self._chosen = self.pacer.notice = ""
        self._hint = "" if action.available else action.hint
        if action.available and self._is_deciding():
            self.hints.note_action(action)
        if action.change is not None:
            action.change()
            self.pacer.rescue_draft()
        elif action.moves:
            self._hint_report.move_made()
            self.pacer.answer(action.moves)

    def _focus(self, prompt: Prompt) -> str:
        if seen := self.inspect_cursor.spot:
            action = prompt.action(seen.key) if self.pacer.is_asking else None
            return action.key if action and action.available else ""
        if prompt.action(self._chosen):
            return self._chosen
        if not self._is_deciding():
            return prompt.default
        # An Enter typed ahead of a hint must not play another move.
        return "" if self.hints.is_awaited else self.hints.key() or prompt.default

    def _step_choice(self, prompt: Prompt, step: int) -> None:
        ring = [action for action in prompt.actions if action.available and (action.label or not self.people.is_open)]
        keys, focus = [action.key for action in ring], self._focus(prompt)
        if ring:
            first = keys.index(prompt.suggested) if prompt.suggested in keys else min(0, step)
            action = ring[(keys.index(focus) + step) % len(ring) if focus in keys else first]
            self._chosen, self._hint = action.key, action.hint

    def _exit(self, exit_choice: ExitChoice) -> None:
        self._has_exited = True
        self.pacer.pause()
        self.pacer.interrupt()
        self.dismiss(exit_choice)

    def _is_too_small(self) -> bool:
        return is_too_small(self.view.canvas.region.size)

    def _paced(self) -> None:
        if not self.pacer.is_committing:
            self._redraw()

    def _redraw(self) -> None:
        pacer = self.pacer
        if pacer.result is not None and self.prompts.results is None:
            notes = [*rating_notes(pacer.result), *self.presence.stand_in_notes(self.board.who)]
            self.prompts.results = Results(self.board, pacer.result, lambda: self._scoreboard, notes)
            self.inspect_cursor.stop()
            self.prompts.is_leaving, self._chosen, self._hint = False, "", ""
        if self._quiet_since is None and (self.prompts.results or pacer.failed or self.presence.left_reason):
            self._quiet_since = self._now()
        if pacer.event_line is not self._line_shown:
            self._line_shown, self._hint = pacer.event_line, "" if self._hint == self._refusal else self._hint
        if pacer.ask is not self._ask_shown:
            self._ask_shown, self._chosen, self._hint = pacer.ask, "", ""
        if not pacer.may_be_resumed and self.kept_seat.take_missed_turns():
            pacer.notice = ""  # a new turn has no steps to lose
            self.app.push_screen(TextPage(lambda: self.kept_seat.missed_sections(pacer.history)))
        self.hints.update()
        self.after_change()
        if self.view.is_mounted:
            self.view.redraw()

    def _paint(self, canvas: Canvas) -> None:
        pacer, prompt, is_social = self.pacer, self.prompt(), self.presence.is_shared
        is_hushed = self.prompts.results or self.presence.is_stood_in or self.inspect_cursor.is_on
        advice = self.hints.text() if self._is_deciding() else ""
        keys = [(PEOPLE_KEY, _("People")), (CHAT_KEY, _("Chat"))] if is_social else []
        if kept := [] if pacer.is_over else self.kept_seat.header_keys():
            keys = keys[canvas.region.width < 100 :] + kept  # a narrow header has no room for all three
        screen_state = ScreenState(
            prompt,
            self._focus(prompt),
            hint=self._hint or ("" if is_hushed else advice or pacer.error or pacer.notice),
            keys=keys + [(HINT_KEY, _("Hint"))] * (self.hints.provider is not None),
            results=None if self.prompts.are_results_hidden else self.prompts.results,
            is_social=is_social,
            chat_view=self.chat_view,
            has_news=self._news is not None,
            is_leaving=self.prompts.is_leaving,
            notice=""
            if pacer.is_over or self.presence.left_reason
            else self.notices.line() or self._hint_report.line(),
        )
        if (cursor := self.painter.paint(canvas, screen_state)) is not None:
            self.app.cursor_position = cursor  # where an input method opens
