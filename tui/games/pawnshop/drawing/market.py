"""Drawing the two rows, each with the card about to leave on the right."""

from __future__ import annotations

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.games.pawnshop.row import SLOTS
from nightmarket.games.pawnshop.view import CustomerView
from nightmarket.tui.games.pawnshop.card_text import SPIRIT, effect, pair
from nightmarket.tui.games.pawnshop.choices import CUSTOMER_KEYS, GOODS_KEYS
from nightmarket.tui.games.pawnshop.draft import Route, Supply
from nightmarket.tui.games.pawnshop.drawing.card_faces import draw_colour_band, draw_face, needs_two_lines
from nightmarket.tui.games.pawnshop.drawing.context import DrawingContext
from nightmarket.tui.games.pawnshop.drawing.decks import draw_customer_deck, draw_goods_deck
from nightmarket.tui.games.pawnshop.drawing.layout import PawnshopLayout
from nightmarket.tui.games.pawnshop.price_notes import discount_note, extra_note, usual_cost, usual_payment
from nightmarket.tui.games.printed_text import with_printed_text
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import money, sentences
from nightmarket.tui.widgets.canvas import DASHED, HEAVY, ROUND, first_that_fits

_LEAST_STEP = 16  # a card with a price and a name of ten cells, and the gap after it
_KEY_WIDTH = 3


def draw_market(context: DrawingContext, layout: PawnshopLayout) -> None:
    (customers, customer_deck), (goods, goods_deck) = _places(layout.customers), _places(layout.goods)
    draw_customer_deck(context, customer_deck, customers)
    draw_goods_deck(context, goods_deck, goods)
    for slot in range(SLOTS):
        _customer(context, customers[slot], slot)
        _good(context, goods[slot], slot)
        context.scene.parts[f"customer {slot + 1}"] = customers[slot]
    context.scene.parts.update(
        customers=layout.customers, goods=layout.goods, rows=layout.customers.union(layout.goods)
    )


def _places(row: Region) -> tuple[list[Region], Region | None]:
    """Each slot from the first, which is the rightmost, and the deck if there is room for it."""
    count = min(SLOTS + 1, max(SLOTS, row.width // _LEAST_STEP))
    step = row.width // count
    left = row.x + (row.width - step * count + 1) // 2
    places = [Region(left + step * place, row.y, step - 1, row.height) for place in reversed(range(count))]
    return places[:SLOTS], places[SLOTS] if count > SLOTS else None


def _gap(context: DrawingContext, at: Region, key: str, text: str) -> None:
    inside = context.canvas.box(at, "outline", DASHED)
    context.canvas.centre(inside, (inside.height - 1) // 2, text, "outline")
    is_explained = context.scene.prompt is not None and context.scene.prompt.action(key) is not None
    context.offer(at, key, "" if is_explained else _("An empty place. The row is refilled before the next turn."))


def _key_tag(context: DrawingContext, at: Region, key: str, is_open: bool) -> None:
    if is_open:
        text, pen = (
            (f"›{key} ", "bold night on gold") if context.is_focus(key) else (f" {key} ", "bold gold on outline")
        )
        context.canvas.text(at.x, at.y, text, pen)


def _note(context: DrawingContext, at: Region, text: str, pen: str) -> None:
    """On the top edge, if it fits beside the key."""
    text = first_that_fits(at.width - _KEY_WIDTH - 1, f" {text} ", text, "")
    context.canvas.text(at.right - 1 - cell_len(text), at.y, text, pen)


def _good(context: DrawingContext, at: Region, slot: int) -> None:
    canvas, words, choices = context.canvas, context.words, context.choices
    card, cost = context.view["goods"][slot], context.view["costs"][slot]
    usual = usual_cost(context.view, slot) if context.view["asked"] else cost
    # The same digits pick circles and discarded items.
    picking = choices.picking if choices else ""
    key = GOODS_KEYS[slot] if context.view["phase"] == "trade" and picking in ("", "free_buy") else ""
    if card is None:
        _gap(context, at, key, _("sold"))
        return
    hint = words.explain(card, context.view)
    if not (context.scene.prompt and context.scene.prompt.action(key)):
        hint = sentences(hint, _("It costs {cost}.").format(cost=money(cost)))
        hint = sentences(hint, discount_note(words, context.view, usual - cost))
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
    draw_face(context, inside, card, ink)
    wanted = sum(card in customer["wants"] for customer in context.view["customers"] if customer)
    demand = _("wanted by {count}").format(count=wanted) if wanted else _("not wanted")
    if inside.height == 2 and not (is_spirit or needs_two_lines(context, inside, card)):
        canvas.centre(inside, 1, demand, ink)
    elif inside.height > 1 and not is_spirit:
        _note(context, at, demand, ink)
    elif inside.height == 1 and is_spirit:
        _note(context, at, effect(words.cards[card], brief=True), ink)
    price = _("costs {cost}").format(cost=money(cost)) if cost and picking != "free_buy" else _("free")
    if cost < usual and picking != "free_buy":
        price = _("{cost}, was {usual}").format(cost=money(cost), usual=money(usual))
    if face == "raised":
        canvas.text(at.x, at.y, " ✗ ", "bold bad")
    canvas.centre(at, at.height - 1, f" {price} ", "bold lantern" if face == "paper" else "bold gold")
    _key_tag(context, at, key, is_open)


def _customer(context: DrawingContext, at: Region, slot: int) -> None:
    canvas, words, key = context.canvas, context.words, CUSTOMER_KEYS[slot]
    customer, pay = context.view["customers"][slot], money(context.view["payments"][slot])
    if customer is None:
        _gap(context, at, key, _("served"))
        return
    colour, wants = customer["colour"], pair([words.name(item) for item in customer["wants"]])
    hint = _("Wants {wants}. Pays {pay} and a {colour} clue.").format(wants=wants, pay=pay, colour=words.colour(colour))
    route = context.choices.draft.routes.get(slot) if context.choices else None
    supplies = route.supplies if route else _supplies(context, customer)
    if context.view["asked"]:
        tip = context.view["payments"][slot] - usual_payment(slot)
        hint = sentences(hint, extra_note(words, context.view, "tip", tip))
    for supply in supplies:
        if supply and supply.card != supply.item:
            text = _("{card} would be spent in place of {item}.")
            hint = sentences(hint, text.format(card=words.name(supply.card), item=words.name(supply.item)))
    is_open = context.offer(at, key, with_printed_text(hint, words.pack, customer["id"], "customer_texts"))
    inside = canvas.box(at, f"{words.inks[colour]} on felt", HEAVY if context.is_focus(key) else ROUND)
    draw_colour_band(context, inside, colour)
    for y, (item, supply) in enumerate(zip(customer["wants"], supplies, strict=True), inside.y + 1):
        mark, pen = _mark(supply)
        x = canvas.text(inside.x + (inside.width > 16), y, f"{mark:<3}", f"bold {pen}")
        canvas.text(x, y, words.name(item, inside.right - x), "plain" if supply else "quiet", inside.right - x)
    pen = "bold plain"
    if route and is_open:
        _offer(context, at, route)
        pen = "bold night on gold" if route.bought else "bold night on good"
    canvas.centre(at, at.height - 1, _(" pays {pay} ").format(pay=pay), pen)
    _key_tag(context, at, key, is_open)


def _offer(context: DrawingContext, at: Region, route: Route) -> None:
    """What the customer's key would spend."""
    if route.wilds:
        cards = context.words.listing(wild.card for wild in route.wilds)
        wordings = _("uses {cards}").format(cards=cards), SPIRIT + cards, _("uses a wild")
        _note(context, at, first_that_fits(at.width - _KEY_WIDTH - 1, *wordings), "bold skill-ink")
    inside = at.shrink((1, 1, 1, 1))
    if inside.height > 3 and route.bought:
        wordings = _("buy for {cost} + serve"), _("buy {cost} + serve"), _("costs {cost}")
        status = first_that_fits(inside.width, *(text.format(cost=money(route.cost)) for text in wordings))
        context.canvas.centre(inside, 3, status, "bold gold")
    elif inside.height > 3:
        context.canvas.centre(inside, 3, _("serve now"), "bold good")


def _mark(supply: Supply | None) -> tuple[str, str]:
    """A sign and its ink: held, on sale at a price, left to a wild, or not to be had."""
    if supply is None:
        return "✗", "bad"
    price = "" if supply.price is None else money(supply.price)
    if supply.card != supply.item:
        return price + SPIRIT, "skill-ink"
    return (price, "gold") if price else ("✓", "good")


def _supplies(context: DrawingContext, customer: CustomerView) -> list[Supply | None]:
    """For a customer who cannot be served now. Only the first purchase has a quest's discount."""
    view, seat = context.view, context.board.seat
    held = [] if seat is None else view["seats"][seat]["held"] + view["functions"]
    on_sale, costs = list(view["goods"]), view["costs"]
    supplies: list[Supply | None] = []
    for item in customer["wants"]:
        if item in held:
            held.remove(item)
            supplies.append(Supply(item, item, None))
        elif item in on_sale:
            slot = on_sale.index(item)
            on_sale[slot] = None
            supplies.append(Supply(item, item, costs[slot]))
            costs = [max(0, usual_cost(view, each) - view["cost_cut"]) for each in range(SLOTS)]
        elif wild := next(filter(context.words.is_wild, held), None):
            held.remove(wild)
            supplies.append(Supply(item, wild, None))
        else:
            supplies.append(None)
    return supplies
