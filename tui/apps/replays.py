"""The interface of `nightmarket replay`: the viewer, and a list to choose from if there are several records."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from textual.content import Content

from nightmarket.net.protocol.frames import Frame
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.storage.notes import Note
from nightmarket.tui.apps.app import NightMarketApp
from nightmarket.tui.apps.flow import Flow
from nightmarket.tui.apps.settings_stores import SettingsFile
from nightmarket.tui.i18n.language import N_, _
from nightmarket.tui.i18n.prose import listed
from nightmarket.tui.widgets.dialogs import Picker
from nightmarket.tui.widgets.labels import pad_or_cut, short_title
from nightmarket.tui.widgets.panels import lines


def replay_app(records: list[tuple[str, Frame]], data: Path, pace: float, skipped: int = 0) -> NightMarketApp:
    return NightMarketApp(SettingsFile(data), partial(ReplayFlow, records=records, skipped=skipped), pace)


def move_app(record: Frame, notes: list[Note], move: int, seat: int, data: Path, pace: float) -> NightMarketApp:
    """The viewer on a tournament's game, at one move."""

    class MoveFlow(ReplayFlow):
        def start(self) -> None:
            self.app.open_replay(record, notes=notes, at=(move, seat))

    return NightMarketApp(SettingsFile(data), partial(MoveFlow, records=[], skipped=0), pace)


class ReplayFlow(Flow):
    def __init__(self, app: NightMarketApp, records: list[tuple[str, Frame]], skipped: int) -> None:
        super().__init__(app)
        self._skipped = skipped
        self._records = records
        self._latest = 0

    def start(self) -> None:
        if self._skipped:
            self.app.warn(_("Files left out: {count}. You will see why when you quit.").format(count=self._skipped))
        if len(self._records) > 1:
            self._ask_which()
        else:
            self._open("0")

    def _ask_which(self) -> None:
        def labels() -> dict[str, Content]:
            return {str(number): _row(*entry) for number, entry in enumerate(self._records)}

        self.app.push_screen(Picker(N_("Replay"), N_("Which game?"), N_("Open"), labels, self._latest), self._open)

    def _open(self, number: str | None) -> None:
        if number is None:
            self.app.exit()
        else:
            self._latest = int(number)
            self.app.open_replay(self._records[self._latest][1])

    def replay_closed(self) -> None:
        if len(self.app.screen_stack) > 1:  # it was opened from a game played on from another
            super().replay_closed()
        elif len(self._records) > 1:
            self._ask_which()
        else:
            self.app.exit()


def _row(label: str, record: Frame) -> Content:
    names = record.get("names")
    players = listed(plain(str(name)) for name in names) if isinstance(names, list) else ""
    return lines([Content.styled(plain(label), "bold"), pad_or_cut("  " + short_title(record["game"]), 24) + players])
