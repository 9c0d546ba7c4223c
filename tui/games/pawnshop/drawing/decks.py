"""Drawing each deck's top card, and the caption above its row. In a narrow window the caption names that card."""

from __future__ import annotations

from collections.abc import Sequence

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.games.pawnshop.row import SLOTS
from nightmarket.tui.games.pawnshop.card_text import pair
from nightmarket.tui.games.pawnshop.drawing.card_faces import draw_colour_band, draw_face
from nightmarket.tui.games.pawnshop.drawing.context import DrawingContext
from nightmarket.tui.games.pawnshop.price_notes import quests_giving, usual_cost, usual_payment
from nightmarket.tui.games.printed_text import with_printed_text
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import money
from nightmarket.tui.widgets.canvas import first_that_fits

_SHORT_NAME = 9


def draw_customer_deck(context: DrawingContext, at: Region | None, row: list[Region]) -> None:
    words, view, top = context.words, context.view, context.view["customers_top"]
    hint = name = ""
    if top:
        hint = _("Next from the deck: a {colour} customer who wants {wants}. Cards under it: {under}.").format(
            colour=words.colour(top["colour"]),
            wants=pair([words.name(item) for item in top["wants"]]),
            under=view["decks"]["customers"],
        )
        hint = with_printed_text(hint, words.pack, top["id"], "customer_texts")
        name = f"{words.shape(top['colour'])} " + " + ".join(words.name(item, _SHORT_NAME) for item in top["wants"])
    tip = view["payments"][0] - usual_payment(0)
    wordings = _("Quest {quests}: {amount} more for {name}"), _("{quests}: +{amount} for {name}")
    if view["payment_rise"]:
        wordings = _("With cards played: {amount} more for {name}"), _("✦ +{amount} for {name}")
    notes = _price_notes(context, wordings, "tip", tip)
    if view["customers"][0]:
        _warn(context, row[0], _("leaves after this turn") if at else _("leaving"))
    if at is None:
        _narrow_caption(context, row, _("Customers"), name, hint, notes)
        return
    _wide_caption(context, row, _("Customers pay more as they move right →"), notes[0])
    inside = _deck(context, at, _("Customers"), hint)
    if top:
        draw_colour_band(context, inside, top["colour"])
        for line, item in enumerate(top["wants"], 1):
            context.canvas.centre(inside, line, words.name(item, inside.width), "paper")


def draw_goods_deck(context: DrawingContext, at: Region | None, row: list[Region]) -> None:
    words, view, top = context.words, context.view, context.view["goods_top"]
    hint = ""
    if top:
        hint = _("Next from the deck: {top}. Cards under it: {under}.")
        hint = words.with_printed_text(hint.format(top=words.describe(top), under=view["decks"]["goods"]), top)
    saved = usual_cost(view, SLOTS - 1) - view["costs"][-1]
    wordings = _("Quest {quests}: {amount} off one buy for {name}"), _("{quests}: {amount} off for {name}")
    if view["cost_cut"]:
        wordings = _("With cards played: {amount} off for {name}"), _("✦ {amount} off for {name}")
    notes = _price_notes(context, wordings, "discount", saved)
    if view["goods"][0]:
        _warn(context, row[0], _("gone after this turn") if at else _("leaving"))
    if at is None:
        _narrow_caption(context, row, _("Goods"), words.name(top) if top else "", hint, notes)
        return
    _wide_caption(context, row, _("Goods get cheaper as they move right →"), notes[0])
    inside = _deck(context, at, _("Goods"), hint)
    if top:
        draw_face(context, inside, top, "paper")


def _price_notes(context: DrawingContext, wordings: Sequence[str], ability: str, amount: int) -> list[str]:
    """A row shows the prices of the seat to move, which need not be the player's."""
    if amount <= 0 or not context.view["asked"]:
        return [""]
    name, quests = context.board.whom(context.view["asked"][0]), quests_giving(context.words, context.view, ability)
    return [text.format(quests=quests, amount=money(amount), name=name) for text in wordings]


def _warn(context: DrawingContext, slot: Region, warning: str) -> None:
    context.canvas.centre(slot, -1, first_that_fits(slot.width, warning, _("leaving")), "bad")


def _wide_caption(context: DrawingContext, row: list[Region], rule: str, note: str) -> None:
    context.canvas.text(row[-1].x, row[-1].y - 1, note or rule, "gold" if note else "quiet", row[0].x - row[-1].x)


def _narrow_caption(
    context: DrawingContext, row: list[Region], title: str, top: str, hint: str, notes: list[str]
) -> None:
    canvas, y, end = context.canvas, row[0].y - 1, row[0].x + 2
    x = canvas.text(row[-1].x, y, title, "bold plain") + 2
    deck = _("next: {card}").format(card=top) if top else _("deck empty")
    note = first_that_fits(end - x - cell_len(deck) - 2, *notes)
    right = end - cell_len(note)
    x = canvas.text(x, y, deck, "quiet", right - x - 1)
    canvas.spot(Region(row[-1].x, y, x - row[-1].x, 1), hint=hint or _empty_hint())
    canvas.text(right, y, note, "gold")


def _deck(context: DrawingContext, at: Region, title: str, hint: str) -> Region:
    """`hint` is empty if the deck is."""
    inside = context.canvas.box(at, "back-ink on back", title=title, title_pen="bold paper on back")
    foot = _(" next → ") if hint else _(" empty ")
    context.canvas.text(inside.right - cell_len(foot), at.bottom - 1, foot, "gold")
    context.canvas.spot(at, hint=hint or _empty_hint())
    return inside


def _empty_hint() -> str:
    return _("The deck is empty. The discards will be shuffled to refill it.")
