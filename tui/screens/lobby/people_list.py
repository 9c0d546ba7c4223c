"""The lobby's live list of people."""

from __future__ import annotations

from textual.content import Content
from textual.widget import Widget

from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.client.lobby_data import LobbyInfo, Person
from nightmarket.tui.i18n.language import _, pgettext, spoken
from nightmarket.tui.widgets.chat import name_ink
from nightmarket.tui.widgets.labels import pad_or_cut
from nightmarket.tui.widgets.panels import lines


class PeopleList(Widget):
    def __init__(self, client: HostClient) -> None:
        super().__init__(classes="box")
        self._client = client
        self._shown: object = None

    def show(self, lobby: LobbyInfo) -> None:
        in_view = lobby.people[: self.size.height]
        if (state := (in_view, lobby.people_count, self._client.muted, self._client.name, spoken())) != self._shown:
            self._shown = state
            self.border_title = Content(_("People: {count}").format(count=max(1, lobby.people_count)))
            self.border_subtitle = Content.assemble(("m ", "bold $accent"), _("Mute"))
            self.refresh()

    async def on_click(self) -> None:
        self.screen.call_later(self.screen.run_action, "mute")

    def render(self) -> Content:
        lobby, room = self._client.lobby or LobbyInfo(), self.size.height
        listed = lobby.people if lobby.people_count <= room else lobby.people[: max(0, room - 1)]
        rows = [self._row(person) for person in listed]
        if more := lobby.people_count - len(listed):
            rows.append(Content.styled(_("and {count} more").format(count=more), "$ink-quiet"))
        return lines(rows)

    def _row(self, person: Person) -> Content:
        notes = (
            (person.name == self._client.name, _("you")),
            (person.name in self._client.muted, _("muted")),
            (person.kind != "human", pgettext("somebody's own program", "bot")),
            (person.seated, _("seated")),
        )
        note = Content.styled(next((f" {note}" for applies, note in notes if applies), ""), "$ink-quiet")
        name = Content.styled(person.name, f"bold $ink-{name_ink(person.name)}")
        return pad_or_cut(name, max(1, self.size.width - note.cell_length)) + note
