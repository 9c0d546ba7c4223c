"""The screen at which any game is played."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from time import monotonic
from typing import Literal

from rich.cells import cell_len
from textual import events, on
from textual.app import ComposeResult
from textual.geometry import Region
from textual.message import Message
from textual.screen import Screen
from textual.timer import Timer

from nightmarket.net.frames import Frame
from nightmarket.net.text import plain
from nightmarket.tui.canvas import Canvas, CanvasView
from nightmarket.tui.language import _
from nightmarket.tui.settings.preferences import Preferences
from nightmarket.tui.table import chrome
from nightmarket.tui.table.adviser import HINT_KEY, Adviser
from nightmarket.tui.table.board import Action, Prompt, Scene
from nightmarket.tui.table.chat import CHAT_KEY, Chat
from nightmarket.tui.table.company import Company
from nightmarket.tui.table.pacing import Pacer
from nightmarket.tui.table.pages import Page, table_keys
from nightmarket.tui.table.people import PEOPLE_KEY, People
from nightmarket.tui.table.registry import BOARDS
from nightmarket.tui.table.results import Results

Parting = Literal["again", "leave"]

REVIEW_KEY = "r"

QUIET_SECONDS = 1.2  # how long Enter must rest before it acts on a game's ending
_NEWS_SECONDS = 8  # how long a chat line takes the header's place, where it has no row of its own
_FOCUS_STEPS = {"right": 1, "down": 1, "tab": 1, "left": -1, "up": -1, "shift+tab": -1}
_ROOMY_HEIGHT = 30
_PACED = {"update", "ask", "cancel", "result"}
_GAME_ERRORS = {"illegal_move", "not_asked", "table_failed"}


class TableScreen(Screen[Parting]):
    """Shows the frames given to `receive`; sends `move`, `chat`, `mute`, `back` and `remove`. `pace` scales waits."""

    CSS_PATH = "screen.tcss"

    @dataclass
    class Review(Message):
        """The player wants to look back at the game that has just ended."""

        record: Frame
        seat: int | None

    def __init__(
        self, start: Frame, send: Callable[[Frame], None], pace: float = 1.0, now: Callable[[], float] = monotonic
    ) -> None:
        super().__init__()
        self.board = BOARDS[start["game"]](start)
        self.company = Company(start)
        self.chat = Chat(self.company, self.board.names)
        self.people = People(self.company, self.chat, send)
        self.pacer = Pacer(self.board, send, self.set_timer, self._paced, pace, self.company.has_others, now)
        self.pacer.ring = lambda: self.app.bell()
        self.view = CanvasView(self._paint)
        self.adviser: Adviser | None = None
        self._send = send
        self._now = now
        self._results: Results | None = None
        self._results_hidden = False
        self._leaving = False
        self._parted = False
        self._chosen = ""  # where the player has moved the focus, if anywhere
        self._hint = ""
        self._ask_shown: Frame | None = None
        self._news: Timer | None = None
        self._quiet_since: float | None = None  # the ending's first showing, or the last Enter after it

    def receive(self, frame: Frame) -> None:
        kind, code, pacer, company = frame["type"], frame.get("code"), self.pacer, self.company
        if kind in _PACED or (kind == "error" and code in _GAME_ERRORS):
            if self.adviser is not None:
                self.adviser.receive(frame)
            pacer.receive(frame)
            return
        if kind == "left" and pacer.is_over:
            return
        company.receive(frame)
        if kind == "start":
            company.offline = ""
            pacer.restart()
        elif kind in ("reconnecting", "left"):
            pacer.interrupt()
        elif kind == "welcome":
            self.chat.most_chars = frame.get("chat_chars", self.chat.most_chars)
        elif kind == "rematch":
            self._hint = ""
        elif kind == "chat":
            self._hear(frame)
        elif kind == "error" and code != "paused":
            self._hint = plain(str(frame.get("message", "")))
            if code in ("rate_limited", "bad_chat"):
                self.chat.restore()
        pacer.hold_clock(bool(company.paused), company.clock)
        pacer.is_watching = company.seat is None or company.is_stood_in
        self._redraw()

    def adopt(self, preferences: Preferences) -> None:
        """Follow the player's settings, which may have changed the language."""
        self.pacer.animates = preferences.motion == "full"
        self.board.teaches &= self.board.setup.game.name not in preferences.learnt
        self.pacer.retell()
        self._results, self._hint = None, ""
        self._redraw()

    def compose(self) -> ComposeResult:
        yield self.view

    def on_screen_resume(self) -> None:
        self.pacer.resume()

    def on_screen_suspend(self) -> None:
        # Bots can wait while the player reads; people and clocks do not.
        if not (self.company.has_others or self.company.clock or self.pacer.is_watching):
            self.pacer.pause()

    def on_key(self, event: events.Key) -> None:
        character = event.character if event.is_printable else None
        if self.chat.is_typing and character and not self._is_cramped():
            self.chat.insert(character)
            self._redraw()
        elif not self.press(character.lower() if character and event.key != "space" else event.key):
            return
        event.stop()
        event.prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        if self.chat.is_typing:
            self.chat.insert(plain(event.text))
            self._redraw()

    @on(CanvasView.Pressed)
    def _clicked(self, message: CanvasView.Pressed) -> None:
        if message.key not in ("tab", "escape", CHAT_KEY):
            self.chat.is_typing = self.chat.is_whole = False
        self.press(message.key)

    @on(CanvasView.Hovered)
    def _hovered(self, message: CanvasView.Hovered) -> None:
        self._hint = message.hint
        self._paced()

    def press(self, key: str) -> bool:
        """Do what a key does. False if it means nothing here."""
        prompt = self.prompt()
        if self._parted or (self._is_cramped() and key != "q" and not self._leaving):
            return False
        action = prompt.action(self._focus(prompt) if key == "enter" else key)
        if self.chat.is_typing and not self._is_cramped():
            self._edit_chat(key)
        elif key == "enter" and self._is_hammering():
            self._hint = prompt.detail or _("Enter works again after a short rest. The other keys work now.")
        elif action is not None:
            self._take(action)
        elif key in ("up", "down") and self.people.is_open:
            self.people.step(_FOCUS_STEPS[key])
        elif key in _FOCUS_STEPS:
            self._step_choice(prompt, _FOCUS_STEPS[key])
        elif key == CHAT_KEY and self._is_social():
            self.chat.is_typing, self._hint = True, ""
        elif key == PEOPLE_KEY and self._is_social():
            self.people.toggle()
            self._chosen = self._hint = ""
        elif key == HINT_KEY and self.adviser is not None and self.pacer.ask is not None:
            self._hint = _("Thinking…")
            self.run_worker(self._give_hint(self.adviser, self.pacer.ask), group="hint")
        elif key == "?":
            self.app.push_screen(Page([*self.board.rules(), table_keys(self._is_social(), self.adviser is not None)]))
        elif key == "h":
            history = "\n".join(beat.text for beat in self.pacer.history)
            self.app.push_screen(Page([(_("History"), history)], at_end=True))
        elif key == "q" and (self.pacer.is_over or self.company.seat is None):
            self._part("leave")
        elif key == "q":
            self._ask_to_leave(True)
        else:
            return False
        if action is not None and action.moves and self.pacer.is_committing and not self.company.paused:
            return True
        self._redraw()
        return True

    def prompt(self) -> Prompt:
        """What the player can do now."""
        pacer, company = self.pacer, self.company
        leave = Action("q", _("Leave"), change=partial(self._part, "leave"))
        if company.parted:
            return Prompt(company.parted, "", [leave], "q")
        if pacer.failed:
            return Prompt(_("This table has closed."), pacer.error, [leave], "q")
        if self._leaving:
            stay = Action("escape", _("Stay"), change=partial(self._ask_to_leave, False))
            detail = _("The game is still on. A bot will play your seat.") if company.has_others else ""
            return Prompt(_("Leave this game?"), detail, [stay, replace(leave, key="y")], stay.key)
        if self.people.is_open:
            prompt = self.people.prompt(pacer.is_over)
            return replace(prompt, detail=_("The table is waiting for you.")) if pacer.is_asking else prompt
        if self._results is not None:
            return self._results_prompt(self._results, leave)
        if company.offline:
            return Prompt(company.offline, "" if company.seat is None else _("Your seat is kept for you."))
        if pacer.is_asking:
            return self.board.prompt()
        title = pacer.beat.text if pacer.step is None else pacer.beat.lead_in
        if company.is_stood_in and not pacer.is_over:
            take = partial(self._send, {"type": "back", "table": company.table})
            back = Action("b", _("Take my seat back"), change=take)
            return Prompt(_("A bot is playing for you, because your time ran out."), title, [back], back.key)
        if pacer.is_playing:
            return Prompt(title, "", [Action("space", _("Skip"), change=pacer.skip)])
        return Prompt(title, self.board.waiting_for())

    async def _give_hint(self, adviser: Adviser, ask: Frame) -> None:
        advice = await adviser.advise(self.board, ask)
        if self.pacer.ask is ask:
            if cell_len(advice) > self.size.width - 3:
                self.app.push_screen(Page([(_("What the expert would do"), advice)]))
            self._hint = advice
            self._redraw()

    def _results_prompt(self, results: Results, leave: Action) -> Prompt:
        look = _("Show the results") if self._results_hidden else _("See the table")
        actions, detail = [Action("t", look, change=self._toggle_results), leave], ""
        title, inviter = _("Game over. {headline}").format(headline=results.headline()), self.company.inviter
        if isinstance(record := (self.pacer.result or {}).get("record"), dict):
            review = self.Review({"names": self.board.names} | record, self.company.seat)
            actions.insert(0, Action(REVIEW_KEY, _("Review"), change=partial(self._post, review)))
        if self.company.seat is None:
            return Prompt(title, detail, actions, leave.key)
        if inviter:
            detail = _("{name} wants a rematch. Press a to join.").format(name=inviter)
        again = Action("a", _("Join the rematch") if inviter else _("Play again"), change=partial(self._part, "again"))
        return Prompt(title, detail, [again, *actions], again.key)

    def _post(self, message: Message) -> None:
        self.post_message(message)

    def _is_hammering(self) -> bool:
        """Whether this Enter was meant for the game, which has just ended."""
        since = self._quiet_since
        if since is None or self._chosen or self.people.is_open:
            return False
        self._quiet_since = self._now()
        return self._quiet_since - since < QUIET_SECONDS

    def _is_social(self) -> bool:
        company = self.company
        is_shared = company.has_others or company.seat is None or company.spectators or self.chat.speakers()
        return bool(is_shared) and not company.parted

    def _edit_chat(self, key: str) -> None:
        if key == "enter" and self.company.offline:
            self._hint = _("Your line is kept. Send it when the connection is back.")
        elif line := self.chat.press(key):
            self._hint = ""
            self._send({"type": "chat", "table": self.company.table, "text": line})
            if self._quiet_since is not None:
                self._quiet_since = self._now()

    def _hear(self, frame: Frame) -> None:
        self.chat.hear(frame)
        if self._news is not None:
            self._news.stop()
        self._news = self.set_timer(_NEWS_SECONDS, self._end_news) if self.is_running else None

    def _end_news(self) -> None:
        self._news = None
        self._paced()

    def _take(self, action: Action) -> None:
        self._chosen = self.pacer.notice = ""
        self._hint = "" if action.available else action.hint
        if action.change is not None:
            action.change()
            self.pacer.rescue_draft()
        elif action.moves:
            self.pacer.answer(action.moves)

    def _focus(self, prompt: Prompt) -> str:
        return self._chosen if prompt.action(self._chosen) else prompt.default

    def _step_choice(self, prompt: Prompt, step: int) -> None:
        ring = [action for action in prompt.actions if action.available and (action.label or not self.people.is_open)]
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
        self.pacer.interrupt()
        self.dismiss(parting)

    def _is_cramped(self) -> bool:
        width, height = self.view.canvas.region.size
        return width < chrome.LEAST_WIDTH or height < chrome.LEAST_HEIGHT

    def _paced(self) -> None:
        if not self.pacer.is_committing:
            self._redraw()

    def _redraw(self) -> None:
        pacer = self.pacer
        if pacer.result is not None and self._results is None:
            self._results = Results(self.board, pacer.result)
            self._leaving, self._chosen, self._hint = False, "", ""
        if self._quiet_since is None and (self._results or pacer.failed or self.company.parted):
            self._quiet_since = self._now()
        if pacer.ask is not self._ask_shown:
            self._ask_shown, self._chosen, self._hint = pacer.ask, "", ""
        if self.view.is_mounted:
            self.view.redraw()

    def _paint(self, canvas: Canvas) -> None:
        width, height = canvas.region.size
        pacer, prompt = self.pacer, self.prompt()
        focus = self._focus(prompt)
        bar = 6 if height >= _ROOMY_HEIGHT else 3
        area, foot = Region(0, 1, width, height - 1 - bar), Region(0, height - bar, width, bar)
        if self._is_cramped():
            chrome.draw_too_small(canvas)
            if not self._leaving:
                return
        else:
            chat_rows = min(3, height - chrome.LEAST_HEIGHT, area.height // 10) if self._is_social() else 0
            area = area.shrink((0, 0, chat_rows, 0))
            self._paint_top(canvas, has_chat=not chat_rows)
            if chat_rows:
                self.chat.draw_latest(canvas, Region(0, area.bottom, width, chat_rows))
            self._paint_middle(canvas, area, prompt, focus)
        ink = "gold" if prompt.default else pacer.beat.ink if pacer.step is None else "plain"
        hint = self._hint or ("" if self._results or self.company.is_stood_in else pacer.error or pacer.notice)
        row = chrome.draw_prompt(canvas, foot, prompt, hint, ink)
        if pacer.is_asking and (left := pacer.clock.left()) is not None:
            row = chrome.draw_clock(canvas, row, left, pacer.clock.is_urgent)
        if self.chat.is_typing and not self._is_cramped():
            self.app.cursor_position = self.chat.draw_input(canvas, row)  # where an input method opens
        else:
            chrome.draw_buttons(canvas, row, prompt, focus)

    def _paint_top(self, canvas: Canvas, has_chat: bool) -> None:
        if self.company.offline:
            chrome.draw_banner(canvas, _("Reconnecting…  q leaves"))
        elif self.company.paused:
            chrome.draw_banner(canvas, _("Paused. {reason}").format(reason=self.company.paused))
        elif has_chat and (self._news or self.chat.is_typing) and self.chat.lines() and not self.chat.is_whole:
            self.chat.draw_latest(canvas, Region(0, 0, canvas.region.width, 1))
        else:
            social = [(PEOPLE_KEY, _("People")), (CHAT_KEY, _("Chat"))] if self._is_social() else []
            chrome.draw_header(canvas, self.board, social + [(HINT_KEY, _("Hint"))] * (self.adviser is not None))

    def _paint_middle(self, canvas: Canvas, area: Region, prompt: Prompt, focus: str) -> None:
        pacer = self.pacer
        if self.chat.is_whole:
            self.chat.draw_whole(canvas, area)
        elif self.people.is_open and not self.company.parted:
            self.people.draw(canvas, area)
        elif self._results is not None and not self._results_hidden:
            self._results.draw(canvas, area)
        else:
            asking = pacer.is_asking and not self._leaving
            shown, marks = prompt if asking else None, self.company.marks()
            self.board.draw(canvas, area, Scene(pacer.history, shown, focus if asking else "", pacer.step, marks))
