"""All the cards of a Pawnshop pack, and its clue board, for `pack show`. Prices are the rows', so none is drawn."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import cast

from textual.geometry import Region

from nightmarket.games.catalogue import Setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.match import Match
from nightmarket.games.pawnshop.pack import Card, Customer, Quest
from nightmarket.games.pawnshop.view import CustomerView, PawnshopView
from nightmarket.net.protocol.game_frames import SeatFeed
from nightmarket.tui.games.board import Scene
from nightmarket.tui.games.card_sheet import CardSheet, SheetCard, copies
from nightmarket.tui.games.pawnshop.board import PawnshopBoard
from nightmarket.tui.games.pawnshop.drawing.card_faces import draw_colour_band, draw_face
from nightmarket.tui.games.pawnshop.drawing.clues import board_size, draw_board, explain_quest
from nightmarket.tui.games.pawnshop.drawing.context import DrawingContext
from nightmarket.tui.games.printed_text import printed_text
from nightmarket.tui.i18n.language import _
from nightmarket.tui.widgets.canvas import Canvas

GOODS_SIZE, CUSTOMER_SIZE = (19, 7), (19, 5)


class PawnshopSheet(CardSheet):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        match = Match(setup, SeededChance(0))
        board = PawnshopBoard(SeatFeed(match, "", 0).start([""] * setup.players, 0))
        self._words, self._pack = board.words, board.words.pack
        view = cast(PawnshopView, match.state.view(0))
        # With the whole deck in the row, an item says how many of the pack's customers want it.
        view["customers"] = [self._as_seen(self._pack.customers[index]) for index in self._pack.customer_deck]
        self._context = DrawingContext(Canvas(0, 0), board, board.words, view, Scene(), None, False)

    def sections(self) -> dict[str, list[SheetCard]]:
        pack, goods = self._pack, [*map(self._good, self._pack.cards)]
        customers = Counter(pack.customers[index] for index in pack.customer_deck)
        return {
            _("Items"): goods[: pack.first_spirit],
            _("Spirits"): goods[pack.first_spirit : pack.first_function],
            _("Function cards"): goods[pack.first_function :],
            _("Customers"): [self._customer(customer, count) for customer, count in customers.items()],
            _("Clues"): [self._clue_board(), *map(self._colour, pack.colours)],
            _("Quests"): [*map(self._quest, pack.quests)],
        }

    def _as_seen(self, customer: Customer) -> CustomerView:
        wants = [self._pack.card_names[item] for item in (customer.first, customer.second)]
        return {"id": customer.id, "colour": self._pack.colours[customer.colour], "wants": wants}

    def _good(self, card: Card) -> SheetCard:
        def draw(canvas: Canvas, at: Region) -> None:
            ink, edges = ("plain", "skill-ink on skill") if card.effect else ("paper-ink", "paper-edge on paper")
            draw_face(replace(self._context, canvas=canvas), canvas.box(at, edges), card.id, ink)

        rule, printed = self._words.explain(card.id, self._context.view), self._words.with_printed_text("", card.id)
        return SheetCard(GOODS_SIZE, draw, f"{card.id} · {copies(card.count)}", rule, printed)

    def _customer(self, customer: Customer, count: int) -> SheetCard:
        seen, words = self._as_seen(customer), self._words

        def draw(canvas: Canvas, at: Region) -> None:
            inside = canvas.box(at, f"{words.inks[seen['colour']]} on felt")
            draw_colour_band(replace(self._context, canvas=canvas), inside, seen["colour"])
            for row, item in enumerate(seen["wants"], 1):
                canvas.centre(inside, row, words.name(item, inside.width))
            if count > 1:
                canvas.centre(at, at.height - 1, f" {copies(count)} ", "bold plain")

        printed = printed_text(self._pack, customer.id, "customer_texts")
        return SheetCard(CUSTOMER_SIZE, draw, customer.id if printed else "", printed=printed)

    def _clue_board(self) -> SheetCard:
        columns, rows = board_size(self._words)
        size = (max(26, 6 * columns + 3), 2 * rows + 1)
        return SheetCard(size, lambda canvas, at: draw_board(replace(self._context, canvas=canvas), at))

    def _colour(self, colour: str) -> SheetCard:
        circles = " ".join(self._pack.content["board"][colour])
        heading = f"{colour} · {self._words.colour(colour)} · {circles}"
        return SheetCard(heading=heading, printed=printed_text(self._pack, colour, "colours"))

    def _quest(self, quest: Quest) -> SheetCard:
        facts = next(facts for facts in self._context.view["quests"] if facts["number"] == quest.number)
        printed = printed_text(self._pack, quest.number, "quests")
        return SheetCard(heading=f"#{quest.number}", rule=explain_quest(self._context, facts), printed=printed)
