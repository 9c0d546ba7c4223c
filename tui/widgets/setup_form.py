"""Choosing a game, its seats, its cards, its variants and its bots. Enter always accepts what is shown."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.message import Message

from nightmarket.games.catalogue import Setup, find_plugin, make_setup
from nightmarket.games.packs.folder import POLL_SECONDS, PackFolder
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.i18n.game_text import game_text
from nightmarket.tui.i18n.language import N_, _, ngettext
from nightmarket.tui.preferences.values import LEVELS, Preferences
from nightmarket.tui.widgets.dialogs import Dialog, NoticeDialog, accept_or_back
from nightmarket.tui.widgets.form_rows import LABEL_WIDTH, field, option
from nightmarket.tui.widgets.labels import (
    bot_label,
    bot_note,
    cut,
    playable_games,
    quiet_lines,
    short_title,
    summary_of,
)
from nightmarket.tui.widgets.pack_notes import folder_help, folder_note
from nightmarket.tui.widgets.panels import KeyBar, KeyLabel, Panel, clickable, lines, priority_bindings

GAME_ROW, SEATS_ROW, PACK_ROW, BOT_ROW, CLOCK_ROW, DAYS_ROW, PRIVATE_ROW, FIRST_VARIANT_ROW = range(8)
CLOCKS = (None, 15, 30, 60, 120)
DAYS = (None, 1, 3, 7)
NOTE_WIDTH = 58
MOST_NOTE_ROWS, MOST_VARIANTS = 2, 5
MOST_EXPLAINED = 2  # of more variants, only the one in focus has room for its note


class SetupChoice(NamedTuple):
    setup: Setup
    pack: str | None  # one of the host's by name, or None for its default
    bot: str | None = None
    clock: float | None = None
    private: bool = False
    days: float | None = None


class SetupForm(Dialog[SetupChoice]):
    """`packs` holds pack names by game, the default first. A `shared` table is at a host, with a clock and privacy."""

    BINDINGS: ClassVar[list[BindingType]] = priority_bindings(
        {
            "enter": "accept",
            "up,shift+tab": "move(-1)",
            "down,tab": "move(1)",
            "c": "explain_packs",
            "left": "change(-1)",
            "right,space": "change(1)",
            **{str(seats): f"seats({seats})" for seats in range(1, 10)},
        }
    )

    @dataclass
    class Chosen(Message):
        """For the app, which remembers it."""

        choice: SetupChoice

    def __init__(
        self,
        heading: str,
        verb: str,
        last: Preferences,
        packs: Mapping[str, list[str]],
        bots: Sequence[str] = (),
        default_bot: str | None = None,
        shared: bool = False,
    ) -> None:
        super().__init__(heading)
        self._bots = [bot for bot in LEVELS if bot in bots] or list(bots)
        bot = last.bot_among(self._bots, default_bot)
        self._bot = self._bots.index(bot) if bot in self._bots else 0
        self._last = last
        self._shared = shared
        self._clock = self._days = 0
        self._private = False
        self._verb = verb
        self._packs = packs
        self._pack = 0
        self._folder: PackFolder | None = None
        self._games = playable_games(packs if shared else ())
        self._game = next((game for game in self._games if game.name == last.game), self._games[0])
        self._players = last.seats_in(self._game)
        self._kept_seats = 0
        self._variants: set[str] = set()
        self._row = GAME_ROW

    @property
    def _offered(self) -> list[str]:
        return self._packs.get(self._game.name, [])

    @property
    def _can_be_slow(self) -> bool:
        return self._shared and not find_plugin(self._game.name).has_windows

    def start_from(self, choice: SetupChoice) -> None:
        """Open on the table just played at. Another game keeps its number of seats, as far as it allows."""
        self._game = next((game for game in self._games if game.name == choice.setup.game.name), self._game)
        self._players = self._kept_seats = choice.setup.players
        self._variants, self._private = set(choice.setup.variants), choice.private
        self._pack = self._offered.index(choice.pack) if choice.pack in self._offered else 0
        self._bot = self._bots.index(choice.bot) if choice.bot in self._bots else self._bot
        self._clock = CLOCKS.index(choice.clock) if choice.clock in CLOCKS else 0
        self._days = DAYS.index(choice.days) if choice.days in DAYS else 0

    def body(self) -> ComposeResult:
        yield Panel(self._drawn, id="choices")
        yield KeyBar(self._keys)
        yield accept_or_back(self._verb, "accept")

    def _keys(self) -> list[KeyLabel]:
        keys = [KeyLabel("↑↓", _("Move")), KeyLabel("←→", _("Change")), KeyLabel("Space", _("Tick"))]
        return keys + [KeyLabel("c", _("Your own cards"), "explain_packs")] * (self._folder is not None)

    def offer(self, packs: Mapping[str, list[str]]) -> None:
        """Take packs that have changed while the form is open. The chosen one stays chosen, if it is still there."""
        chosen = self._offered[self._pack] if self._offered else None
        self._packs = packs
        self._pack = self._offered.index(chosen) if chosen in self._offered else 0
        if self._row == PACK_ROW and len(self._offered) < 2:
            self._row = SEATS_ROW
        for panel in self.query(Panel):
            panel.redraw()

    def show_folder(self, folder: PackFolder) -> None:
        """For the player whose folder the packs come from: say where it is, and what is broken in it."""
        if self._folder is None:
            self._folder = folder
            self.offer(self._packs)
            self.run_worker(self._follow(folder))

    async def _follow(self, folder: PackFolder) -> None:
        while True:
            await folder.refresh()
            self.offer(self._packs if self._shared else folder.library().names())
            await asyncio.sleep(POLL_SECONDS)

    def action_explain_packs(self) -> None:
        if self._folder is not None and self.is_active:
            self.app.push_screen(NoticeDialog(N_("Your own cards"), partial(folder_help, self._folder)))

    def choice(self) -> SetupChoice:
        pack = self._offered[self._pack] if self._offered else None
        bot = self._bots[self._bot] if self._bots else None
        setup = make_setup(self._game.name, self._players, self._variants)
        return SetupChoice(setup, pack, bot, CLOCKS[self._clock], self._private, DAYS[self._days * self._can_be_slow])

    def action_accept(self) -> None:
        choice = self.choice()
        self.app.post_message(self.Chosen(choice))
        self.answer(choice)

    def action_move(self, step: int) -> None:
        rows = [GAME_ROW, SEATS_ROW, *[PACK_ROW] * (len(self._offered) > 1)]
        rows += range(FIRST_VARIANT_ROW, FIRST_VARIANT_ROW + len(self._game.variants))
        rows += [BOT_ROW] * (len(self._bots) > 1) + [
            CLOCK_ROW,
            *[DAYS_ROW] * self._can_be_slow,
            PRIVATE_ROW,
        ] * self._shared
        self._point_at(rows[(rows.index(self._row) + step) % len(rows)])

    def action_change(self, step: int) -> None:
        if self._row == GAME_ROW:
            self.action_game((self._games.index(self._game) + step) % len(self._games))
        elif self._row == SEATS_ROW:
            self.action_seats(self._players + step)
        elif self._row == PACK_ROW:
            self.action_pack(step)
        elif self._row == BOT_ROW:
            self.action_bot((self._bot + step) % len(self._bots))
        elif self._row == CLOCK_ROW:
            self.action_clock((self._clock + step) % len(CLOCKS))
        elif self._row == DAYS_ROW:
            self.action_days((self._days + step) % len(DAYS))
        elif self._row == PRIVATE_ROW:
            self.action_private()
        else:
            self.action_variant(self._row - FIRST_VARIANT_ROW)

    def action_game(self, index: int) -> None:
        game = self._games[index]
        if game is not self._game:
            seats = min(max(self._kept_seats or self._last.seats_in(game), game.min_players), game.max_players)
            self._game, self._players, self._variants, self._pack = game, seats, set(), 0
        self._point_at(GAME_ROW)

    def action_seats(self, players: int) -> None:
        if self._game.min_players <= players <= self._game.max_players:
            self._players = players
        self._point_at(SEATS_ROW)

    def action_pack(self, step: int) -> None:
        self._pack = (self._pack + step) % len(self._offered)
        self._point_at(PACK_ROW)

    def action_variant(self, index: int) -> None:
        self._variants ^= {list(self._game.variants)[index]}
        self._point_at(FIRST_VARIANT_ROW + index)

    def action_bot(self, index: int) -> None:
        self._bot = index
        self._point_at(BOT_ROW)

    def action_clock(self, index: int) -> None:
        self._clock, self._days = index, 0 if index else self._days
        self._point_at(CLOCK_ROW)

    def action_days(self, index: int) -> None:
        self._days, self._clock = index, 0 if index else self._clock
        self._point_at(DAYS_ROW)

    def action_private(self) -> None:
        self._private = not self._private
        self._point_at(PRIVATE_ROW)

    def _point_at(self, row: int) -> None:
        self._row = row
        self.query_one("#choices", Panel).redraw()

    def _drawn(self) -> Content:
        game = self._game
        number, count = self._games.index(game), len(self._games)
        titles = _options([short_title(each.name) for each in self._games], number, "game")
        if titles.cell_length > NOTE_WIDTH:
            title = cut(Content.styled(f" {short_title(game.name)}", "bold $accent"), 40)
            titles = _one_of(title, number, count, f"game({(number + 1) % count})")
        counts = range(game.min_players, game.max_players + 1)
        seats = Content(" ").join(option(str(count), count == self._players, f"seats({count})") for count in counts)
        rows = [self._field(GAME_ROW, _("Game"), titles), _note(summary_of(game))]
        rows += [Content(), self._field(SEATS_ROW, _("Seats"), seats)]
        if len(self._offered) > 1:
            name = cut(Content.styled(f" {plain(self._offered[self._pack])}", "bold"), 40)
            rows += [self._field(PACK_ROW, _("Cards"), _one_of(name, self._pack, len(self._offered), "pack(1)"))]
        if self._folder is not None and find_plugin(game.name).house_pack is not None:
            note = clickable(folder_note(self._folder, NOTE_WIDTH), "explain_packs")
            rows += [field("" if len(self._offered) > 1 else _("Cards"), note, False)]
        rows += self._variant_rows()
        is_full = self._shared and self._folder is not None  # a host's addresses take two more of the 24 rows
        return lines([*rows, *[Content()] * (not is_full), *self._table_rows()]).rstrip()

    def _variant_rows(self) -> list[Content]:
        """Of many variants, those around the one in focus."""
        game, rows, current = self._game, [], self._row - FIRST_VARIANT_ROW
        first = max(0, min(current - MOST_VARIANTS // 2, len(game.variants) - MOST_VARIANTS))
        for index, (variant, about) in list(enumerate(game.variants.items()))[first : first + MOST_VARIANTS]:
            tick = _tick(variant in self._variants, game_text(game.name, variant), f"variant({index})")
            if index == first + MOST_VARIANTS - 1 < len(game.variants) - 1:
                tick += Content.styled("  ↓", "$accent")
            rows.append(self._field(FIRST_VARIANT_ROW + index, _("Variants") if index == first else "", tick))
            if len(game.variants) <= MOST_EXPLAINED or index == current:
                rows.append(_note(game_text(game.name, about)))
        return rows

    def _table_rows(self) -> list[Content]:
        rows = []
        if len(self._bots) > 1:
            levels = _options([*map(bot_label, self._bots)], self._bot, "bot")
            note = bot_note(self._bots[self._bot], self._game.name, self._has_network())
            rows += [self._field(BOT_ROW, _("Bots"), levels + Content.styled(f"  {note}", "$ink-quiet"))]
        if self._shared:
            clocks = [_("{seconds} s").format(seconds=seconds) if seconds else _("No clock") for seconds in CLOCKS]
            unit = Content.styled(f"  {_('for each move')}" if self._clock else "", "$ink-quiet")
            rows += [
                self._field(CLOCK_ROW, _("Clock"), _options(clocks, self._clock, "clock") + unit),
                *[self._field(DAYS_ROW, _("Slow"), self._days_options())] * self._can_be_slow,
                self._field(PRIVATE_ROW, _("Private"), _tick(self._private, _("only with its code"), "private")),
            ]
        return rows

    def _days_options(self) -> Content:
        labels = [ngettext("{days} day", "{days} days", days).format(days=days) if days else _("Live") for days in DAYS]
        note = _("for each turn") if self._days else _("over several visits")
        return _options(labels, self._days, "days") + Content.styled(f"  {note}", "$ink-quiet")

    def _has_network(self) -> bool | None:
        """None for a host's own pack, which is known here only by its name."""
        from nightmarket.ai.champion.stand_ins import network_fits  # the menu opens sooner without the bots

        game, pack = self._game.name, self._offered[self._pack] if self._offered else "house"
        if self._folder is not None and pack in (library := self._folder.library()).names()[game]:
            return network_fits(library.setup(game, None, (), pack))
        return True if pack == "house" else None

    def _field(self, row: int, label: str, value: Content) -> Content:
        return field(label, value, row == self._row)


def _options(labels: Sequence[str], chosen: int, action: str) -> Content:
    return Content(" ").join(option(label, index == chosen, f"{action}({index})") for index, label in enumerate(labels))


def _one_of(value: Content, index: int, count: int, action: str) -> Content:
    place = _("{number} of {count}").format(number=index + 1, count=count)
    return clickable(Content.assemble(value, ("  ←→ ", "$accent"), (place, "$ink-quiet")), action)


def _tick(ticked: bool, label: str, action: str) -> Content:
    box = Content.styled("[x]", "bold $accent") if ticked else Content("[ ]")
    return clickable(box + f" {label}", action)


def _note(text: str) -> Content:
    rows = quiet_lines(text, NOTE_WIDTH)
    if len(rows) > MOST_NOTE_ROWS:
        rows[MOST_NOTE_ROWS - 1 :] = [cut(Content(" ").join(rows[MOST_NOTE_ROWS - 1 :]), NOTE_WIDTH)]
    return lines(line.pad_left(LABEL_WIDTH) for line in rows)
