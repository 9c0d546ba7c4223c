"""Your match: how friends reach it, the key that their `ssh` will show, and its ports."""

from __future__ import annotations

from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Input

from nightmarket.games.errors import BadInput
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.i18n.language import N_, _
from nightmarket.tui.i18n.messages import translated
from nightmarket.tui.i18n.prose import Prose
from nightmarket.tui.preferences.player_file import Ports
from nightmarket.tui.screens.menu.hosted_match import HostedMatch
from nightmarket.tui.widgets.dialogs import Dialog, accept_or_back
from nightmarket.tui.widgets.panels import Panel, clickable, lines, priority_bindings

HIGHEST_PORT = 65535


def ways_in_footer(match: HostedMatch) -> Content:
    """Two lines, for under a form."""
    opened = match.addresses
    if opened is None:
        return Content()
    ways = [Content.styled(way, "bold $accent") for way in (opened.join_line(), opened.ssh_line()) if way]
    key = clickable(Content.assemble(("F3 ", "bold $accent"), _("Ports")), "app.match_details")
    fingerprint = (
        [Content.assemble((_("SSH key"), "$ink-quiet"), " ", opened.fingerprint)] if opened.fingerprint else []
    )
    return lines([Content("  ·  ").join(ways), Content("   ").join([*fingerprint, key])])


class MatchDetails(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = priority_bindings({"up,down": "app.focus_next"})

    def __init__(self, match: HostedMatch) -> None:
        super().__init__(N_("Your match"))
        self._match = match
        self._ways = Panel(self._ways_in)
        self._boxes = [Input(str(port or ""), max_length=8) for port in (match.ports.ssh, match.ports.tcp)]
        self._status = Panel(id="status")

    def body(self) -> ComposeResult:
        yield self._ways
        ssh, tcp = self._boxes
        yield Horizontal(Panel(lambda: _("SSH port")), ssh, Panel(lambda: _("App port")), tcp, id="ports")
        yield self._status
        yield accept_or_back(N_("Use these ports"), "save")

    def on_mount(self) -> None:
        self.set_focus(self._boxes[0])
        self._show(
            _(
                "An empty port is chosen for you. After a change, games go on, "
                "but those who typed an address must type the new one."
            )
        )

    def _ways_in(self) -> Content:
        opened = self._match.addresses
        if opened is None:
            return Content()
        ways = [Content.styled(f"  {way}", "bold $accent") for way in (opened.ssh_line(), opened.join_line()) if way]
        rows: list[Content | str] = [_("Friends choose Join a match, or type:"), *ways]
        if opened.fingerprint:
            rows += ["", _("On a first visit, ssh asks them whether this is your key:")]
            rows += [Content.styled(f"  {opened.fingerprint}", "bold")]
        return lines(rows)

    def _show(self, status: str, style: str = "$ink-quiet") -> None:
        self._status.update(Prose.of(Content.styled(plain(status), style)))
        self._ways.redraw()
        if (opened := self._match.addresses) is not None:
            for box, port in zip(self._boxes, (opened.ssh_port, opened.port), strict=True):
                box.placeholder = str(port or "")

    def on_input_submitted(self) -> None:
        self.action_save()

    def action_save(self) -> None:
        typed = [box.value.strip() for box in self._boxes]
        if any(text and not (text.isdecimal() and 1 <= int(text) <= HIGHEST_PORT) for text in typed):
            self._show(_("A port is a number from 1 to 65535."), "$ink-bad")
        elif (ports := Ports(*(int(text) if text else None for text in typed))) == self._match.ports and self._is_on(
            ports
        ):
            self.action_close()
        else:
            self._change(ports)

    def _is_on(self, ports: Ports) -> bool:
        opened = self._match.addresses
        return opened is not None and ports.ssh in (None, opened.ssh_port) and ports.tcp in (None, opened.port)

    @work(group="ports")
    async def _change(self, ports: Ports) -> None:
        self._show(_("Opening your match…"))
        try:
            await self._match.change_ports(ports)
        except BadInput as error:
            self._show(translated(str(error)), "$ink-bad")
        else:
            self._show(_("Your match is on these ports now. Enter closes this window."), "$ink-good")
