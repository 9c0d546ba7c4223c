"""Drawing the two rows, each with its deck on the left and the card about to leave on the right."""

from __future__ import annotations

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.games.pawnshop.row import SLOTS
from nightmarket.games.pawnshop.view import CustomerView
from nightmarket.tui.canvas import DASHED, HEAVY, ROUND, fitting
from nightmarket.tui.language import _
from nightmarket.tui.pawnshop.decision import CUSTOMER_KEYS, GOODS_KEYS
from nightmarket.tui.pawnshop.layout import Layout
from nightmarket.tui.pawnshop.sight import Sight
from nightmarket.tui.pawnshop.words import SPIRIT, effect, pair
from nightmarket.tui.table.lettering import big_letter
from nightmarket.tui.table.words import money

_NAME_ROOM = 9  # on the smallest card, a name this long takes the edge's cell too


def draw_market(sight: Sight, layout: Layout) -> None:
    *customers, customer_deck = _places(layout.customers)
    *goods, goods_deck = _places(layout.goods)
    _customer_deck(sight, customer_deck)
    _goods_deck(sight, goods_deck)
    for slot in range(SLOTS):
        _customer(sight, customers[slot], slot)
        _good(sight, goods[slot], slot)
        sight.scene.parts[f"customer {slot + 1}"] = customers[slot]
    sight.scene.parts.update(customers=layout.customers, goods=layout.goods, rows=layout.customers.union(layout.goods))
    if layout.has_captions:
        for row, cards, text in (
            (customers, sight.view["customers"], _("Customers pay more as they move right →")),
            (goods, sight.view["goods"], _("Goods get cheaper as they move right →")),
        ):
            sight.canvas.text(row[-1].x, row[-1].y - 1, text, "quiet")
            leaving = fitting(row[0].width, _("discarded next"), _("leaves next"))
            sight.canvas.centre(row[0], -1, leaving if cards[0] else "", "bad")


def _places(row: Region) -> list[Region]:
    """Each slot from the first, which is the rightmost, and then the deck."""
    step = row.width // (SLOTS + 1)
    left, width = row.x + row.width % step // 2, step - (step > 14)
    return [Region(left + step * place, row.y, width, row.height) for place in range(SLOTS, -1, -1)]


def _deck(sight: Sight, at: Region, title: str, under: int, top: str) -> Region:
    inside = sight.canvas.box(at, "back-ink on back", title=title, title_pen="bold paper on back")
    sight.canvas.centre(at, at.height - 1, _(" next → ") if top else _(" empty "), "gold")
    hint = _("Next from the deck: {top}. Cards under it: {under}.").format(top=top, under=under)
    sight.canvas.spot(at, hint=hint if top else _("The deck is empty. The discards will be shuffled to refill it."))
    return inside


def _customer_deck(sight: Sight, at: Region) -> None:
    words, top = sight.words, sight.view["customers_top"]
    wants = [words.name(item) for item in top["wants"]] if top else []
    inside = _deck(sight, at, _("Customers"), sight.view["decks"]["customers"], pair(wants))
    if top:
        y = inside.y + (inside.height - 2) // 2
        sight.canvas.text(inside.x, y, words.shape(top["colour"]), words.inks[top["colour"]])
        for row, item in enumerate(top["wants"], y):
            sight.canvas.text(inside.x + 2, row, words.name(item, inside.width - 2), "paper", inside.width - 2)


def _goods_deck(sight: Sight, at: Region) -> None:
    top = sight.view["goods_top"]
    inside = _deck(sight, at, _("Goods"), sight.view["decks"]["goods"], sight.words.describe(top) if top else "")
    if top:
        sight.canvas.centre(inside, (inside.height - 1) // 2, _title(sight, top, inside.width), "paper")


def _title(sight: Sight, card: str, width: int) -> str:
    return (f"{SPIRIT} " if sight.words.cards[card].effect else "") + sight.words.name(card, width)


def _gap(sight: Sight, at: Region, key: str, text: str) -> None:
    inside = sight.canvas.box(at, "outline", DASHED)
    sight.canvas.centre(inside, (inside.height - 1) // 2, text, "outline")
    is_explained = sight.scene.prompt is not None and sight.scene.prompt.action(key) is not None
    sight.offer(at, key, "" if is_explained else _("An empty place. The row is refilled before the next turn."))


def _tags(sight: Sight, at: Region, key: str, is_open: bool, slot: int) -> None:
    """The key in one top corner and, when no caption says it, the warning in the other."""
    if is_open:
        text, pen = (f"›{key} ", "bold night on gold") if sight.is_focus(key) else (f" {key} ", "bold gold on outline")
        sight.canvas.text(at.x, at.y, text, pen)
    if slot == 0 and not sight.has_captions:
        leaving = _("leaving")
        sight.canvas.text(at.right - cell_len(leaving), at.y, leaving, "paper on lantern")


def _good(sight: Sight, at: Region, slot: int) -> None:
    canvas, words, decision = sight.canvas, sight.words, sight.decision
    card, cost = sight.view["goods"][slot], sight.view["costs"][slot]
    # The same digits pick circles and discarded items.
    picking = words.cards[decision.card].effect if decision and decision.card else None
    key = GOODS_KEYS[slot] if sight.view["phase"] == "trade" and picking != "salvage" else ""
    if card is None:
        _gap(sight, at, key, _("sold"))
        return
    hint = words.explain(card, sight.view)
    if not (sight.scene.prompt and sight.scene.prompt.action(key)):
        hint += " " + _("It costs {cost}.").format(cost=money(cost))
    is_open = sight.offer(at, key, hint)
    is_spirit = bool(words.cards[card].effect)
    ink, edge, face = ("plain", "skill-ink", "skill") if is_spirit else ("paper-ink", "paper-edge", "paper")
    if decision and key and not is_open and sight.scene.prompt and sight.scene.prompt.action(key):
        ink, edge, face = "quiet", "outline", "raised"
    routes = decision.draft.routes if decision else {}
    is_lit = sight.is_focus(key) or any(
        sight.is_focus(CUSTOMER_KEYS[customer]) and slot in route.bought for customer, route in routes.items()
    )
    edge = ("gold" if is_spirit else "lantern") if is_lit else edge
    inside = canvas.box(at, f"{edge} on {face}", HEAVY if is_lit else ROUND)
    is_tall = inside.height >= 5
    row = 3 if is_tall and not is_spirit else int(is_tall)
    canvas.centre(inside, row, _title(sight, card, inside.width), f"bold {ink}")
    below = inside.shrink((row + 1, 0, 0, 0))
    if is_spirit and is_tall:
        canvas.paragraph(below, effect(words.cards[card]), ink, centred=True)
    elif is_spirit and below.height:
        canvas.centre(below, 0, effect(words.cards[card], brief=True), ink)
    elif below.height:
        wanted = sum(card in customer["wants"] for customer in sight.view["customers"] if customer)
        canvas.centre(below, 0, _("wanted by {count}").format(count=wanted) if wanted else _("not wanted"), ink)
        if is_tall:
            glyphs = [big_letter(letter) for letter in words.codes[card].upper()]
            for y, parts in enumerate(zip(*glyphs, strict=True)):
                canvas.centre(inside, y, " ".join(parts), ink)
    price = _("costs {cost}").format(cost=money(cost)) if cost and picking != "free_buy" else _("free")
    if face == "raised":
        canvas.text(at.x, at.y, " ✗ ", "bold bad")
    canvas.centre(at, at.height - 1, f" {price} ", "bold lantern" if face == "paper" else "bold gold")
    _tags(sight, at, key, is_open, slot)


def _customer(sight: Sight, at: Region, slot: int) -> None:
    canvas, words, key = sight.canvas, sight.words, CUSTOMER_KEYS[slot]
    customer, pay = sight.view["customers"][slot], money(sight.view["payments"][slot])
    if customer is None:
        _gap(sight, at, key, _("served"))
        return
    colour, wants = customer["colour"], pair([words.name(item) for item in customer["wants"]])
    hint = _("Wants {wants}. Pays {pay} and a {colour} clue.").format(wants=wants, pay=pay, colour=words.colour(colour))
    is_open, ink = sight.offer(at, key, hint), words.inks[colour]
    inside = canvas.box(at, f"{ink} on felt", HEAVY if sight.is_focus(key) else ROUND)
    route = sight.decision.draft.routes.get(slot) if sight.decision and is_open else None
    is_tall = inside.height > 2
    if is_tall:
        canvas.fill(Region(inside.x, inside.y, inside.width, 1), f"night on {ink}")
        canvas.centre(inside, 0, words.colour(colour), "bold night")
    else:
        canvas.text(at.x + 3, at.y, f" {words.shape(colour)} ", f"night on {ink}")
    indent = int(inside.width > 16)
    for y, (item, (mark, pen)) in enumerate(
        zip(customer["wants"], _marks(sight, customer), strict=True), inside.y + is_tall
    ):
        x = canvas.text(inside.x + indent, y, f"{mark:<2}", f"bold {pen}") + (inside.width > 11 or len(mark) > 1)
        room = max(_NAME_ROOM, inside.right - x)
        canvas.text(
            x, y, words.name(item, inside.right - x), "quiet" if pen == "bad" else "plain", min(room, at.right - x)
        )
    if route and is_tall:
        status = _("buy {cost} + serve").format(cost=money(route.cost)) if route.bought else _("serve now")
        status = fitting(inside.width, status, _("buy + serve"))
        canvas.centre(inside, 3, status, "bold gold" if route.bought else "bold good")
    elif route and slot:
        canvas.text(at.x + 7, at.y, _("buy") if route.bought else _("ready"), "gold" if route.bought else "bold good")
    pen = "bold plain" if route is None else "bold night on gold" if route.bought else "bold night on good"
    canvas.centre(at, at.height - 1, _(" pays {pay} ").format(pay=pay), pen)
    _tags(sight, at, key, is_open, slot)


def _marks(sight: Sight, customer: CustomerView) -> list[tuple[str, str]]:
    """For each wanted item, a sign and its ink: held, on sale at a price, left to a wild, or not to be had."""
    view, seat = sight.view, sight.board.seat
    held = [] if seat is None else view["seats"][seat]["held"] + view["functions"]
    wilds = sum(sight.words.cards[card].effect == "wild" for card in [*held, *view["goods"]] if card)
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
