"""The lobby's live list of people: those who are here, and then those who were here lately."""

from __future__ import annotations

import time

from textual import events
from textual.content import Content
from textual.widget import Widget

from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.client.lobby_data import LobbyInfo, Person
from nightmarket.tui.i18n.language import _, pgettext, spoken
from nightmarket.tui.screens.lobby.company import INVITE_KEY
from nightmarket.tui.widgets.chat import name_ink
from nightmarket.tui.widgets.labels import pad_or_cut, short_age
from nightmarket.tui.widgets.panels import clickable, lines

MUTE_KEY_CELLS = 10  # from the box's right edge


class PeopleList(Widget):
    def __init__(self, client: HostClient) -> None:
        super().__init__(classes="box")
        self._client = client
        self._shown: object = None

    def show(self, lobby: LobbyInfo) -> None:
        in_view = (lobby.people[: self.size.height], [row.plain for row in self._past_visitors()])
        if (state := (in_view, lobby.people_count, self._client.muted, self._client.name, spoken())) != self._shown:
            self._shown = state
            self.border_title = Content(_("People: {count}").format(count=max(1, lobby.people_count)))
            invite = Content.assemble((f"{INVITE_KEY} ", "bold $accent"), _("Invite"), "  ")
            mute = Content.assemble(("m ", "bold $accent"), _("Mute"))
            self.border_subtitle = invite + mute if self._client.welcome.get("company") else mute
            self.refresh()

    async def on_click(self, event: events.Click) -> None:
        """A name, or the bottom edge's first key, invites. Anywhere else mutes."""
        is_on_invite_key = event.y == self.region.height - 1 and self.region.width - event.x > MUTE_KEY_CELLS
        action = event.style.meta.get("action") or ("invite" if is_on_invite_key else "mute")
        self.screen.call_later(self.screen.run_action, action)

    def render(self) -> Content:
        lobby, room = self._client.lobby or LobbyInfo(), self.size.height
        listed = lobby.people if lobby.people_count <= room else lobby.people[: max(0, room - 1)]
        rows = [self._row(person) for person in listed]
        if more := lobby.people_count - len(listed):
            rows.append(Content.styled(_("and {count} more").format(count=more), "$ink-quiet"))
        return lines([*rows, *self._past_visitors()][:room])

    def _past_visitors(self) -> list[Content]:
        client, rows = self._client, []
        left_out = {person.name for person in (client.lobby or LobbyInfo()).people} | client.muted
        for visitor in client.company.recent.people:
            if visitor.name not in left_out:
                when = _("just left") if time.time() - visitor.at < 60 else _("left {age} ago")
                note = Content(" " + when.format(age=short_age(visitor.at)))
                row = pad_or_cut(visitor.name, max(1, self.size.width - note.cell_length)) + note
                rows.append(row.stylize("$ink-quiet"))
        return rows

    def _row(self, person: Person) -> Content:
        notes = (
            (person.name == self._client.name, _("you")),
            (person.name in self._client.muted, _("muted")),
            (person.kind != "human", pgettext("somebody's own program", "bot")),
            (person.wants_company, _("wants a game")),
            (person.seated, _("seated")),
        )
        note = Content.styled(next((f" {note}" for applies, note in notes if applies), ""), "$ink-quiet")
        name = Content.styled(person.name, f"bold $ink-{name_ink(person.name)}")
        row = pad_or_cut(name, max(1, self.size.width - note.cell_length)) + note
        can_come = person.kind == "human" and person.name not in (self._client.name, *self._client.muted)
        return clickable(row, f"invite({person.name!r})" if can_come else "")
