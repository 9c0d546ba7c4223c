"""The Time Pawnshop at the table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from textual.geometry import Region

from nightmarket.games.base import View
from nightmarket.games.event_log import Event
from nightmarket.games.pawnshop.pack import PawnshopPack
from nightmarket.games.pawnshop.turns import LAST_MARKER
from nightmarket.games.pawnshop.view import PawnshopView
from nightmarket.net.protocol.frames import Frame
from nightmarket.tui.games.board import Board, EventLine, Prompt, Scene
from nightmarket.tui.games.pawnshop.card_text import CardText
from nightmarket.tui.games.pawnshop.choices import PawnshopChoices, card_keys
from nightmarket.tui.games.pawnshop.draft import TurnDraft
from nightmarket.tui.games.pawnshop.drawing.clues import board_size, draw_board, draw_quests
from nightmarket.tui.games.pawnshop.drawing.context import DrawingContext
from nightmarket.tui.games.pawnshop.drawing.how_to_play import draw_lesson
from nightmarket.tui.games.pawnshop.drawing.layout import lay_out
from nightmarket.tui.games.pawnshop.drawing.market import draw_market
from nightmarket.tui.games.pawnshop.drawing.seats import draw_hand, draw_seats, is_hand_crowded
from nightmarket.tui.games.pawnshop.event_text import describe_event
from nightmarket.tui.games.pawnshop.hint_text import advice
from nightmarket.tui.games.pawnshop.key_refusals import is_move_key, why_not
from nightmarket.tui.games.pawnshop.rules_page import rules_page
from nightmarket.tui.games.table_parts import draw_history
from nightmarket.tui.i18n.language import _, ngettext
from nightmarket.tui.i18n.prose import listed, money
from nightmarket.tui.widgets.canvas import Canvas


class PawnshopBoard(Board):
    def __init__(self, start: Frame) -> None:
        super().__init__(start)
        self.words = CardText(cast(PawnshopPack, self.setup.pack))
        self.view: PawnshopView | None = None
        self.choices: PawnshopChoices | None = None
        self._keyed: dict[str, str] = {}  # the cards that have had a key in this turn

    def set_view(self, view: View, events: Sequence[Event]) -> None:
        self.view = cast(PawnshopView, view)

    def describe_event(self, event: Event) -> EventLine:
        return describe_event(self, self.words, event)

    def open(self, legal: list[str]) -> None:
        assert self.view is not None
        keyed = self._keyed if self.view["steps"] else {}
        self.choices = PawnshopChoices(self.words, TurnDraft(self.setup, self.view), self.who, keyed)

    def close(self, answered: bool) -> None:
        self.teaches &= not answered
        self._keyed = self.choices.keyed if self.choices else {}
        self.choices = None

    def is_forced(self) -> bool:
        """Never: even a turn with one move is the player's chance to look at the table."""
        return False

    def prompt(self) -> Prompt:
        assert self.choices is not None
        return self.choices.prompt(self.suggests)

    def why_not(self, key: str, is_asked: bool) -> str:
        choices = self.choices if is_asked else None
        view = choices.draft.view if choices else self.view
        keyed = choices.keyed if choices else {}
        if view is None or not (is_move_key(key) or key in card_keys(self.words, view, keyed).values()):
            return ""
        return why_not(key, choices) if choices else self.why_not_asked()

    def is_time_to_draft(self) -> bool:
        return self.view is not None and self.seat in self.view["asked"]

    def drafted(self) -> Sequence[str]:
        return self.choices.draft.moves if self.choices else ()

    def take_plan(self, moves: Sequence[str]) -> None:
        if self.choices is not None:
            self.choices.plans.add(moves)

    def planned_moves(self) -> list[str]:
        return self.choices.plans.rest() if self.choices else []

    def show_plan(self) -> None:
        if self.choices is not None:
            self.choices.leave_questions()

    def planned_key(self) -> str:
        if self.choices is None or not self.planned_moves():
            return ""
        return "y" if self.choices.is_confirming else self.prompt().suggested

    def lacks_suggestion(self) -> bool:
        return not self.planned_moves()

    def advice(self, view: View, moves: list[str]) -> str:
        return advice(self, cast(PawnshopView, view), moves)

    def goals(self) -> list[str]:
        view = self.choices.draft.view if self.choices else self.view
        if view is None:
            return [""]
        if view["phase"] == "over":
            return [_("The shop has closed")]
        if view["last_round"]:
            causes = []
            if any(seat["score_parts"]["markers"] >= LAST_MARKER for seat in view["seats"]):
                causes = [_("LAST ROUND! Someone has {most} clues").format(most=LAST_MARKER)]
            elif view["quests"] and all(quest["claimed"] for quest in view["quests"]):
                causes = [_("LAST ROUND! Every quest is claimed")]
            return [*causes, _("LAST ROUND! Most points wins"), _("LAST ROUND!")]
        left = LAST_MARKER - max(seat["score_parts"]["markers"] for seat in view["seats"])
        wordings = [
            _("Most points wins · ends at {most} clues ({left} to go)"),
            ngettext("Top score wins · {left} clue left", "Top score wins · {left} clues left", left),
        ]
        if sum(not quest["claimed"] for quest in view["quests"]) == 1:
            wordings = [
                _("Ends at {most} clues ({left} to go) or 1 more quest"),
                ngettext("Ends in {left} clue or 1 quest", "Ends in {left} clues or 1 quest", left),
            ]
        return [*(text.format(most=LAST_MARKER, left=left) for text in wordings), _("Top score wins")]

    def variant_name(self, variant: str) -> str:
        return {"advanced": _("Advanced rules")}[variant]

    def waiting_for(self) -> str:
        if self.view is None:
            return _("Dealing…")
        others = [seat for seat in self.view["asked"] if seat != self.seat]
        if not others:
            return ""
        is_done = self.view["last_round"] and self.seat is not None and self.seat < others[0]
        text = _("Waiting for {name}… You have had your last turn.") if is_done else _("Waiting for {name}…")
        return text.format(name=self.who(others[0]))

    def draw(self, canvas: Canvas, area: Region, scene: Scene) -> None:
        if self.view is None:
            return
        draft = self.choices.draft if self.choices else None
        layout = lay_out(area, len(self.names), *board_size(self.words))
        choices = self.choices if scene.prompt else None
        context = DrawingContext(
            canvas, self, self.words, draft.view if draft else self.view, scene, choices, layout.is_brief
        )
        is_new = self.teaches and not (draft and draft.moves) and not scene.is_inspecting
        if layout.hand.height == 1 and is_hand_crowded(context, layout.hand):  # it takes the quests' heading
            layout = replace(layout, hand=layout.hand.grow((0, 0, 1, 0)), quests=layout.quests.shrink((1, 0, 0, 0)))
        draw_seats(context, layout.seats)
        draw_market(context, layout)
        draw_board(context, layout.board)
        draw_hand(context, layout.hand)
        scene.parts.update(board=layout.board, hand=layout.hand, quests=layout.quests)
        if layout.history is not None:
            scene.parts["history"] = layout.history
        can_claim = draft is not None and any(move.startswith("claim") for move in draft.legal)
        if is_new and layout.history is None and not can_claim:
            draw_lesson(canvas, layout.quests)
        else:
            draw_quests(context, layout.quests)
        if layout.history is not None and is_new:
            draw_lesson(canvas, layout.history)
        elif layout.history is not None:
            event_lines = [describe_event(self, self.words, event) for event in draft.events] if draft else []
            drafted = [
                replace(event_line, text=_("Draft: {step}").format(step=event_line.text))
                for event_line in event_lines
                if event_line.text
            ]
            draw_history(canvas, layout.history, [*scene.history, *drafted])

    def rules(self) -> list[tuple[str, str]]:
        return rules_page(self.words, self.setup.variants)

    def result_columns(self, figures: list[dict[str, int]] | None) -> dict[str, list[str]]:
        assert self.view is not None
        seats = self.view["seats"]
        return {
            _("Score"): [str(seat["score"]) for seat in seats],
            _("= Clues"): [str(seat["score_parts"]["markers"]) for seat in seats],
            _("+ Quests"): [str(seat["score_parts"]["quests"]) for seat in seats],
            _("+ Bonuses"): [str(seat["score_parts"]["bonuses"]) for seat in seats],
            _("Coins"): [money(seat["coins"]) for seat in seats],
        }

    def result_notes(self, figures: list[dict[str, int]]) -> list[str]:
        assert self.view is not None
        seats = self.view["seats"]
        claims = [
            ngettext("{name} claimed quest {quests}.", "{name} claimed quests {quests}.", len(facts["quests"])).format(
                name=self.who(seat), quests=listed(f"#{number}" for number in facts["quests"])
            )
            for seat, facts in enumerate(seats)
            if facts["quests"]
        ]
        scores, standings = {seat["score"] for seat in seats}, {(seat["score"], seat["coins"]) for seat in seats}
        notes = []  # before the claims, since a small window drops the last notes
        if len(scores) < len(standings):
            notes.append(_("Coins break a tie on points."))
        if len(standings) < len(seats):
            notes.append(_("Equal points and coins share a place."))
        return notes + claims
