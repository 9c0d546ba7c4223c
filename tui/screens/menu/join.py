"""Join a match: those that the LAN announces, or any address."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import aclosing
from typing import TYPE_CHECKING, ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.widgets import Input

from nightmarket.games.errors import BadInput
from nightmarket.net.client.connect import DEFAULT_PORT, DEFAULT_SSH_PORT, Address
from nightmarket.net.client.connection_reasons import cause_of
from nightmarket.tui.i18n.language import N_, _, ngettext
from nightmarket.tui.i18n.messages import translated
from nightmarket.tui.i18n.prose import Prose
from nightmarket.tui.preferences.player_file import LastHost
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.menu.saved_games import rejoin_label
from nightmarket.tui.widgets.dialogs import Question
from nightmarket.tui.widgets.labels import pad_or_cut, short_title
from nightmarket.tui.widgets.panels import KeyLabel, Panel, button, clickable, lines, priority_bindings

if TYPE_CHECKING:
    from nightmarket.net.discovery import FoundMatch

ROWS = 6


class JoinDialog(Question):
    """Stays open until the host answers, so that a mistyped address can be mended."""

    BINDINGS: ClassVar[list[BindingType]] = priority_bindings({"up": "move(-1)", "down": "move(1)", "tab": "rejoin"})

    def __init__(
        self,
        bind: str | None,
        join: Callable[[Address | FoundMatch | LastHost], Awaitable[None]],
        last: LastHost | None = None,
        rejoins: bool = False,
    ) -> None:
        """If it `rejoins`, it tries the `last` host at once."""
        question = N_("Or type an address: HOST, HOST:PORT or ssh://play@HOST:PORT")
        super().__init__(N_("Join a match"), question, N_("Join"), example=f"192.168.1.20:{DEFAULT_PORT}")
        self._bind = bind
        self._reach = join
        self._last = last
        self._rejoins = rejoins
        self._matches: list[FoundMatch] = []
        self._index = 0
        self._trouble: str | None = None
        self._list = Panel(id="matches")

    def body(self) -> ComposeResult:
        yield self._list
        if (last := self._last) is not None:
            yield Panel(lambda: button(KeyLabel("Tab", rejoin_label(last), "rejoin")))
        yield from super().body()

    def on_mount(self) -> None:
        self._show()
        self.call_after_refresh(self._look)
        if self._rejoins:
            self.action_rejoin()

    def action_rejoin(self) -> None:
        if self._last is not None:
            self._join(self._last, self._last.label)

    def apply_preferences(self, preferences: Preferences) -> None:
        super().apply_preferences(preferences)
        self._show()

    @work(group="look")
    async def _look(self) -> None:
        from nightmarket.net.discovery import find_matches

        try:
            async with aclosing(find_matches(self._bind)) as lists:
                async for found in lists:
                    self._take(found)
        except (OSError, RuntimeError) as error:
            self._trouble = cause_of(error)
            self._take([])

    def _take(self, found: list[FoundMatch]) -> None:
        """Newcomers go last, and the pointer stays on its match, so that Enter joins what the player saw."""
        order = [match.notice.id for match in self._matches]
        pointed = order[self._index] if order else None
        order += [match.notice.id for match in found]
        self._matches = sorted(found, key=lambda match: order.index(match.notice.id))
        self._index = next((at for at, match in enumerate(self._matches) if match.notice.id == pointed), 0)
        self._show()

    def on_input_changed(self) -> None:
        self._show()

    def _show(self) -> None:
        self._list.border_title = Content(_("On this network"))
        count = len(self._matches)
        if count:
            is_typing = any(box.value.strip() for box in self.query(Input))
            self._list.update(self._rows(lit=not is_typing))
        elif self._trouble is not None:
            text = _("This machine cannot look for matches ({reason}). Ask the host for the address, and type it.")
            self._list.update(Prose.of(text.format(reason=translated(self._trouble))))
        else:
            advice = _(
                "If your friend has chosen Host a match and it does not show, check that you are on the same network "
                "(not a guest Wi-Fi or a VPN), and that firewalls let in UDP 5353 and the host's TCP ports, "
                "usually {ssh_port} and {port}."
            ).format(ssh_port=DEFAULT_SSH_PORT, port=DEFAULT_PORT)
            self._list.update(Prose.of(lines([_("Looking for matches…"), "", Content.styled(advice, "$ink-quiet")])))
        place = _("↑↓ {number} of {count}").format(number=self._index + 1, count=count)
        self._list.border_subtitle = Content(place if count > 1 else "")

    def _rows(self, lit: bool) -> Content:
        first = max(0, min(self._index - ROWS // 2, len(self._matches) - ROWS))
        rows = []
        for at, match in enumerate(self._matches[first : first + ROWS], first):
            pointed = lit and at == self._index
            row = Content.assemble("▸ " if pointed else "  ", _row(match))
            rows.append(clickable(row.stylize("bold $background on $accent") if pointed else row, f"pick({at})"))
        return lines(rows)

    def action_move(self, step: int) -> None:
        if self._matches:
            self._index = (self._index + step) % len(self._matches)
            self.query_one(Input).clear()
            self._show()

    def action_pick(self, index: int) -> None:
        if index < len(self._matches):
            self.action_move(index - self._index)
            self.submit("")

    def submit(self, text: str) -> None:
        if text:
            try:
                address = Address.parse(text)
            except BadInput as error:
                self.complain(translated(str(error)))
            else:
                self._join(address, str(address))
        elif self._matches:
            self._join(self._matches[self._index], self._matches[self._index].notice.title)
        else:
            self.report(_("No match has shown up yet. Wait for one, or type its address."))

    def complain(self, text: str) -> None:
        if text.startswith("ssh://"):  # an address takes no capital
            self.report(text, "$ink-bad")
        else:
            super().complain(text)

    @work(group="join", exclusive=True)  # the dialog owns the attempt, so closing it gives up
    async def _join(self, target: Address | FoundMatch | LastHost, name: str) -> None:
        self.report(_("Connecting to {address}…").format(address=name))
        try:
            await self._reach(target)
        except BadInput as error:
            self.complain(translated(str(error)))


def _row(match: FoundMatch) -> Content:
    notice = match.notice
    game = short_title(notice.game) if notice.game else _("No table yet")
    free = ngettext("{count} free seat", "{count} free seats", notice.free_seats).format(count=notice.free_seats)
    seats = free if notice.free_seats else _("playing") if notice.game else ""
    people = ngettext("{count} person", "{count} people", notice.people).format(count=notice.people)
    return Content(" ").join(
        [pad_or_cut(notice.title, 18), pad_or_cut(game, 21), pad_or_cut(seats, 13), pad_or_cut(people, 9)]
    )
