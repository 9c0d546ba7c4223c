"""The replay of any game: a chart of one number from the view, and every seat's secrets when all cards are up."""

from __future__ import annotations

from math import isfinite

from textual.geometry import Region

from nightmarket.games.base import State, View
from nightmarket.games.chance import SeededChance
from nightmarket.games.event_log import SPECTATOR, Event
from nightmarket.tui.games.board import Board, Scene
from nightmarket.tui.games.general.drawing import TableDrawing
from nightmarket.tui.games.general.sections import ViewSections, public_sections, split_view
from nightmarket.tui.games.general.wording import Wording
from nightmarket.tui.games.replay_adapter import ReplayAdapter, TimelineMark, Viewpoint
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import listed
from nightmarket.tui.widgets.canvas import Canvas


class GeneralReplay(ReplayAdapter):
    """It works over any board. The chart shows the seats' `score` or `points`, or else their first number."""

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self._wording = Wording(board)
        opening = board.setup.start(SeededChance(0))
        public = self._sections(opening, SPECTATOR)
        numbers = [key for key in public.columns if all(_is_number(seat.get(key)) for seat in public.seats)]
        self._charted = min(numbers, key=lambda key: key not in ("score", "points"), default=None)
        self._secret_keys = set(self._sections(opening, 0).secrets)

    def _sections(self, state: State, seat: int) -> ViewSections:
        return split_view(state.view(seat), state.view(SPECTATOR), state.players)

    def values(self, state: State) -> tuple[int, ...]:
        seats = public_sections(state.view(SPECTATOR), state.players, set()).seats
        numbers = [seat.get(self._charted or "") for seat in seats]
        return tuple(round(number) if number and _is_number(number) else 0 for number in numbers)

    def chart_title(self) -> str:
        return _("This game has no number to chart") if self._charted is None else self._wording.label(self._charted)

    def marks(self, events: list[Event]) -> list[TimelineMark]:
        return []

    def find_mark_label(self) -> str:
        """Only a review marks anything."""
        return _("Find mistake")

    def legend(self) -> dict[str, str]:
        return {}

    def describe(self, mark: TimelineMark) -> str:
        return listed(map(self._wording.event, mark.events))

    def name_moves(self, view: View, moves: list[str]) -> str:
        return listed(map(self._wording.move, moves))

    def draw(self, canvas: Canvas, area: Region, scene: Scene, state: State, viewpoint: Viewpoint) -> None:
        if not viewpoint.all_up:
            self.board.draw(canvas, area, scene)
            return
        seen = [self._sections(state, seat) for seat in range(state.players)]
        public = state.view(SPECTATOR)
        placeholders = {key for key in self._secret_keys.union(*(each.secrets for each in seen)) if not public.get(key)}
        sections = public_sections(public, state.players, placeholders)
        sections = sections._replace(seats=[each.seats[seat] for seat, each in enumerate(seen)])
        secrets = [
            (self.board.who(seat), self._wording.pairs(each.secrets)) for seat, each in enumerate(seen) if each.secrets
        ]
        TableDrawing(canvas, self.board, sections, scene).draw(area, (_("All cards up"), secrets))


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and isfinite(value)
