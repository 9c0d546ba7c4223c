"""The list of runs."""

from __future__ import annotations

import asyncio
from pathlib import Path
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import OptionList

from nightmarket.games.errors import BadInput
from nightmarket.games.packs.folder import PackFolder
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tournaments.run.pools import cores
from nightmarket.tournaments.storage.default_database import choose_database
from nightmarket.tournaments.storage.store import open_to_read
from nightmarket.tournaments.tools.estimate import has_begun, is_past_limit
from nightmarket.tui.i18n.language import N_, _
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.tournaments.database_watcher import DatabaseWatcher, RunSummary, read_summary
from nightmarket.tui.screens.tournaments.dialogs import AskPastLimit, AskPath, AskWorkers, LongNotice
from nightmarket.tui.screens.tournaments.form import NewTournament
from nightmarket.tui.screens.tournaments.process import RunLauncher
from nightmarket.tui.screens.tournaments.run_page import LOOK_SECONDS, RunPage
from nightmarket.tui.screens.tournaments.run_text import describe_tournament, progress_bar, state_label
from nightmarket.tui.widgets.base_screen import BaseScreen
from nightmarket.tui.widgets.dialogs import help_notice
from nightmarket.tui.widgets.labels import pad_or_cut
from nightmarket.tui.widgets.panels import KeyBar, KeyLabel, Panel, buttons, lines, priority_bindings
from nightmarket.tui.widgets.pixel_art import Lanterns

STATE_WIDTH = 28


class TournamentsScreen(BaseScreen):
    CSS_PATH = "tournaments.tcss"
    BINDINGS: ClassVar[list[BindingType]] = priority_bindings(
        {
            "enter": "follow",
            "n": "new",
            "f": "file",
            "o": "open",
            "w": "workers",
            "escape,q": "back",
            "question_mark": "help",
        }
    )

    def __init__(self, data: Path, bind: str | None) -> None:
        super().__init__()
        self._launcher = RunLauncher(data, bind, cores())
        self._packs = PackFolder(data)
        self._opened: set[Path] = set()
        self._watches: list[DatabaseWatcher[RunSummary]] = []
        self._is_shown = asyncio.Event()
        self._rows: list[Content] = []
        self._list = OptionList(id="runs", markup=False)
        self._empty = Panel(id="empty")
        self._keys = KeyBar()

    def compose(self) -> ComposeResult:
        self._entitle()
        self._empty.display = False
        yield Lanterns()
        yield Vertical(self._list, self._empty, id="page")
        yield self._keys

    def _entitle(self) -> None:
        self._list.border_title = self._empty.border_title = _("Tournaments")

    def apply_preferences(self, preferences: Preferences) -> None:
        super().apply_preferences(preferences)
        self._entitle()
        self._show(self._watches)

    def on_mount(self) -> None:
        self._keys.show(self._offered())
        self.run_worker(self._keep_watching())

    def _offered(self) -> list[KeyLabel]:
        return [
            *([KeyLabel("Enter", _("Open"), "follow")] if self._watches else []),
            KeyLabel("n", _("New"), "new"),
            KeyLabel("f", _("Run a file"), "file"),
            KeyLabel("o", _("Other database"), "open"),
            KeyLabel("w", _("Workers: {count}").format(count=self._launcher.workers), "workers"),
            KeyLabel("Esc", _("Back"), "back"),
        ]

    def on_screen_resume(self) -> None:
        self._is_shown.set()

    def on_screen_suspend(self) -> None:
        self._is_shown.clear()

    async def _keep_watching(self) -> None:
        while True:
            await self._is_shown.wait()
            self._show(await asyncio.to_thread(self._look, set(self._opened)))
            await asyncio.sleep(LOOK_SECONDS)

    def _look(self, opened: set[Path]) -> list[DatabaseWatcher[RunSummary]]:
        known = {watch.database: watch for watch in self._watches}
        databases = {*self._launcher.folder.glob("*.db"), *opened}
        new = [DatabaseWatcher(database, read_summary) for database in databases - known.keys()]
        kept = [watch for database, watch in known.items() if database in databases]
        for watch in new + kept:
            watch.look()
        # Rows that are already shown keep their order, so that none moves under the pointer.
        return sorted(new, key=lambda watch: (not watch.running, -watch.changed_at)) + kept

    def _show(self, watches: list[DatabaseWatcher[RunSummary]]) -> None:
        chosen, self._watches = self._chosen(), watches
        rows = [_row(watch, min(self.size.width, 120) - 6) for watch in watches]
        self._list.display, self._empty.display = bool(rows), not rows
        if not rows:
            self._empty.update(self._welcome())
        elif len(rows) == len(self._rows):
            for index, row in enumerate(rows):
                if not row.is_same(self._rows[index]):
                    self._list.replace_option_prompt_at_index(index, row)
        else:
            self._list.set_options(option for row in rows for option in (row, None))
            self._list.highlighted = watches.index(chosen) if chosen in watches else 0
            self.set_focus(self._list)
        self._rows = rows
        self._keys.show(self._offered())

    def _welcome(self) -> Content:
        about = _("A tournament ranks bots by playing them against each other, many times.")
        kept = _("None is in {folder} yet.").format(folder=plain(str(self._launcher.folder)))
        ways = buttons(KeyLabel("n", _("New tournament"), "new"), KeyLabel("f", _("Run a file"), "file"))
        return lines([about, Content.styled(kept, "$ink-quiet"), "", ways])

    def _chosen(self) -> DatabaseWatcher[RunSummary] | None:
        return self._watches[self._list.highlighted or 0] if self._watches else None

    @on(OptionList.OptionSelected)
    async def action_follow(self) -> None:
        if self.is_active and (watch := self._chosen()):
            await self.app.push_screen(RunPage(watch.database, self._launcher))

    async def action_new(self) -> None:
        await self.app.push_screen(NewTournament(self._launcher.folder, self._packs), self._start)

    async def action_file(self) -> None:
        question = N_("Which tournament file? It goes on from any games that it has already played.")
        dialog = AskPath(N_("Run a file"), question, N_("Start"), "friday.toml", read_tournament)
        await self.app.push_screen(dialog, self._start)

    def _start(self, file: Path | str | None, no_limit: bool = False) -> None:
        if file is None:
            return
        try:
            tournament = read_tournament(Path(file))
            database = choose_database(self._launcher.folder, Path(file), tournament).database
        except BadInput as error:
            self.app.push_screen(LongNotice(N_("Cannot start"), str(error)))
            return
        if no_limit or not is_past_limit(tournament) or has_begun(database):
            self.app.push_screen(RunPage(database, self._launcher, Path(file), no_limit))
            return
        if not database.stat().st_size:  # just made for this run
            database.unlink()
        question = AskPastLimit(tournament, self._launcher.workers)
        self.app.push_screen(question, lambda insists: self._start(file, no_limit=True) if insists else None)

    async def action_open(self) -> None:
        question = N_("Which database? `nightmarket tournament run` prints its path when it starts.")
        await self.app.push_screen(AskPath(N_("Other database"), question, N_("Open"), "night.db", _check), self._open)

    def _open(self, database: str | None) -> None:
        if database is not None:
            self._opened.add(Path(database))
            self.app.push_screen(RunPage(Path(database), self._launcher))

    async def action_workers(self) -> None:
        await self.app.push_screen(AskWorkers(self._launcher.workers), self._set_workers)

    def _set_workers(self, workers: str | None) -> None:
        self._launcher.workers = int(workers or self._launcher.workers)
        self._keys.show(self._offered())

    async def action_help(self) -> None:
        about = N_("These are the runs in your data folder, however they were started. They go on if you quit.")
        await self.app.push_screen(help_notice(about, self._offered))


def _check(database: Path) -> None:
    with open_to_read(database):
        pass


def _row(watch: DatabaseWatcher[RunSummary], width: int) -> Content:
    summary, left = watch.reading, max(1, width - STATE_WIDTH - 2)
    if summary is None:
        why = plain(watch.problem.removeprefix(f"{watch.database}: "))
        return lines([Content.styled(plain(watch.database.name), "bold"), Content.styled(why, "$ink-quiet")])
    word, ink = state_label(watch.running, summary.complete)
    done, rest = progress_bar(summary.share, STATE_WIDTH - 12)
    name = Content.styled(plain(summary.tournament.name), "bold")
    first = Content.assemble(
        pad_or_cut(name, left),
        "  ",
        pad_or_cut(word, 12).stylize(f"$ink-{ink}"),
        (done, f"$ink-{ink}"),
        (rest, "$ink-outline"),
    )
    second = Content.assemble(pad_or_cut(describe_tournament(summary.tournament), left), "  ", summary.counted())
    return lines([first, second.stylize("$ink-quiet")])
