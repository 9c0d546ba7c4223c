"""Looking back at Darkminded Merchants: every hand, the money and the bluffs."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import cast

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.ai.merchants.coach.position import batch_of
from nightmarket.games.base import State, View
from nightmarket.games.event_log import Event
from nightmarket.games.merchants.pack import MerchantsPack
from nightmarket.games.merchants.rules.sale import pass_chance
from nightmarket.games.merchants.state_data import MerchantsStateData
from nightmarket.games.merchants.view import MerchantsView
from nightmarket.tui.games.board import EventLine, Scene
from nightmarket.tui.games.merchants import card_text
from nightmarket.tui.games.merchants.draft import is_tainted
from nightmarket.tui.games.merchants.drawing import cards
from nightmarket.tui.games.merchants.drawing.layout import MerchantsLayout, fan, lay_out
from nightmarket.tui.games.merchants.review_text import MerchantsReviewText
from nightmarket.tui.games.printed_text import with_printed_text
from nightmarket.tui.games.replay_adapter import ReplayAdapter, TimelineMark, Viewpoint, clear
from nightmarket.tui.i18n.language import _, named
from nightmarket.tui.i18n.prose import clauses, labelled, listed, money
from nightmarket.tui.theme.colours import seat_ink
from nightmarket.tui.widgets.canvas import Canvas, clip

CAUGHT, UNCAUGHT = "✗", "!"
_NAME_WIDTH = 10


class MerchantsReplay(ReplayAdapter):
    @property
    def _pack(self) -> MerchantsPack:
        return cast(MerchantsPack, self.board.setup.pack)

    def values(self, state: State) -> tuple[int, ...]:
        return tuple(cast(MerchantsStateData, state).cash)

    def chart_title(self) -> str:
        return _("Money")

    def value_text(self, value: int) -> str:
        return money(value)

    def goal(self, state: State) -> int:
        return cast(MerchantsStateData, state).winning_sum()

    def marks(self, events: list[Event]) -> list[TimelineMark]:
        """A bluff is a batch in which the seat laid a fake. A guarantor's batch joins the one before it."""
        marks: list[TimelineMark] = []
        laid: list[Event] = []
        first_open = 0  # the bluffs from here on are still face down in the line
        for event in events:
            if event["kind"] == "place":
                laid.append(event)
            elif event["kind"] == "batch":
                if any(each["card"].upper() != each["letter"] for each in laid):
                    marks.append(TimelineMark(event["n"], event["seat"], UNCAUGHT, [*laid, event]))
                laid = []
            elif event["kind"] == "product":
                first_open = len(marks)
            elif event["kind"] == "reveal":
                for index in range(first_open, len(marks)):
                    if marks[index].events[0]["slot"] >= event["slot"]:
                        marks[index] = replace(marks[index], sign=CAUGHT)
                first_open = len(marks)
        return marks

    def find_mark_label(self) -> str:
        return _("Find bluff")

    def legend(self) -> dict[str, str]:
        return {CAUGHT: _("bluff caught"), UNCAUGHT: _("bluff not caught")}

    def describe(self, mark: TimelineMark) -> str:
        *laid, batch = mark.events
        text = _("{name} claimed {letters} but laid {cards}: a bluff that was not caught.")
        if mark.sign == CAUGHT:
            text = _("{name} claimed {letters} but laid {cards}: a bluff that was caught.")
        elif batch["sells"]:
            text = _("{name} claimed {letters} but laid {cards}, and sold at once.")
        letters, signs = (
            " ".join(each["letter"] for each in laid),
            card_text.card_signs([each["card"] for each in laid]),
        )
        return text.format(name=self.board.who(mark.seat), letters=letters, cards=signs)

    def review_text(self) -> MerchantsReviewText:
        return MerchantsReviewText(self.board)

    def name_moves(self, view: View, moves: list[str]) -> str:
        verb, *rest = moves[0].split()
        if verb == "place":
            return self._name_batch(view, moves)
        if verb == "skill":
            card = named(card_text.skill_of(self._pack, rest[0]).name)
            if not rest[1:] or int(rest[1]) == view["seat"]:
                return _("play {card}").format(card=card)
            return _("play {card} on {name}").format(card=card, name=self.board.whom(int(rest[1])))
        if verb == "use" and rest:
            return _("use the bonus on {name}").format(name=self.board.whom(int(rest[0])))
        if verb == "name" and int(rest[0]) == view["seat"]:
            return _("name yourself")
        if verb == "name":
            return _("name {name}").format(name=self.board.whom(int(rest[0])))
        if verb == "arrange":
            chances = listed(f"{pass_chance(int(faults)):.0%}" for faults in rest[0].split(","))
            return _("choose the odds {chances}").format(chances=chances)
        return {
            "pass": _("let it pass") if view["phase"] == "challenge" else _("let the roll stand"),
            "challenge": _("challenge"),
            "guarantee": _("guarantee"),
            "stop": _("stop"),
            "use": _("use the bonus"),
            "skip": _("skip the bonus"),
        }[verb]

    def _name_batch(self, view: View, moves: list[str]) -> str:
        batch = batch_of(self.board.setup, cast(MerchantsView, view), moves)
        assert batch is not None
        text = _("bluff with {cards} as {letters}") if batch.fakes else _("lay {cards} and stop")
        if batch.sets:
            text = _("lay {cards} as {letters} and sell") if batch.fakes else _("lay {cards} and sell")
        return text.format(cards=card_text.card_signs(batch.cards), letters=" ".join(batch.letters))

    def view(self, state: State, viewpoint: Viewpoint) -> View:
        view, table = cast(MerchantsView, super().view(state, viewpoint)), cast(MerchantsStateData, state)
        if viewpoint.all_up:
            for slot, card in zip(view["line"], table.names_of(table.cards), strict=True):
                slot["card"] = card
        return view

    def describe_event(self, event: Event) -> EventLine:
        event_line = super().describe_event(event)
        if event["kind"] == "peek" and "cards" in event and event["seat"] != self.board.seat:
            text = _("{name} saw {cards}.")
            return replace(
                event_line,
                text=text.format(name=self.board.who(event["seat"]), cards=card_text.card_signs(event["cards"])),
            )
        return event_line

    def is_playing(self, state: State, seat: int) -> bool:
        return not (state.is_over() or cast(MerchantsStateData, state).is_out(seat))

    def draw(self, canvas: Canvas, area: Region, scene: Scene, state: State, viewpoint: Viewpoint) -> None:
        self.board.draw(canvas, area, scene)
        layout, table = lay_out(area), cast(MerchantsStateData, state)
        if viewpoint.all_up:
            self._draw_every_hand(canvas, layout, table)
        elif viewpoint.seat is None:
            _say(canvas, layout.hand, _("A spectator sees no hand. Press a seat's number, or a for all cards up."))
        elif table.is_out(viewpoint.seat):
            _say(canvas, layout.hand, _("This seat is out of the game."))
        elif viewpoint.seat != self.board.seat:
            self._draw_hand(canvas, layout.hand, table, viewpoint.seat)

    def _draw_hand(self, canvas: Canvas, area: Region, state: MerchantsStateData, seat: int) -> None:
        clear(canvas, area)
        row, hand = area.shrink((1, 1, 0, 1)), state.names_of(state.hands[seat])
        title = _("{name}'s hand").format(name=self.board.who(seat))
        x = canvas.text(row.x, area.y, title, f"bold {seat_ink(seat)}", row.width) + 2
        canvas.text(x, area.y, _("♥ pure  ♠ tainted"), "quiet", row.right - x)
        for at, card in zip(fan(row, len(hand), 11 if row.height >= 7 else 9), hand, strict=True):
            cards.draw_face(canvas, at, self._pack, card)
            canvas.spot(at, hint=card_text.describe_card(self._pack, card))

    def _draw_every_hand(self, canvas: Canvas, layout: MerchantsLayout, state: MerchantsStateData) -> None:
        """In the place of the player's own, and of the panel beside it if the skills need the room."""
        seats = range(state.players)
        names = [f"{seat + 1} {clip(self.board.who(seat), _NAME_WIDTH)}" for seat in seats]
        skills = [self._skill_names(state, seat) for seat in seats]
        name_width, hand_width = max(map(cell_len, names)) + 1, 3 * max(4, *map(len, state.hands))
        area = layout.hand.union(layout.skills)
        if name_width + hand_width + max(map(cell_len, skills)) + 3 > area.width:
            area = area.union(layout.panel)
        clear(canvas, area)
        inside = canvas.box(area, "outline on night", title=_("All cards up"), title_pen="bold plain")
        spacing = 2 if inside.height >= 2 * state.players - 1 else 1
        top = inside.y + (inside.height - spacing * (state.players - 1) - 1) // 2
        for seat in seats:
            y, x = top + spacing * seat, inside.x + 1 + name_width
            canvas.text(inside.x + 1, y, names[seat], f"bold {seat_ink(seat)}")
            canvas.text(x, y, _("OUT") if state.is_out(seat) else "", "bold bad")
            for index, card in enumerate(state.names_of(state.hands[seat])[: (inside.right - x) // 3]):
                paper = "tainted" if is_tainted(card) else "paper"
                canvas.text(x + 3 * index, y, card_text.card_signs([card]), f"bold {paper}-ink on {paper}")
                canvas.spot(Region(x + 3 * index, y, 2, 1), hint=card_text.describe_card(self._pack, card))
            x += hand_width
            end = canvas.text(x, y, skills[seat], "skill-ink", inside.right - x)
            held = (self._pack.skills[skill] for skill in dict.fromkeys(state.skills[seat]))
            hint = clauses(
                with_printed_text(
                    labelled(named(skill.name), card_text.skill_effect(skill)), self._pack, skill.id, "skills"
                )
                for skill in held
            )
            canvas.spot(Region(x, y, end - x, 1), hint=hint)

    def _skill_names(self, state: MerchantsStateData, seat: int) -> str:
        return " ".join(
            card_text.SKILL + named(self._pack.skills[skill].name) + f"×{count}" * (count > 1)
            for skill, count in Counter(state.skills[seat]).items()
        )


def _say(canvas: Canvas, area: Region, text: str) -> None:
    clear(canvas, area)
    canvas.paragraph(area.shrink((2, 3, 0, 3)), text, "quiet", centred=True)
