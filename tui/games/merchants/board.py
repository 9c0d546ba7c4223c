"""Darkminded Merchants at the table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from textual.geometry import Region

from nightmarket.games.base import PASS, View
from nightmarket.games.event_log import Event
from nightmarket.games.merchants.pack import MerchantsPack
from nightmarket.games.merchants.view import MerchantsView
from nightmarket.net.protocol.frames import Frame
from nightmarket.tui.games.board import Board, EventLine, Prompt, Scene
from nightmarket.tui.games.merchants.card_text import describe_skill, ending, skill_of
from nightmarket.tui.games.merchants.choices import MerchantsChoices, skill_keys
from nightmarket.tui.games.merchants.drawing import side_panel
from nightmarket.tui.games.merchants.drawing.layout import lay_out
from nightmarket.tui.games.merchants.drawing.painter import MerchantsPainter
from nightmarket.tui.games.merchants.event_text import describe_event
from nightmarket.tui.games.merchants.hint_text import advice
from nightmarket.tui.games.merchants.key_refusals import is_move_key, why_not
from nightmarket.tui.games.merchants.rules_page import lessons, rules_page
from nightmarket.tui.games.merchants.waiting import Waiting
from nightmarket.tui.games.table_parts import draw_history, draw_lesson
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import listed, money, sentences
from nightmarket.tui.widgets.canvas import Canvas

_MOST_SHARING = 2  # an award that more would share is not given
_VOID_SECONDS = 1.8  # more, to read what became of one's own answer


class MerchantsBoard(Board):
    def __init__(self, start: Frame) -> None:
        super().__init__(start)
        self.pack = cast(MerchantsPack, self.setup.pack)
        self.view: MerchantsView | None = None
        self.before: MerchantsView | None = None  # the view before the last one
        self.event: Event = {}
        self.choices: MerchantsChoices | None = None
        self.waiting = Waiting()
        self._ending = ""  # the `end` event's reason
        self._taught: set[str] = set()

    def set_view(self, view: View, events: Sequence[Event]) -> None:
        self.before, self.view = self.view, cast(MerchantsView, view)
        self.event = events[-1] if events else {}
        self.waiting.follow(self.view, events)
        for event in events:
            if event["kind"] == "end":
                self._ending = event["reason"]

    def describe_event(self, event: Event) -> EventLine:
        line = describe_event(self, self.pack, event)
        if note := self.waiting.void_note(event):
            return replace(line, text=sentences(line.text, note), seconds=line.seconds + _VOID_SECONDS)
        return line

    def open(self, legal: list[str]) -> None:
        assert self.view is not None
        self.choices = MerchantsChoices(self, self.pack, self.view, legal)
        if not self.is_forced():
            self.waiting.open(self.view)

    def note_answer(self, move: str) -> None:
        self.waiting.note_answer(move)

    def close(self, answered: bool) -> None:
        if answered and self.choices is not None:
            self._taught |= {self.choices.view["phase"], "welcome"}
        self.choices = None

    def is_forced(self) -> bool:
        return self.choices is not None and self.choices.legal in ([PASS], ["stop"])

    def prompt(self) -> Prompt:
        assert self.choices is not None
        return replace(self.choices.prompt(), lesson=self._lesson(self.choices.view["phase"]))

    def why_not(self, key: str, is_asked: bool) -> str:
        if self.view is None:
            return ""
        held = {key: name for name, key in skill_keys(self.view["skills"]).items()}
        if not (key in held or is_move_key(key)):
            return ""
        if self.seat in self.view["out"]:
            return _("You are out. Watch the rest, or press q to leave.")
        if is_asked and self.choices is not None:
            return why_not(key, self.choices)
        if key in held:
            return _("It is not your move. {skill}").format(skill=describe_skill(skill_of(self.pack, held[key])))
        return self.why_not_asked()

    def _lesson(self, topic: str) -> str:
        return lessons().get(topic, "") if self.teaches and topic not in self._taught else ""

    def show_plan(self) -> None:
        if self.choices is not None:
            self.choices.turn_to(self.planned_moves()[0])

    def planned_key(self) -> str:
        return (self.choices.key_towards(self.planned_moves()) if self.choices else "") or super().planned_key()

    def advice(self, view: View, moves: list[str]) -> str:
        return advice(self, cast(MerchantsView, view), moves)

    def is_time_to_draft(self) -> bool:
        return self.view is not None and self.view["phase"] == "supply" and self.seat in self.view["asked"]

    def has_draft(self) -> bool:
        return self.choices is not None and bool(self.choices.draft.positions)

    def goals(self) -> list[str]:
        wordings = _("Goal: sell your way to {sum}"), _("Goal: {sum}")
        return [text.format(sum=money(self.view["winning_sum"])) for text in wordings] if self.view else [""]

    def variant_name(self, variant: str) -> str:
        return {"guarantor": _("Guarantor rule"), "ko": _("K.O. rule")}[variant]

    def waiting_for(self) -> str:
        return _("Dealing…") if self.view is None else self.waiting.describe(self, self.view)

    def draw(self, canvas: Canvas, area: Region, scene: Scene) -> None:
        if self.view is None:
            return
        layout = lay_out(area)
        painter = MerchantsPainter(canvas, self, self.view, scene)
        painter.draw(layout)
        scene.parts["panel"] = layout.panel
        if layout.history is not None:
            scene.parts["history"] = layout.history
            draw_history(canvas, layout.history, scene.history)
        if not self._draw_spotlight(canvas, layout.panel, self.view, scene):
            if layout.history is None:
                draw_history(canvas, layout.panel, scene.history)
            else:
                side_panel.draw_market(canvas, layout.panel, self.view, self.pack.letters)
        side_panel.draw_legend(canvas, layout.panel, painter.bare_signs)

    def _draw_spotlight(self, canvas: Canvas, at: Region, view: MerchantsView, scene: Scene) -> bool:
        """Fill the panel with what matters most. False if nothing special is going on."""
        sale, kind = view["sale"], self.event.get("kind")
        lesson = scene.prompt.lesson if scene.prompt else self._lesson("welcome")
        if scene.prompt and self.choices and len(self.choices.arrangements) == 1:
            side_panel.draw_odds(canvas, at, self.choices.arrangements[0])
        elif scene.prompt and self.choices and self.choices.arrangements:
            side_panel.draw_arrangements(canvas, at, self.choices, scene.focus)
        elif sale and sale["die"]:
            side_panel.draw_inspection(canvas, at, sale, self.waiting.inspected, scene.step if kind == "roll" else None)
        elif kind == "reveal" and scene.step is None:
            side_panel.draw_reveal(canvas, at, self.event, view, self.waiting.challenger)
        elif lesson:
            draw_lesson(canvas, at, lesson)
        else:
            return False
        return True

    def rules(self) -> list[tuple[str, str]]:
        return rules_page(self.pack, self.view["winning_sum"], self.setup.variants) if self.view else []

    def result_columns(self, figures: list[dict[str, int]] | None) -> dict[str, list[str]]:
        assert self.view is not None
        columns = {_("Money"): [_("out") if seat["out"] else money(seat["cash"]) for seat in self.view["seats"]]}
        if figures is None:
            return columns

        def share(part: int, whole: int) -> str:
            return _("{part} of {whole}").format(part=part, whole=whole) if whole else "–"

        return columns | {
            _("Bluffed"): [share(seat["bluffs"], seat["batches"]) for seat in figures],
            _("Caught"): [str(seat["bluffs_caught"]) for seat in figures],
            _("Challenges won"): [share(seat["challenges_won"], seat["challenges"]) for seat in figures],
            _("Sets sold"): [share(seat["sets_passed"], seat["sets_passed"] + seat["sets_failed"]) for seat in figures],
        }

    def result_notes(self, figures: list[dict[str, int]]) -> list[str]:
        awards = {
            _("Smoothest liar: {name}. Uncaught bluffs: {count}."): [
                seat["bluffs"] - seat["bluffs_caught"] for seat in figures
            ],
            _("Sharpest eye: {name}. Bluffs caught: {count}."): [seat["challenges_won"] for seat in figures],
            _("Most trusting: {name}. Guarantees: {count}."): [seat["guarantees"] for seat in figures],
        }
        notes = []
        for text, counts in awards.items():
            best = [self.whom(seat) for seat, count in enumerate(counts) if count and count == max(counts)]
            if 0 < len(best) <= _MOST_SHARING:
                notes.append(text.format(name=listed(best), count=max(counts)))
        assert self.view is not None
        cash, winner = [seat["cash"] for seat in self.view["seats"]], self.view["winner"]
        if winner is not None and cash[winner] < max(cash):
            notes.insert(0, _("Money alone does not win: it takes a sale."))
        return [ending(self._ending, self.view["winning_sum"]), *notes] if self._ending else notes
