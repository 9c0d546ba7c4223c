"""The waiting room: a table's seats fill up, and then it starts."""

from __future__ import annotations

import shlex
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content

from nightmarket.games.catalogue import installed_games
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.client.lobby_data import SeatInfo, TableInfo
from nightmarket.tui.client.waiting_data import days_a_turn, seat_code_notice
from nightmarket.tui.i18n.language import N_, _, ngettext, pgettext
from nightmarket.tui.i18n.messages import translated
from nightmarket.tui.screens.league.bot_picker import LEAGUE_BOT_KEY, LeagueBotPicker
from nightmarket.tui.screens.lobby.chat_screen import ChatScreen, scoreboard_key
from nightmarket.tui.screens.lobby.close_table import CloseTable
from nightmarket.tui.screens.lobby.company import INVITE_KEY, invitable, invitation_picker
from nightmarket.tui.theme.terminal import look_of
from nightmarket.tui.widgets.dialogs import Picker, help_notice
from nightmarket.tui.widgets.labels import bot_label, centred, cut, full_title, pad_or_cut, short_title, table_options
from nightmarket.tui.widgets.panels import KeyBar, KeyLabel, Panel, button, buttons, clickable, lines, priority_bindings
from nightmarket.tui.widgets.pixel_art import Lanterns

SEAT_WIDTH, ROW_WIDTH = 22, 77
WAY_WIDTH = 9


def seat_loss_reason(reason: str) -> str:
    reasons = {
        "removed": _("The table's creator removed you from it."),
        "away": _("You were away for too long, so your seat was freed."),
        "abandoned": _("Everyone had gone, so the table was cleared."),
        "put_aside": _("Its player has put that game aside for later."),
        "suspended": _("That game is saved, but cannot go on just now. It comes back when you connect again."),
    }
    return reasons.get(reason, _("That table has closed, or your seat was freed while you were away."))


class WaitingRoom(ChatScreen):
    """Dismissed when the player leaves."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = priority_bindings(
        {"b": "add_bot", "x": "remove", "s": "start", "r": "rename", "q": "back", "question_mark": "help"}
    ) + priority_bindings({LEAGUE_BOT_KEY: "add_league_bot", INVITE_KEY: "invite"})

    def __init__(self, client: HostClient, table: TableInfo) -> None:
        super().__init__(client, N_("Table chat"), table.table)
        self._table = table
        self._unfilled = table.free_seats
        self._seats = Panel(id="seats")
        self._invitation = Panel(id="invitation")
        self._bar = KeyBar()
        self.show()

    def compose(self) -> ComposeResult:
        yield Lanterns()
        with Vertical(classes="page"):
            yield self._seats
            yield self._invitation
            yield self.chat_box
        yield self._bar

    def on_resize(self) -> None:
        self.call_after_refresh(self.show)

    def show(self) -> None:
        latest = self.client.table_info
        if latest is not None and latest is not self._table and latest.table == self._table.table:
            self._table, self._unfilled = latest, latest.free_seats
        table = self._table
        title = _("Private table · code {id}") if table.code else _("Table {id}")
        self._seats.border_title = Content(title.format(id=table.code or plain(table.table)))
        scores = scoreboard_key()  # the bar has no room for it
        self._seats.border_subtitle = Content.assemble((scores.key, "bold $accent"), " ", scores.label)
        air = [""] * self.has_class("-tall")
        self._seats.update(lines([self._game(), self._progress(), *air, *self._seat_boxes(), *air, self._next_step()]))
        self._invitation.update(translated(self.client.ending) or self._how_to_join())
        self._bar.show(self._keys())
        self.show_chat()

    def others(self) -> list[str]:
        return [sitter.name for sitter in self._table.seated if not sitter.is_built_in]

    @property
    def _in_charge(self) -> bool:
        return self._table.creator == self.client.name

    def _game(self) -> Content:
        table = self._table
        is_ascii = look_of(self.app).is_ascii
        title = (
            full_title(installed_games()[table.game], is_ascii)
            if table.game in installed_games()
            else Content(short_title(table.game))
        )
        return Content("  ").join([title, *map(Content, table_options(table.game, table.pack, table.variants))])

    def _progress(self) -> Content:
        if self.client.reconnecting:
            return clickable(self.reconnecting_banner(_("Esc leaves the table")), "back")
        table, free = self._table, self._table.free_seats
        text = ngettext("Waiting for {count} more player", "Waiting for {count} more players", free)
        facts = [
            text.format(count=free) if free else _("Dealing…"),
            *table_options(table.game, "house", [], table.clock),
        ]
        if table.days:
            facts += [days_a_turn(table.days), *[_("you need not stay")] * (not self.client.watching)]
        if table.spectators:
            facts.append(_("{count} watching").format(count=table.spectators))
        return Content.styled(" · ".join(facts), "$ink-quiet")

    def _seat_boxes(self) -> list[Content]:
        players = self._table.players
        across = 3 if players <= 3 else (players + 1) // 2  # two rows at most, which leaves room for the chat
        boxes = [self._seat_box(index, min(SEAT_WIDTH, ROW_WIDTH // across - 3)) for index in range(players)]
        rows = (boxes[first : first + across] for first in range(0, len(boxes), across))
        return [Content(" ").join(parts) for row in rows for parts in zip(*row, strict=True)]

    def _seat_box(self, index: int, width: int) -> list[Content]:
        if index < len(self._table.seated):
            sitter = self._table.seated[index]
            mine = sitter.name == self.client.name
            colour = "$accent" if mine else "$ink-bad" if sitter.away else "$foreground"
            name, role, action = Content.styled(sitter.name, "bold"), self._role(sitter), "rename" if mine else "remove"
        elif invited := self._table.invited[index - len(self._table.seated) :]:
            name, role, action = Content.styled(invited[0], "$ink-quiet"), _("invited"), "add_bot"
            colour = "$ink-outline"
        else:
            name, role, action = Content.styled(_("free seat"), "$ink-quiet"), "", "add_bot"
            colour = "$ink-outline"
        label = Content(f" {role} " if role else "").truncate(width - 1)
        edge = Content.styled("│", colour)
        rows = [
            Content.styled(f"╭─{label.plain}{'─' * (width - 1 - label.cell_length)}╮", colour),
            edge + centred(cut(name, width - 2), width) + edge,
            Content.styled(f"╰{'─' * width}╯", colour),
        ]
        return [clickable(row, action) for row in rows]

    def _role(self, sitter: SeatInfo) -> str:
        if sitter.name == self.client.name:
            return _("you")
        if sitter.is_built_in:
            return _("bot · {strength}").format(strength=bot_label(sitter.bot or ""))
        if sitter.away:
            return _("away")
        return _("player") if sitter.kind == "human" else pgettext("somebody's own program", "bot")

    def _next_step(self) -> Content:
        if self._in_charge:
            start = _("Start without the invited") if self._table.invited else _("Fill with bots and start")
            others = self._creator_keys()[1:]
            if self._table.league_bots:  # Remove stays in the bar
                others[1:] = self._league_keys()
            return buttons(KeyLabel("s", start, "start"), *others)
        if self.client.watching:
            return Content(_("You are watching. The game will show when it starts."))
        return Content(_("{name} can fill the free seats with bots.").format(name=self._table.creator))

    def _how_to_join(self) -> Content:
        code, welcome = self._table.code, self.client.welcome
        ssh, join = (plain(str(welcome.get(way) or "")) for way in ("ssh", "join"))
        if not join and self.client.address:
            join = f"nightmarket join {shlex.quote(self.client.address)}"
        address, table = self.client.address or "HOST:PORT", code or plain(self._table.table)
        ways = [
            (_("SSH"), f"ssh -t {ssh.removeprefix('ssh ')} {code}" if ssh and code else ssh),
            (_("App"), join),
            (_("Own bot"), f"nightmarket bot run BOT --connect {shlex.quote(address)} --table {shlex.quote(table)}"),
        ]
        about: Content | str = _("Friends pick this table in the lobby. To get there:")
        if code:
            before, _code, after = _("Friends press c in the lobby and type {code}. To get there:").partition("{code}")
            about = Content.assemble(before, (code, "bold $accent"), after)
        # Labels go only where the longest command has room beside them, so that each can be copied as one line.
        roomy = max(len(line) for _label, line in ways) + WAY_WIDTH + 6 <= self.app.size.width
        rows = [
            pad_or_cut(Content.styled(label, "$ink-quiet"), WAY_WIDTH) + line if roomy else Content.styled(line, "bold")
            for label, line in ways
            if line
        ]
        if ssh and (fingerprint := plain(str(welcome.get("fingerprint") or ""))):
            label = Content.styled(_("SSH key"), "$ink-quiet")
            rows.insert(1, pad_or_cut(label, WAY_WIDTH) + Content.styled(fingerprint, "$ink-quiet"))
        if self.client.seat_code and not self.client.watching:
            rows.append(Content.styled(seat_code_notice(self.client.seat_code), "$ink-quiet"))
        whom = _("somebody who is here, or was lately") if self._table.days else _("somebody who is here now")
        invite = [button(key) + " " + whom for key in self._invite_keys()]
        return lines([*invite * bool(invitable(self.client, self._people_expected())), about, *rows])

    def _creator_keys(self) -> list[KeyLabel]:
        keys = [KeyLabel("s", _("Start"), "start"), KeyLabel("b", _("Add a bot"), "add_bot")]
        if len(self._table.seated) > 1:
            keys.append(KeyLabel("x", _("Remove"), "remove"))
        return keys if self._in_charge else []

    def _invite_keys(self) -> list[KeyLabel]:
        can_invite = bool(self.client.welcome.get("company")) and not self.client.watching
        return [KeyLabel(INVITE_KEY, _("Invite"), "invite")] * can_invite

    def _league_keys(self) -> list[KeyLabel]:
        is_offered = self._in_charge and self._table.league_bots
        return [KeyLabel(LEAGUE_BOT_KEY, _("League's bots"), "add_league_bot")] * is_offered

    def _keys(self) -> list[KeyLabel]:
        talk = [KeyLabel("/", _("Talk"), "talk"), KeyLabel("m", _("Mute"), "mute")]
        way_out = _("Lobby") if self._table.days else _("Leave")
        talk.append(KeyLabel("r", _("Rename"), "rename"))
        return [*self._creator_keys(), *talk, KeyLabel("Esc", way_out, "back"), KeyLabel("?", _("Help"), "help")]

    def action_add_bot(self) -> None:
        if self._in_charge and self._unfilled:
            self._unfilled -= 1  # keys can come faster than the host's answers
            self.client.add_bot()

    async def action_add_league_bot(self) -> None:
        if self._league_keys() and self._unfilled:
            await self.app.push_screen(LeagueBotPicker(self.client), self._seat_league_bot)

    def _seat_league_bot(self, name: str | None) -> None:
        if name is not None:
            self.client.add_league_bot(name)

    async def action_invite(self) -> None:
        if self._invite_keys() and (picker := invitation_picker(self.client, self._people_expected())):
            await self.app.push_screen(picker, self._invite)
        elif self._invite_keys():
            self.notify(_("There is nobody else here to invite."), markup=False)

    def _people_expected(self) -> list[str]:
        return [*self.others(), *self._table.invited]

    def _invite(self, name: str | None) -> None:
        """If every free seat is spoken for, a bot makes room."""
        table, bots = self._table, [sitter for sitter in self._table.seated if sitter.is_built_in]
        if name is not None:
            if self._in_charge and bots and len(table.invited) >= table.free_seats:
                self.client.remove(bots[-1].name)
            self.client.company.invite(table.table, name)

    def action_back(self) -> None:
        if self.client.watching or self._table.days or self.others() != [self.client.name]:
            super().action_back()
        elif self.is_active:
            self.app.push_screen(CloseTable(), self._close_table)

    def _close_table(self, is_sure: bool | None) -> None:
        if is_sure:
            self.call_later(super().action_back)

    def action_start(self) -> None:
        if self._in_charge and self._unfilled:
            self._unfilled = 0
            self.client.begin()

    async def action_remove(self) -> None:
        others = [sitter for sitter in reversed(self._table.seated) if sitter.name != self.client.name]
        if self._in_charge and others:

            def choices() -> dict[str, Content]:
                return {sitter.name: pad_or_cut(sitter.name, 50) + self._role(sitter) for sitter in others}

            question = N_("A player whom you remove cannot come back to this table.")
            await self.app.push_screen(Picker(N_("Remove"), question, N_("Remove"), choices), self._unseat)

    def _unseat(self, name: str | None) -> None:
        if name is not None:
            self.client.remove(name)

    async def action_help(self) -> None:
        about = N_(
            "The game starts when every seat is taken, and the seats are then drawn by lot. "
            "Whoever opened the table can fill seats with bots, and remove bots or players."
        )
        await self.app.push_screen(
            help_notice(about, lambda: [*self._keys(), *self._invite_keys(), *self._league_keys(), scoreboard_key()])
        )
