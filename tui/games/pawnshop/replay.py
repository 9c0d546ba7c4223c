"""Looking back at The Time Pawnshop: the secret function cards, the scores and the quests."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, replace
from typing import cast

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.ai.pawnshop.coach.position import PlannedTurn
from nightmarket.games.base import State, View
from nightmarket.games.event_log import Event
from nightmarket.games.pawnshop.state_data import PawnshopStateData
from nightmarket.games.pawnshop.view import PawnshopView
from nightmarket.tui.games.board import Scene
from nightmarket.tui.games.pawnshop.board import PawnshopBoard
from nightmarket.tui.games.pawnshop.card_text import SPIRIT, CardText
from nightmarket.tui.games.pawnshop.drawing.clues import board_size, draw_board
from nightmarket.tui.games.pawnshop.drawing.context import DrawingContext
from nightmarket.tui.games.pawnshop.drawing.layout import PawnshopLayout, lay_out
from nightmarket.tui.games.pawnshop.drawing.seats import draw_hand
from nightmarket.tui.games.pawnshop.hint_text import name_steps
from nightmarket.tui.games.pawnshop.review_text import PawnshopReviewText
from nightmarket.tui.games.replay_adapter import ReplayAdapter, TimelineMark, Viewpoint, clear
from nightmarket.tui.games.table_parts import draw_history
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import listed
from nightmarket.tui.theme.colours import seat_ink
from nightmarket.tui.widgets.canvas import Canvas, clip, first_that_fits

RIGHT, CLAIMED = "+", "★"
_NAME_WIDTH = 10


@dataclass(frozen=True)
class _SeatContext(DrawingContext):
    seat: int = 0

    @property
    def shown_seat(self) -> int:
        return self.seat


class PawnshopReplay(ReplayAdapter):
    @property
    def _words(self) -> CardText:
        return cast(PawnshopBoard, self.board).words

    def values(self, state: State) -> tuple[int, ...]:
        table = cast(PawnshopStateData, state)
        return tuple(map(table.score, table.shops))

    def chart_title(self) -> str:
        return _("Score")

    def marks(self, events: list[Event]) -> list[TimelineMark]:
        """Nobody can bluff in this game, so its quests are marked."""
        signs = {"right": RIGHT, "claim": CLAIMED}
        return [
            TimelineMark(each["n"], each["seat"], signs[each["kind"]], [each])
            for each in events
            if each["kind"] in signs
        ]

    def find_mark_label(self) -> str:
        return _("Find quest")

    def legend(self) -> dict[str, str]:
        return {RIGHT: _("right to a quest"), CLAIMED: _("quest claimed")}

    def describe(self, mark: TimelineMark) -> str:
        return self.describe_event(mark.events[0]).text

    def review_text(self) -> PawnshopReviewText:
        return PawnshopReviewText(self.board)

    def round_of(self, state: State) -> int:
        return cast(PawnshopStateData, state).round

    def name_moves(self, view: View, moves: list[str]) -> str:
        turn = PlannedTurn(self.board.setup, cast(PawnshopView, view), moves)
        return listed(name_steps(self.board, turn)) or _("end the turn")

    def draw(self, canvas: Canvas, area: Region, scene: Scene, state: State, viewpoint: Viewpoint) -> None:
        table, layout = cast(PawnshopStateData, state), lay_out(area, state.players, *board_size(self._words))
        # The market and the quests are marked for the board's seat, so a twin takes the seat on view.
        twin = copy(self.board)
        twin.seat = viewpoint.seat
        twin.who = self.board.who  # type: ignore[method-assign]
        twin.draw(canvas, area, scene)
        layout = replace(layout, hand=scene.parts["hand"], quests=scene.parts["quests"])
        shown = viewpoint.seat if viewpoint.seat is not None else next(iter(table.asked()), 0)
        view = cast(PawnshopView, self.view(state, viewpoint))
        view["functions"] = []
        if viewpoint.all_up or viewpoint.seat is not None:
            view["seats"][shown]["held"] += _functions(table, shown)
        context = _SeatContext(canvas, self.board, self._words, view, scene, None, layout.is_brief, seat=shown)
        clear(canvas, layout.hand)
        clear(canvas, layout.board)
        draw_hand(context, layout.hand)
        draw_board(context, layout.board)
        if viewpoint.all_up:
            self._draw_secrets(canvas, layout, table, scene)

    def _draw_secrets(self, canvas: Canvas, layout: PawnshopLayout, state: PawnshopStateData, scene: Scene) -> None:
        """Above the history; with none, in the hand's place; and over the quests only if nothing else will do."""
        secrets = {seat: held for seat in range(state.players) if (held := _functions(state, seat))}
        two_rows = Region(*layout.hand.offset, layout.hand.width, max(2, layout.hand.height))
        if secrets and layout.history is not None:
            rows = len(secrets) + 2
            area, rest = layout.history.split_horizontal(rows)
            self._list_secrets(canvas, area if rest.height > 2 else layout.history, secrets)
            if rest.height > 2:
                draw_history(canvas, rest, scene.history)
        elif secrets and not self._flow_secrets(canvas, two_rows, secrets):
            self._list_secrets(canvas, layout.quests, secrets)

    def _flow_secrets(self, canvas: Canvas, area: Region, secrets: dict[int, list[str]]) -> bool:
        """False, with nothing drawn, if they do not fit."""
        title = _("Secret cards")
        x, y, chips = area.x + cell_len(title) + 2, area.y, []
        for seat, held in secrets.items():
            text = clip(self.board.who(seat), _NAME_WIDTH) + "".join(
                f" {SPIRIT}{self._words.name(card)}" for card in held
            )
            if x + cell_len(text) > area.right:
                x, y = area.x, y + 1
            chips.append((Region(x, y, cell_len(text), 1), text, seat))
            x += cell_len(text) + 2
        if not all(area.contains_region(at) for at, _text, _seat in chips):
            return False
        used = Region(area.x, area.y, area.width, y - area.y + 1)
        clear(canvas, used)
        canvas.text(area.x, area.y, title, "bold skill-ink")
        for at, text, seat in chips:
            canvas.text(at.x, at.y, text, seat_ink(seat))
            canvas.spot(at, hint=" ".join(map(self._words.describe_in_full, secrets[seat])))
        return True

    def _list_secrets(self, canvas: Canvas, area: Region, secrets: dict[int, list[str]]) -> None:
        clear(canvas, area)
        inside = canvas.box(area, "skill-ink on night", title=_("Secret cards")).shrink((0, 0, 0, 1))
        names = {seat: f"{seat + 1} {clip(self.board.who(seat), _NAME_WIDTH)}" for seat in secrets}
        left = inside.x + max(map(cell_len, names.values())) + 1
        for y, (seat, held) in zip(inside.line_range, secrets.items(), strict=False):
            canvas.text(inside.x, y, names[seat], f"bold {seat_ink(seat)}")
            x, room = left, (inside.right - left) // len(held) - 1
            for card in held:
                text = first_that_fits(room, self._words.describe(card), f"{SPIRIT} {self._words.name(card)}")
                end = canvas.text(x, y, text, "skill-ink", room)
                canvas.spot(Region(x, y, end - x, 1), hint=self._words.describe_in_full(card))
                x = end + 1


def _functions(state: PawnshopStateData, seat: int) -> list[str]:
    return state.cards_held(state.shops[seat], state.pack.first_function, len(state.pack.cards))
