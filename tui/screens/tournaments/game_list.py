"""A run's games, any of which opens in the replay viewer. Only the rows on show are ever read."""

from __future__ import annotations

import asyncio
from pathlib import Path
from typing import ClassVar

from rich.cells import cell_len
from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.events import MouseScrollDown, MouseScrollUp
from textual.geometry import Region, clamp

from nightmarket.games.errors import BadInput
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.config.definition import Tournament
from nightmarket.tournaments.formats.game_key import GameKey, parse_game
from nightmarket.tournaments.storage.listing import ListedGame, key_of, list_games, read_game
from nightmarket.tui.i18n.language import N_, _, pgettext
from nightmarket.tui.i18n.messages import translated
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.table.screen import TableScreen
from nightmarket.tui.screens.tournaments.dialogs import AskGame, LongNotice
from nightmarket.tui.widgets.base_screen import BaseScreen
from nightmarket.tui.widgets.canvas import Canvas, CanvasView
from nightmarket.tui.widgets.dialogs import Picker, help_notice
from nightmarket.tui.widgets.panels import KeyBar, KeyLabel, priority_bindings
from nightmarket.tui.widgets.rating_chart import abridged, draw_right_aligned, draw_title

HEAD_ROWS = 3
EVERYONE = "everyone"


class GameList(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = priority_bindings(
        {
            "up": "move(-1)",
            "down": "move(1)",
            "pageup": "page(-1)",
            "pagedown": "page(1)",
            "home": "jump(False)",
            "end": "jump(True)",
            "enter": "watch",
            "f": "filter",
            "n": "number",
            "escape,q": "back",
            "question_mark": "help",
        }
    )

    def __init__(self, database: Path, tournament: Tournament, entrant: int | None = None) -> None:
        super().__init__()
        self.games: list[ListedGame] = []
        self.chosen = 0
        self._database = database
        self._tournament = tournament
        self._entrant = entrant
        self._problem = ""
        self._is_read = False
        self._sheet = CanvasView(self._draw)
        self._sheet.id = "sheet"

    def compose(self) -> ComposeResult:
        yield from (self._sheet, KeyBar(self._offered))

    def apply_preferences(self, preferences: Preferences) -> None:
        super().apply_preferences(preferences)
        self._sheet.redraw()

    async def on_resize(self) -> None:
        await self._begin_at(self.games[max(0, self.chosen - self._rows + 1)].key if self.games else None, keep=True)

    def _offered(self) -> list[KeyLabel]:
        return [
            KeyLabel("Enter", _("Replay"), "watch"),
            KeyLabel("PgUp PgDn", _("Page"), "page(1)"),
            KeyLabel("f", _("Filter"), "filter"),
            KeyLabel("n", _("Go to game"), "number"),
            KeyLabel("?", _("Help"), "help"),
            KeyLabel("Esc", _("Back"), "back"),
        ]

    @property
    def _rows(self) -> int:
        return max(1, self.size.height - HEAD_ROWS - 1)

    async def _read(self, count: int, start: GameKey | None, backwards: bool = False) -> list[ListedGame]:
        self._problem = ""
        try:
            return await asyncio.to_thread(list_games, self._database, count, self._entrant, start, backwards)
        except BadInput as error:
            self._problem = plain(str(error))
            return []

    def _show(self, games: list[ListedGame], chosen: int) -> None:
        self.games, self.chosen, self._is_read = games, clamp(chosen, 0, max(0, len(games) - 1)), True
        self._sheet.redraw()

    async def _begin_at(self, start: GameKey | None, keep: bool = False) -> None:
        """Choose the first game from `start` on, or `keep` the one chosen. The last page is a full one too."""
        wanted = self.games[self.chosen].key if keep and self.games else start
        games = await self._read(self._rows, start)
        if start is not None and len(games) < self._rows:
            games = await self._read(self._rows, None, backwards=True)
        self._show(games, sum(wanted is not None and game.key < wanted for game in games))

    async def action_move(self, step: int) -> None:
        games, target = self.games, self.chosen + step
        if not games:
            await self._begin_at(None)
        elif target < 0:
            earlier = (await self._read(1 - target, games[0].key, backwards=True))[:-1]
            self._show([*earlier, *games][: self._rows], 0)
        elif target >= len(games):
            later = (await self._read(target - len(games) + 2, games[-1].key))[1:]
            self._show([*games, *later][-self._rows :], self._rows)
        else:
            self._show(games, target)

    async def action_page(self, way: int) -> None:
        await self.action_move(way * self._rows)

    async def action_jump(self, to_end: bool) -> None:
        self._show(await self._read(self._rows, None, backwards=to_end), self._rows * to_end)

    @on(MouseScrollUp)
    @on(MouseScrollDown)
    async def _on_wheel(self, event: MouseScrollUp | MouseScrollDown) -> None:
        await self.action_move(-3 if isinstance(event, MouseScrollUp) else 3)

    @on(CanvasView.Pressed)
    async def _on_pressed(self, message: CanvasView.Pressed) -> None:
        await self.run_action(message.key)

    async def action_watch(self, index: int | None = None) -> None:
        self._show(self.games, self.chosen if index is None else index)
        if not self.games or not self.is_active:
            return
        game = self.games[self.chosen]
        try:
            record, notes = await asyncio.to_thread(read_game, self._database, game)
        except BadInput as error:
            await self.app.push_screen(LongNotice(N_("Cannot open that game"), str(error)))
        else:
            self.post_message(
                TableScreen.Review(record | {"names": [translated(seat.name) for seat in game.seats]}, None, notes)
            )

    async def action_filter(self) -> None:
        def choices() -> dict[str, Content]:
            names = {str(number): Content(plain(each.name)) for number, each in enumerate(self._tournament.entrants)}
            return {EVERYONE: Content(_("Every entrant"))} | names

        first = 0 if self._entrant is None else self._entrant + 1
        await self.app.push_screen(Picker(N_("Filter"), N_("Whose games?"), N_("Show"), choices, first), self._filter)

    async def _filter(self, choice: str | None) -> None:
        if choice is not None:
            self._entrant = None if choice == EVERYONE else int(choice)
            await self._begin_at(None)

    async def action_number(self) -> None:
        await self.app.push_screen(AskGame(), self._go_to)

    async def _go_to(self, written: str | None) -> None:
        if written is None:
            return
        game = parse_game(written)
        try:
            key = await asyncio.to_thread(key_of, self._database, game) if isinstance(game, int) else game
        except BadInput:
            key = None  # reading the page will say why
        await (self.action_jump(True) if key is None else self._begin_at(key))

    async def action_help(self) -> None:
        about = N_("Each row is a game, with its seats in order of place. Home and End go to the first and the latest.")
        await self.app.push_screen(help_notice(about, self._offered))

    def _draw(self, canvas: Canvas) -> None:
        (width, height), tournament = canvas.region.size, self._tournament
        whose = _("All games")
        if self._entrant is not None:
            whose = _("Games of {name}").format(name=abridged(plain(tournament.entrants[self._entrant].name), 24))
        draw_title(canvas, plain(tournament.name), whose)
        canvas.spot(Region(width - 1 - cell_len(whose), 0, cell_len(whose), 1), "filter")
        if not self.games:
            text = self._problem or (_("No such game has been played yet.") if self._is_read else _("Reading…"))
            canvas.paragraph(Region(2, height // 3, width - 4, height), text, "quiet", centred=True)
            return
        canvas.text(2, 1, _("Game id: {game}").format(game=self.games[self.chosen].key), "gold")
        columns = {"#": [f"{game.number:,}" for game in self.games]}
        if tournament.format in ("swiss", "knockout"):
            columns[_("Round")] = [f"{game.key.round + 1:,}" for game in self.games]
        columns[pgettext("the number of a shuffle", "Deal")] = [f"{game.key.deal + 1:,}" for game in self.games]
        canvas.fill(Region(0, HEAD_ROWS + self.chosen, width, 1), "plain on raised")
        canvas.text(0, HEAD_ROWS + self.chosen, "▶", "bold gold")
        x = 0
        for title, cells in columns.items():
            x += 2 + max(map(cell_len, [title, *cells]))
            for y, cell in enumerate([title, *cells], HEAD_ROWS - 1):
                draw_right_aligned(canvas, x, y, cell, "quiet")
        canvas.text(x + 2, HEAD_ROWS - 1, _("Places (✕ forfeited)"), "quiet")
        for index, game in enumerate(self.games):
            self._draw_places(canvas, Region(x + 2, HEAD_ROWS + index, width - x - 2, 1), game)
            canvas.spot(Region(0, HEAD_ROWS + index, width, 1), f"watch({index})")

    def _draw_places(self, canvas: Canvas, row: Region, game: ListedGame) -> None:
        each = min(28, row.width // len(game.seats))
        for column, seat in enumerate(sorted(game.seats, key=lambda seat: seat.place)):
            is_wanted = seat.entrant == self._entrant
            ink = "bad" if seat.forfeit else "gold" if seat.place == 1 else "plain"
            x = canvas.text(row.x + column * each, row.y, "✕" if seat.forfeit else str(seat.place), "quiet")
            canvas.text(x, row.y, "›" if is_wanted else " ", "bold gold")
            canvas.text(x + 1, row.y, abridged(translated(seat.name), each - 3), "bold " * is_wanted + ink)
