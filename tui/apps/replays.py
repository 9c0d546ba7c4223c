"""The interface of `nightmarket replay`: the viewer, and a list to choose from if there are several records."""

from __future__ import annotations

from pathlib import Path

from textual.content import Content

from nightmarket.net.protocol.frames import Frame
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.apps.own import OwnApp
from nightmarket.tui.i18n.language import N_
from nightmarket.tui.i18n.prose import listed
from nightmarket.tui.widgets.dialogs import Picker
from nightmarket.tui.widgets.keys import lines
from nightmarket.tui.widgets.titles import fitted, short_title


class ReplayApp(OwnApp):
    def __init__(self, records: list[tuple[str, Frame]], data: Path, pace: float) -> None:
        super().__init__(data, pace)
        self._records = records
        self._latest = 0

    def on_mount(self) -> None:
        if len(self._records) > 1:
            self._ask_which()
        else:
            self._open("0")

    def _ask_which(self) -> None:
        def labels() -> dict[str, Content]:
            return {str(number): _row(*entry) for number, entry in enumerate(self._records)}

        self.push_screen(Picker(N_("Replay"), N_("Which game?"), N_("Open"), labels, self._latest), self._open)

    def _open(self, number: str | None) -> None:
        if number is None:
            self.exit()
        else:
            self._latest = int(number)
            self.open_replay(self._records[self._latest][1])

    def after_replay(self) -> None:
        if len(self.screen_stack) > 1:  # it was opened from a game played on from another
            super().after_replay()
        elif len(self._records) > 1:
            self._ask_which()
        else:
            self.exit()


def _row(label: str, record: Frame) -> Content:
    names = record.get("names")
    players = listed(plain(str(name)) for name in names) if isinstance(names, list) else ""
    return lines([Content.styled(plain(label), "bold"), fitted("  " + short_title(record["game"]), 24) + players])
