"""Drawing the two rows, each with its deck on the left and the card about to leave on the right."""

from __future__ import annotations

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.games.pawnshop.row import SLOTS
from nightmarket.games.pawnshop.view import CustomerView
from nightmarket.tui.games.pawnshop.card_text import SPIRIT, CardText, effect, pair
from nightmarket.tui.games.pawnshop.choices import CUSTOMER_KEYS, GOODS_KEYS
from nightmarket.tui.games.pawnshop.drawing import item_pictures
from nightmarket.tui.games.pawnshop.drawing.context import DrawingContext
from nightmarket.tui.games.pawnshop.drawing.layout import PawnshopLayout
from nightmarket.tui.games.printed_text import printed_text, with_printed_text
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import money, sentences
from nightmarket.tui.widgets.canvas import DASHED, HEAVY, ROUND, first_that_fits, wrap

_LEAST_WIDTH = 14  # of a card: its edges, a price and a name of nine cells
_KEY_WIDTH = 3


def draw_market(context: DrawingContext, layout: PawnshopLayout) -> None:
    *customers, customer_deck = _places(layout.customers)
    *goods, goods_deck = _places(layout.goods)
    _customer_deck(context, customer_deck)
    _goods_deck(context, goods_deck)
    for slot in range(SLOTS):
        _customer(context, customers[slot], slot)
        _good(context, goods[slot], slot)
        context.scene.parts[f"customer {slot + 1}"] = customers[slot]
    context.scene.parts.update(
        customers=layout.customers, goods=layout.goods, rows=layout.customers.union(layout.goods)
    )
    if layout.has_captions:
        rising, falling = _("Customers pay more as they move right →"), _("Goods get cheaper as they move right →")
        _caption(context, customers, rising, _("leaves after this turn") if context.view["customers"][0] else "")
        _caption(context, goods, falling, _("gone after this turn") if context.view["goods"][0] else "")


def _caption(context: DrawingContext, row: list[Region], text: str, warning: str) -> None:
    context.canvas.text(row[-1].x, row[-1].y - 1, text, "quiet")
    context.canvas.centre(row[0], -1, first_that_fits(row[0].width, warning, _("leaving")), "bad")


def _places(row: Region) -> list[Region]:
    """Each slot from the first, which is the rightmost, and then the deck, which gives way in a narrow row."""
    step = max(_LEAST_WIDTH, row.width // (SLOTS + 1))
    gap, deck = int(step > _LEAST_WIDTH), min(step, row.width - step * SLOTS)
    left = row.x + (row.width - deck - step * SLOTS + gap) // 2
    slots = [Region(left + deck + step * place, row.y, step - gap, row.height) for place in range(SLOTS)]
    return [*slots[::-1], Region(left, row.y, deck - gap, row.height)]


def _deck(context: DrawingContext, at: Region, title: str, under: int, top: str, printed: str) -> Region:
    canvas = context.canvas
    if at.width >= _LEAST_WIDTH:
        inside = canvas.box(at, "back-ink on back", title=title, title_pen="bold paper on back")
    else:  # no room for edges
        canvas.fill(at, "paper on back")
        canvas.fill(Region(at.x, at.y, at.width, 1), "paper on lantern")
        canvas.text(at.x + 1, at.y, title, "bold paper", at.width - 1)
        inside = at.shrink((1, 0, 1, 1))
    foot = _(" next → ") if top else _(" empty ")
    foot = foot if at.width >= _LEAST_WIDTH else foot.strip()
    canvas.text(inside.right - cell_len(foot), at.bottom - 1, foot, "gold")
    hint = _("Next from the deck: {top}. Cards under it: {under}.").format(top=top, under=under)
    hint = sentences(hint, printed)
    canvas.spot(at, hint=hint if top else _("The deck is empty. The discards will be shuffled to refill it."))
    return inside


def _customer_deck(context: DrawingContext, at: Region) -> None:
    words, top = context.words, context.view["customers_top"]
    wants = [words.name(item) for item in top["wants"]] if top else []
    printed = printed_text(words.pack, top["id"], "customer_texts") if top else ""
    inside = _deck(context, at, _("Customers"), context.view["decks"]["customers"], pair(wants), printed)
    if top:
        canvas, colour = context.canvas, top["colour"]
        badge = f"night on {words.inks[colour]}"
        if inside.height > 2:
            canvas.fill(Region(inside.x, inside.y, inside.width, 1), badge)
            canvas.centre(inside, 0, _clue(words, colour, inside.width), "bold night")
        else:
            canvas.text(at.x + (at.width >= _LEAST_WIDTH), at.bottom - 1, f" {words.shape(colour)} ", badge)
        for row, item in enumerate(top["wants"], inside.height > 2):
            canvas.centre(inside, row, words.name(item, inside.width), "paper")


def _clue(words: CardText, colour: str, width: int) -> str:
    """A colour's name alone would read as a third thing that the customer wants."""
    text = _("{colour} clue")
    return first_that_fits(width, text.format(colour=words.colour(colour)), text.format(colour=words.shape(colour)))


def _goods_deck(context: DrawingContext, at: Region) -> None:
    top = context.view["goods_top"]
    name, printed = (context.words.describe(top), context.words.with_printed_text("", top)) if top else ("", "")
    inside = _deck(context, at, _("Goods"), context.view["decks"]["goods"], name, printed)
    if top:
        _face(context, inside, top, "paper")


def _face(context: DrawingContext, inside: Region, card: str, ink: str) -> None:
    """A card's name, with its picture or its effect if there is room."""
    canvas, facts, title = context.canvas, context.words.cards[card], _title(context, card, inside.width)
    if inside.height <= item_pictures.HEIGHT:
        canvas.centre(inside, 0, title, f"bold {ink}")
        if facts.effect and inside.height > 1:
            canvas.centre(inside, 1, effect(facts, brief=True), ink)
    elif facts.effect:
        canvas.centre(inside, 1, title, f"bold {ink}")
        canvas.paragraph(inside.shrink((2, 0, 0, 0)), effect(facts), ink, centred=True)
    elif picture := item_pictures.picture(card, canvas.is_ascii):
        for row, line in enumerate(picture):
            canvas.centre(inside, row, line, ink)
        canvas.centre(inside, item_pictures.HEIGHT, title, f"bold {ink}")
    else:
        lines = wrap(context.words.name(card), inside.width - 2)[: inside.height]
        for row, line in enumerate(lines, (inside.height - len(lines)) // 2):
            canvas.centre(inside, row, line, f"bold {ink}")


def _title(context: DrawingContext, card: str, width: int) -> str:
    return (f"{SPIRIT} " if context.words.cards[card].effect else "") + context.words.name(card, width)


def _gap(context: DrawingContext, at: Region, key: str, text: str) -> None:
    inside = context.canvas.box(at, "outline", DASHED)
    context.canvas.centre(inside, (inside.height - 1) // 2, text, "outline")
    is_explained = context.scene.prompt is not None and context.scene.prompt.action(key) is not None
    context.offer(at, key, "" if is_explained else _("An empty place. The row is refilled before the next turn."))


def _tags(context: DrawingContext, at: Region, key: str, is_open: bool, slot: int) -> None:
    """The key in one top corner and, when no caption says it, the warning in the other."""
    if is_open:
        text, pen = (
            (f"›{key} ", "bold night on gold") if context.is_focus(key) else (f" {key} ", "bold gold on outline")
        )
        context.canvas.text(at.x, at.y, text, pen)
    if slot == 0 and not context.has_captions:
        leaving = _("leaving")
        context.canvas.text(at.right - 1 - cell_len(leaving), at.y, leaving, "paper on lantern")


def _note(context: DrawingContext, at: Region, text: str, pen: str) -> None:
    """On the top edge, if it fits beside the key."""
    text = first_that_fits(at.width - _KEY_WIDTH - 1, f" {text} ", text, "")
    context.canvas.text(at.right - 1 - cell_len(text), at.y, text, pen)


def _good(context: DrawingContext, at: Region, slot: int) -> None:
    canvas, words, choices = context.canvas, context.words, context.choices
    card, cost = context.view["goods"][slot], context.view["costs"][slot]
    # The same digits pick circles and discarded items.
    picking = words.cards[choices.card].effect if choices and choices.card else None
    key = GOODS_KEYS[slot] if context.view["phase"] == "trade" and picking != "salvage" else ""
    if card is None:
        _gap(context, at, key, _("sold"))
        return
    hint = words.explain(card, context.view)
    if not (context.scene.prompt and context.scene.prompt.action(key)):
        hint += " " + _("It costs {cost}.").format(cost=money(cost))
    is_open = context.offer(at, key, hint)
    is_spirit = bool(words.cards[card].effect)
    ink, edge, face = ("plain", "skill-ink", "skill") if is_spirit else ("paper-ink", "paper-edge", "paper")
    if choices and key and not is_open and context.scene.prompt and context.scene.prompt.action(key):
        ink, edge, face = "quiet", "outline", "raised"
    routes = choices.draft.routes if choices else {}
    is_lit = context.is_focus(key) or any(
        context.is_focus(CUSTOMER_KEYS[customer]) and slot in route.bought for customer, route in routes.items()
    )
    edge = ("gold" if is_spirit else "lantern") if is_lit else edge
    inside = canvas.box(at, f"{edge} on {face}", HEAVY if is_lit else ROUND)
    _face(context, inside, card, ink)
    wanted = sum(card in customer["wants"] for customer in context.view["customers"] if customer)
    demand = _("wanted by {count}").format(count=wanted) if wanted else _("not wanted")
    if inside.height == 2 and not is_spirit:
        canvas.centre(inside, 1, demand, ink)
    elif inside.height > 2 and not is_spirit:
        _note(context, at, demand, ink)
    elif inside.height == 1 and is_spirit and slot:
        _note(context, at, effect(words.cards[card], brief=True), ink)
    price = _("costs {cost}").format(cost=money(cost)) if cost and picking != "free_buy" else _("free")
    if face == "raised":
        canvas.text(at.x, at.y, " ✗ ", "bold bad")
    canvas.centre(at, at.height - 1, f" {price} ", "bold lantern" if face == "paper" else "bold gold")
    _tags(context, at, key, is_open, slot)


def _customer(context: DrawingContext, at: Region, slot: int) -> None:
    canvas, words, key = context.canvas, context.words, CUSTOMER_KEYS[slot]
    customer, pay = context.view["customers"][slot], money(context.view["payments"][slot])
    if customer is None:
        _gap(context, at, key, _("served"))
        return
    colour, wants = customer["colour"], pair([words.name(item) for item in customer["wants"]])
    hint = _("Wants {wants}. Pays {pay} and a {colour} clue.").format(wants=wants, pay=pay, colour=words.colour(colour))
    marks = _marks(context, customer)
    if any(mark == SPIRIT for mark, _pen in marks):
        hint += " " + _("✦ marks an item that a wild card could replace.")
    hint = with_printed_text(hint, words.pack, customer["id"], "customer_texts")
    is_open, ink = context.offer(at, key, hint), words.inks[colour]
    inside = canvas.box(at, f"{ink} on felt", HEAVY if context.is_focus(key) else ROUND)
    route = context.choices.draft.routes.get(slot) if context.choices and is_open else None
    is_tall = inside.height > 2
    if is_tall:
        canvas.fill(Region(inside.x, inside.y, inside.width, 1), f"night on {ink}")
        canvas.centre(inside, 0, _clue(words, colour, inside.width), "bold night")
    else:
        canvas.text(at.x + _KEY_WIDTH, at.y, f" {words.shape(colour)} ", f"night on {ink}")
    indent = int(inside.width > 16)
    for y, (item, (mark, pen)) in enumerate(zip(customer["wants"], marks, strict=True), inside.y + is_tall):
        x = canvas.text(inside.x + indent, y, f"{mark:<2}", f"bold {pen}") + 1
        canvas.text(x, y, words.name(item, inside.right - x), "quiet" if pen == "bad" else "plain", inside.right - x)
    if route and is_tall:
        status = _("buy for {cost} + serve").format(cost=money(route.cost)) if route.bought else _("serve now")
        status = first_that_fits(inside.width, status, _("buy + serve"))
        canvas.centre(inside, 3, status, "bold gold" if route.bought else "bold good")
    elif route and slot:
        canvas.text(at.x + 7, at.y, _("serve") if route.bought else _("ready"), "gold" if route.bought else "bold good")
    pen = "bold plain" if route is None else "bold night on gold" if route.bought else "bold night on good"
    canvas.centre(at, at.height - 1, _(" pays {pay} ").format(pay=pay), pen)
    _tags(context, at, key, is_open, slot)


def _marks(context: DrawingContext, customer: CustomerView) -> list[tuple[str, str]]:
    """For each wanted item, a sign and its ink: held, on sale at a price, left to a wild, or not to be had."""
    view, seat = context.view, context.board.seat
    held = [] if seat is None else view["seats"][seat]["held"] + view["functions"]
    wilds = sum(context.words.cards[card].effect == "wild" for card in [*held, *view["goods"]] if card)
    on_sale, marks = list(view["goods"]), []
    for item in customer["wants"]:
        if item in held:
            held.remove(item)
            marks.append(("✓", "good"))
        elif item in on_sale:
            slot = on_sale.index(item)
            on_sale[slot] = None
            marks.append((money(view["costs"][slot]), "gold"))
        else:
            marks.append((SPIRIT, "skill-ink") if wilds > 0 else ("✗", "bad"))
            wilds -= 1
    return marks
