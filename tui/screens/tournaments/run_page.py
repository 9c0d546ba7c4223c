"""One run: its progress, standings, bracket and notes, kept up to date."""

from __future__ import annotations

import asyncio
import signal
from pathlib import Path
from subprocess import Popen
from typing import ClassVar

from rich.cells import cell_len
from textual import on, work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.events import MouseScrollDown, MouseScrollUp
from textual.geometry import Region, clamp

from nightmarket.games.catalogue import installed_games
from nightmarket.games.errors import BadInput
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tui.i18n.language import N_, _, pgettext
from nightmarket.tui.i18n.messages import translated
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.tournaments import process
from nightmarket.tui.screens.tournaments.bracket import draw_bracket
from nightmarket.tui.screens.tournaments.database_watcher import DatabaseWatcher, TimeLeftEstimate, read_details
from nightmarket.tui.screens.tournaments.dialogs import AskPath, LongNotice
from nightmarket.tui.screens.tournaments.files import find_file
from nightmarket.tui.screens.tournaments.game_list import GameList
from nightmarket.tui.screens.tournaments.run_text import describe_tournament, duration, progress_bar, state_label
from nightmarket.tui.screens.tournaments.standings import draw_standings, note_lines
from nightmarket.tui.widgets.base_screen import BaseScreen
from nightmarket.tui.widgets.canvas import Canvas, CanvasView, clip
from nightmarket.tui.widgets.dialogs import help_notice
from nightmarket.tui.widgets.panels import KeyBar, KeyLabel, priority_bindings
from nightmarket.tui.widgets.rating_chart import abridged, draw_tabs, draw_title, rows_shown

LOOK_SECONDS = 0.5
STANDINGS, BRACKET, NOTES = "standings", "bracket", "notes"
HEAD_ROWS = 5  # and more where the screen is tall
FAR = 10**6
CALM_ENDINGS = (0, 130, -signal.SIGINT)


class RunPage(BaseScreen):
    """Given a `file`, it starts that at once."""

    BINDINGS: ClassVar[list[BindingType]] = priority_bindings(
        {
            "up": "move(-1)",
            "down": "move(1)",
            "pageup": "move(-10)",
            "pagedown": "move(10)",
            "home": f"move({-FAR})",
            "end": f"move({FAR})",
            "left": "slide(-1)",
            "right": "slide(1)",
            "tab": "turn(1)",
            "shift+tab": "turn(-1)",
            **{str(number + 1): f"tab({number})" for number in range(3)},
            "g": "games",
            "enter": "games(True)",
            "s": "stop",
            "r": "resume",
            "h": "report",
            "escape,q": "back",
            "question_mark": "help",
        }
    )

    def __init__(
        self, database: Path, launcher: process.RunLauncher, file: Path | None = None, no_limit: bool = False
    ) -> None:
        super().__init__()
        self._database = database
        self._launcher = launcher
        self._file = file
        self._no_limit = no_limit
        self._watch = DatabaseWatcher(database, read_details)
        self._forecast = TimeLeftEstimate()
        self._child: Popen[bytes] | None = None
        self._is_ours = self._stopping = self._reporting = False
        self._said = ""
        self._is_shown = asyncio.Event()
        self._tab = STANDINGS
        self._top = self._chosen = self._first_round = 0
        self._head, self._sheet, self._keys = CanvasView(self._draw_head), CanvasView(self._draw_sheet), KeyBar()
        self._head.id, self._sheet.id = "head", "sheet"

    def compose(self) -> ComposeResult:
        yield from (self._head, self._sheet, self._keys)

    def apply_preferences(self, preferences: Preferences) -> None:
        super().apply_preferences(preferences)
        self._redraw()

    def on_mount(self) -> None:
        if self._file is not None and not process.is_running(self._database):
            self._start(self._file)
        self.run_worker(self._keep_watching())

    def on_screen_resume(self) -> None:
        self._is_shown.set()

    async def _keep_watching(self) -> None:
        while True:
            await self._is_shown.wait()
            child = self._child
            ending = None if child is None else child.returncode
            await asyncio.to_thread(self._look)
            if ending is not None and child is self._child:
                self._child = None
                if ending not in CALM_ENDINGS and not self._stopping:
                    status = _("It ended with status {status}.").format(status=ending)
                    self._fail(N_("The run has failed"), f"{self._said}\n\n{status}")
            self._stopping &= self._is_ours
            self._redraw()
            await asyncio.sleep(LOOK_SECONDS)

    def _look(self) -> None:
        self._watch.look()
        self._is_ours, self._said = process.was_started_here(self._database), process.log_tail(self._database)

    def _fail(self, heading: str, text: str) -> None:
        self.app.push_screen(LongNotice(heading, text))

    def _redraw(self) -> None:
        self._head.redraw()
        self._sheet.redraw()
        self._keys.show(self._offered())

    @property
    def _can_resume(self) -> bool:
        details = self._watch.reading
        return not self._watch.running and (not details.summary.complete if details else self._file is not None)

    def _offered(self) -> list[KeyLabel]:
        return [
            KeyLabel("↑↓←→" if self._tab == BRACKET else "↑↓", _("Move")),
            KeyLabel("Tab", _("Page"), "turn(1)"),
            KeyLabel("g", pgettext("opens the list of games", "Games"), "games"),
            *[KeyLabel("s", _("Stop"), "stop")] * self._is_ours,
            *[KeyLabel("r", _("Resume"), "resume")] * self._can_resume,
            KeyLabel("h", _("Writing…") if self._reporting else _("HTML report"), "report"),
            KeyLabel("?", _("Help"), "help"),
            KeyLabel("Esc", _("Back"), "back"),
        ]

    def _explained(self) -> list[KeyLabel]:
        return [*self._offered(), KeyLabel("Enter", _("The chosen entrant's games"))]

    def _tabs(self) -> dict[str, str]:
        details = self._watch.reading
        tabs, count = {STANDINGS: _("Standings")}, 0
        if details is not None:
            count = len(details.standings.notes) + len(details.standings.troubles)
            if details.rounds:
                tabs[BRACKET] = _("Rounds") if details.summary.tournament.format == "swiss" else _("Bracket")
        return tabs | {NOTES: _("Notes") + f" ({count})" * bool(count)}

    def _draw_head(self, canvas: Canvas) -> None:
        width, details = canvas.region.width, self._watch.reading
        word, ink = state_label(self._watch.running, details is not None and details.summary.complete)
        word = _("Stopping…") if self._stopping else word
        name = details.summary.tournament.name if details else self._database.name
        draw_title(canvas, plain(name), word if details else "")
        air = int(canvas.region.height > HEAD_ROWS)
        top, tabs_at = 1 + air, HEAD_ROWS - 1 + 2 * air
        if details is not None:
            summary = details.summary
            canvas.text(1, top, describe_tournament(summary.tournament), "plain", width - 2)
            count = summary.counted()
            if (left := self._forecast.seconds_left(summary, self._watch.running)) and not summary.complete:
                count += " · " + _("about {time} left").format(time=duration(left))
            done, rest = progress_bar(summary.share, max(0, width - 3 - max(44, cell_len(count))))
            after = canvas.text(canvas.text(1, top + 1, done, ink), top + 1, rest, "outline")
            canvas.text(after + 1, top + 1, count)
            canvas.text(1, top + 2, self._news(width - 2), "quiet", width - 2)
        tabs = self._tabs()
        draw_tabs(canvas, tabs_at, list(tabs.values()), list(tabs).index(self._tab) if self._tab in tabs else -1)

    def _news(self, width: int) -> str:
        if self._is_ours:
            if self._watch.reading and (waiting := self._watch.reading.waiting):
                where = " · " + _("keys are in Notes")
                return clip(translated(waiting), width - cell_len(where)) + where
            if self._file is None:
                return _("It goes on if you close Night Market.")
            text = _("It goes on if you close Night Market. File: {file}")
            return text.format(file=abridged(plain(str(self._file)), width - cell_len(text.format(file=""))))
        if self._watch.running and self._watch.reading and self._watch.reading.keys:
            return _("It can be stopped only where it was started. Entrants' keys are in Notes.")
        if self._watch.running:
            return _("It was started elsewhere, and can be stopped only there.")
        if self._watch.reading and (game := self._watch.reading.summary.tournament.game) not in installed_games():
            return _("To replay or resume, install the game {game}.").format(game=plain(game))
        if self._can_resume:
            return _("The games played are kept. Press r to go on from there.")
        return abridged(_("File: {path}").format(path=plain(str(self._file))), width) if self._file else ""

    def _draw_sheet(self, canvas: Canvas) -> None:
        details, (width, height) = self._watch.reading, canvas.region.size
        if self._tab == NOTES:
            places = {_("Database"): str(self._database), _("Tournament file"): str(self._file or "")}
            said = "" if details and details.summary.complete else self._said
            notes = note_lines(
                details.standings if details else None, details.keys if details else {}, places, said, width - 3
            )
            self._top = clamp(self._top, 0, max(0, len(notes) - height))
            for y, (text, pen) in enumerate(notes[self._top : self._top + height]):
                canvas.text(1, y, text, pen)
            canvas.text(width - 1, height - 1, "↓" * (self._top + height < len(notes)), "gold")
        elif details is None:
            failed = _("The run did not start. Notes says why, and r tries again.") if self._file else ""
            text = _("Starting…") if self._watch.running else failed or plain(self._watch.problem) or _("Reading…")
            canvas.paragraph(Region(2, height // 3, width - 4, height), text, "quiet", centred=True)
        elif self._tab == BRACKET:
            self._first_round, self._top = draw_bracket(
                canvas, details.summary.tournament, details.rounds, self._first_round, self._top
            )
        else:
            count, shown = len(details.standings.standings), rows_shown(height)
            self._chosen = clamp(self._chosen, 0, count - 1)
            self._top = clamp(clamp(self._top, self._chosen - shown + 1, self._chosen), 0, max(0, count - shown))
            draw_standings(canvas, details.standings, self._top, self._chosen)

    @on(CanvasView.Pressed)
    async def _on_pressed(self, message: CanvasView.Pressed) -> None:
        await self.run_action(message.key)

    @on(MouseScrollUp)
    @on(MouseScrollDown)
    def _on_wheel(self, event: MouseScrollUp | MouseScrollDown) -> None:
        self.action_move(-2 if isinstance(event, MouseScrollUp) else 2)

    def action_move(self, step: int) -> None:
        if self._tab == STANDINGS:
            self._chosen += step
        else:
            self._top += step
        self._sheet.redraw()

    def action_choose(self, index: int) -> None:
        self.action_move(index - self._chosen)

    def action_slide(self, step: int) -> None:
        if self._tab == BRACKET:
            self._first_round += step
            self._sheet.redraw()

    def action_turn(self, step: int) -> None:
        tabs = list(self._tabs())
        self.action_tab((tabs.index(self._tab) + step) % len(tabs) if self._tab in tabs else 0)

    def action_tab(self, index: int) -> None:
        tabs = list(self._tabs())
        self._tab, self._top = tabs[min(index, len(tabs) - 1)], 0
        self._redraw()

    def action_stop(self) -> None:
        self._stopping = self._is_ours
        process.stop(self._database)
        self._redraw()

    async def action_resume(self) -> None:
        details = self._watch.reading
        if not self._can_resume:
            return
        if details is not None:
            self._file = await asyncio.to_thread(find_file, details.summary.tournament, self._file)
        if self._file is not None:
            self._start(self._file)
        else:
            question = N_("Which tournament file was this run started from?")
            await self.app.push_screen(AskPath(N_("Resume"), question, N_("Resume"), "", read_tournament), self._start)

    def _start(self, file: Path | str | None) -> None:
        if file is None:
            return
        self._file = Path(file)
        try:
            self._child = self._launcher.start(self._file, self._database, self._no_limit)
        except BadInput as error:
            self._fail(N_("Cannot start"), str(error))
        else:
            self._watch.running = self._is_ours = True
            self._stopping = False

    @work
    async def action_report(self) -> None:
        if self._reporting:
            return
        self._reporting = True
        self._redraw()
        try:
            page = await asyncio.to_thread(process.write_report, self._database)
            notice = LongNotice(N_("The report is written"), lambda: _("Open it in a browser:") + f"\n\n{page}")
        except BadInput as error:
            notice = LongNotice(N_("Cannot write the report"), str(error))
        self._reporting = False
        self.app.push_screen(notice)

    async def action_games(self, of_chosen: bool = False) -> None:
        details = self._watch.reading
        if details is None or not self.is_active:
            return
        tournament, entrant = details.summary.tournament, None
        if of_chosen and self._tab == STANDINGS:
            names = [each.name for each in tournament.entrants]
            entrant = names.index(details.standings.standings[self._chosen].name)
        self._is_shown.clear()
        await self.app.push_screen(GameList(self._database, tournament, entrant))

    async def action_help(self) -> None:
        details = self._watch.reading
        about = N_(
            "A rating 400 points higher means winning ten times as often as the other. Its bar is the 95% "
            "interval, which narrows as games are played. Where a line joins entrants, their order may still change."
        )
        if details is not None and details.standings.scored_by == "places":
            about = N_(
                "A rating 400 points higher means odds of ten to one of finishing above the other. Its bar is the 95% "
                "interval, which narrows as games are played. Where a line joins entrants, their order may still "
                "change."
            )
        await self.app.push_screen(help_notice(about, self._explained))
