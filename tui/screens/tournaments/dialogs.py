"""Asking for a path, and showing long messages in full."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.definition import Tournament
from nightmarket.tournaments.formats.game_key import parse_game
from nightmarket.tournaments.formats.sizes import GAME_LIMIT, fewest_games
from nightmarket.tournaments.tools.estimate import RunEstimate, disk_size, estimate
from nightmarket.tui.i18n.language import N_, _
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.tournaments.files import typed_path
from nightmarket.tui.screens.tournaments.run_text import duration, plain_lines
from nightmarket.tui.widgets.dialogs import Dialog, NoticeDialog, Question
from nightmarket.tui.widgets.panels import KeyLabel, Panel, buttons


class LongNotice(NoticeDialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("up,pageup", "roll(-5)"), Binding("down,pagedown", "roll(5)")]

    def __init__(self, heading: str, text: str | Callable[[], str]) -> None:
        super().__init__(heading, lambda: plain_lines(text() if callable(text) else text))

    def on_mount(self) -> None:
        self.query_one("#window").border_subtitle = _("↑↓ Scroll  Esc Close")

    def apply_preferences(self, preferences: Preferences) -> None:
        super().apply_preferences(preferences)
        self.on_mount()

    def action_roll(self, rows: int) -> None:
        self.query_one("#window").scroll_relative(y=rows, animate=False)


class AskPath(Question):
    """Stays open, with what was typed, until `check` accepts the path."""

    def __init__(self, heading: str, question: str, verb: str, example: str, check: Callable[[Path], object]) -> None:
        super().__init__(heading, question, verb, example=example)
        self._check = check

    def submit(self, text: str) -> None:
        if not text or not self.is_active:
            return
        path = typed_path(text)
        try:
            self._check(path)
        except BadInput as error:
            mistakes = str(error).replace(f"{path}: ", "• ")
            self.app.push_screen(LongNotice(N_("Cannot use that file"), f"{path}\n\n{mistakes}"))
        else:
            self.answer(str(path))


class AskPastLimit(Dialog[bool]):
    """Enter does not insist, since it has just been pressed to start the run."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "insist")]

    def __init__(self, tournament: Tournament, workers: int) -> None:
        super().__init__(N_("Too many games"))
        self._tournament = tournament
        self._workers = workers
        self._found: RunEstimate | None = None
        self._panel = Panel(self._text)

    def body(self) -> ComposeResult:
        yield self._panel
        yield Panel(
            lambda: buttons(KeyLabel("y", _("Start anyway"), "insist"), KeyLabel("Esc", _("Back"), "close")),
            classes="buttons",
        )

    def on_mount(self) -> None:
        self.run_worker(self._measure())

    async def _measure(self) -> None:
        with suppress(BadInput):  # a run would say which entrant cannot start
            self._found = await asyncio.to_thread(estimate, self._tournament, self._workers, quick=True)
            self._panel.redraw()

    def _text(self) -> str:
        size = _("This tournament has {games:,} games, and the limit is {limit:,}.")
        sentences = [size.format(games=fewest_games(self._tournament), limit=GAME_LIMIT)]
        if (found := self._found) and found.sampled:
            needs = _("It would take about {time}, and {size} of disk.")
            sentences.append(needs.format(time=duration(found.seconds), size=disk_size(found.disk_bytes)))
        is_in_rounds = self._tournament.format in ("swiss", "knockout")
        advice = (
            _("Give it fewer deals or rounds.")
            if is_in_rounds
            else _("A Swiss ranks many entrants in far fewer games.")
        )
        return "\n\n".join([*sentences, advice])

    def action_insist(self) -> None:
        self.answer(True)


class AskGame(Question):
    def __init__(self) -> None:
        super().__init__(N_("Go to game"), N_("Which game, by its id or its number?"), N_("Go there"))

    def submit(self, text: str) -> None:
        if (game := parse_game(text)) is not None:
            self.answer(str(game))
        else:
            self.complain(_("Type a game's id, or a number from 1 up."))


class AskWorkers(Question):
    MOST = 1024

    def __init__(self, workers: int) -> None:
        question = N_(
            "How many games at once, in the runs that you start or resume now? One for each core is quickest."
        )
        super().__init__(N_("Workers"), question, N_("Set"), str(workers))

    def submit(self, text: str) -> None:
        if text.isdecimal() and 1 <= int(text) <= self.MOST:
            self.answer(text)
        else:
            self.complain(_("Type a number from 1 to {most}.").format(most=self.MOST))
