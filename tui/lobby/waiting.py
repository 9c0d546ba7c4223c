"""The waiting room: a table's seats fill up, and then it starts."""

from __future__ import annotations

import shlex
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content

from nightmarket.games.catalogue import GAMES
from nightmarket.net.text import plain
from nightmarket.tui.language import _, ngettext
from nightmarket.tui.link import Link, TableInfo
from nightmarket.tui.shell.dialogs import help_notice
from nightmarket.tui.shell.keys import Key, KeyBar, Panel, buttons, clickable, in_order, lines
from nightmarket.tui.shell.scenery import Lanterns
from nightmarket.tui.shell.screen import ShellScreen
from nightmarket.tui.shell.titles import centred, extras, full_title

SEAT_WIDTH = 22


class WaitingRoom(ShellScreen):
    """Dismissed when the player leaves."""

    BINDINGS: ClassVar[list[BindingType]] = in_order(
        {"b": "add_bot", "s": "start", "escape,q": "leave", "question_mark": "help"}
    )

    def __init__(self, link: Link, table: TableInfo) -> None:
        super().__init__()
        self._link = link
        self._seats = Panel(id="seats")
        self._invitation = Panel(id="invitation")
        self._bar = KeyBar()
        self.show(table)

    def compose(self) -> ComposeResult:
        yield Lanterns()
        with Vertical(classes="page"):
            yield self._seats
            yield self._invitation
        yield self._bar

    def show(self, table: TableInfo) -> None:
        self._table = table
        self._unfilled = table.free_seats
        self._seats.border_title = Content(_("Table {id}").format(id=plain(table.table)))
        self._seats.update(lines([self._game(), self._progress(), "", *self._chairs(), "", self._next_step()]))
        self._invitation.update(self._how_to_join())
        self._bar.show(self._keys())

    @property
    def _in_charge(self) -> bool:
        return self._table.creator == self._link.name

    def _game(self) -> Content:
        table = self._table
        return Content("  ").join([full_title(GAMES[table.game]), *map(Content, extras(table.pack, table.variants))])

    def _progress(self) -> Content:
        free = self._table.free_seats
        text = ngettext("Waiting for {count} more player", "Waiting for {count} more players", free)
        return Content.styled(text.format(count=free) if free else _("Dealing…"), "$ink-quiet")

    def _chairs(self) -> list[Content]:
        chairs = [self._chair(index) for index in range(self._table.players)]
        across = 2 if len(chairs) == 4 else 3
        rows = (chairs[first : first + across] for first in range(0, len(chairs), across))
        return [Content(" ").join(parts) for row in rows for parts in zip(*row, strict=True)]

    def _chair(self, index: int) -> list[Content]:
        if index < len(self._table.seated):
            sitter = self._table.seated[index]
            mine = sitter.name == self._link.name
            name, colour, action = Content.styled(sitter.name, "bold"), "$accent" if mine else "$foreground", ""
            role = _("you") if mine else _("player") if sitter.kind == "human" else _("bot")
        else:
            name, colour, action = Content.styled(_("free seat"), "$ink-quiet"), "$ink-outline", "add_bot"
            role = ""
        label = Content(f" {role} " if role else "")
        edge = Content.styled("│", colour)
        rows = [
            Content.styled(f"╭─{label.plain}{'─' * (SEAT_WIDTH - 1 - label.cell_length)}╮", colour),
            edge + centred(name, SEAT_WIDTH) + edge,
            Content.styled(f"╰{'─' * SEAT_WIDTH}╯", colour),
        ]
        return [clickable(row, action) for row in rows]

    def _next_step(self) -> Content:
        if self._in_charge:
            return buttons(*self._keys()[:2])
        return Content(_("{name} can fill the free seats with bots.").format(name=self._table.creator))

    def _how_to_join(self) -> Content:
        address, table = self._link.address or "HOST:PORT", shlex.quote(plain(self._table.table))
        command = f"nightmarket bot run BOT --connect {shlex.quote(address)} --table {table}"
        about = _("Friends pick this table in the lobby. A bot of your own joins with:")
        return lines([Content.styled(about, "$ink-quiet"), command])

    def _keys(self) -> list[Key]:
        keys = [Key("s", _("Fill with bots and start"), "start"), Key("b", _("Add a bot"), "add_bot")]
        return [*(keys if self._in_charge else []), Key("Esc", _("Leave"), "leave"), Key("?", _("Help"), "help")]

    def action_add_bot(self) -> None:
        self._add_bots(min(1, self._unfilled))

    def action_start(self) -> None:
        self._add_bots(self._unfilled)

    def _add_bots(self, count: int) -> None:
        if self._in_charge:
            self._unfilled -= count  # keys can come faster than the host's answers
            self._link.add_bots(count)

    def action_leave(self) -> None:
        if self.is_active:
            self.dismiss()

    async def action_help(self) -> None:
        about = _(
            "The game starts when every seat is taken, and the seats are then drawn by lot. "
            "Whoever opened the table can fill seats with bots."
        )
        await self.app.push_screen(help_notice(about, self._keys()))
