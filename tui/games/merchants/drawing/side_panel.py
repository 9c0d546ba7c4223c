"""The panel beside the hand, which holds whatever matters most just now."""

from __future__ import annotations

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.games.event_log import Event
from nightmarket.games.merchants.rules.sale import pass_chance
from nightmarket.games.merchants.rules.supply import FINE_FOR_BLUFF, FINE_FOR_DOUBT
from nightmarket.games.merchants.view import MerchantsView, SaleView
from nightmarket.tui.games.merchants import card_text
from nightmarket.tui.games.merchants.choices import MerchantsChoices, expected_passes
from nightmarket.tui.games.merchants.stakes import loans_needed
from nightmarket.tui.games.table_parts import DIE_WIDTH, draw_die, open_panel
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import money
from nightmarket.tui.widgets.canvas import HEAVY, Canvas

_TUMBLE = (3, 6, 2, 5, 1, 4)


def draw_legend(canvas: Canvas, panel: Region, shown: set[str]) -> None:
    """The signs of a seat that is too small for words, on the panel's lower edge."""
    signs = [
        (card_text.CARD, "back-ink", _("cards")),
        (card_text.SKILL, "skill-ink", _("skills")),
        (card_text.CONVICTION + "··", "bold bad", _("convictions")),
    ]
    x, y = panel.x + 1, panel.bottom - 1
    for sign, pen, meaning in signs:
        if sign[0] in shown:
            x = canvas.text(canvas.text(x, y, f" {sign}", pen), y, f" {meaning} ", "plain")


def draw_reveal(canvas: Canvas, at: Region, reveal: Event, view: MerchantsView, challenger: int) -> None:
    ink = "bad" if reveal["fakes"] else "good"
    inside = open_panel(canvas, at, _("Challenge"), ink)
    stamp = canvas.box(Region(inside.x + (inside.width - 22) // 2, inside.y, 22, 3), f"night on {ink}", HEAVY)
    canvas.centre(stamp, 0, _("B L U F F !") if reveal["fakes"] else _("H O N E S T"), "bold night")
    outcome = _("The challenger wins {fine}.") if reveal["fakes"] else _("The challenger pays {fine}.")
    fine = len(reveal["cards"]) * (FINE_FOR_BLUFF if reveal["fakes"] else FINE_FOR_DOUBT)
    if loans_needed(view, reveal["seat"] if reveal["fakes"] else challenger, fine) is None:
        outcome = _("The loser cannot pay {fine}.")
    canvas.centre(inside, 4, outcome.format(fine=money(fine)), "bold plain")
    canvas.centre(inside, 5, _("The winner picks who plays next."), "quiet")


def draw_inspection(canvas: Canvas, at: Region, sale: SaleView, number: int, tumble: int | None) -> None:
    """The die for set `number`. `tumble` counts the frames while it is still rolling."""
    title = _("Inspection: set {number} of {sets}").format(number=number + 1, sets=len(sale["faults"]))
    inside = open_panel(canvas, at, title if len(sale["faults"]) > 1 else _("Inspection"), "gold")
    faults, total = sale["faults"][number], sale["die"] + sale["die_change"]
    hint = _("The inspector's die. A set passes if the roll, with any skills, is higher than its faults.")
    canvas.spot(at, hint=hint)
    hop = 0 if tumble is None else tumble % 2
    draw_die(
        canvas, inside.x + 1, inside.y + 1 - hop, sale["die"] if tumble is None else _TUMBLE[tumble % len(_TUMBLE)]
    )
    x = inside.x + DIE_WIDTH + 4
    canvas.text(x, inside.y + 1, card_text.fault_count(faults))
    canvas.text(x, inside.y + 2, _("Needs {least} or more").format(least=faults + 1), "quiet")
    if tumble is not None:
        return
    change = sale["die_change"]
    rolled = f"{sale['die']} {'+' if change > 0 else '-'} {abs(change)} = {total}" if change else str(total)
    canvas.text(x, inside.y + 3, _("Rolled {total}").format(total=rolled), "bold plain")
    ink = "good" if total > faults else "bad"
    if number < len(sale["passed"]):
        canvas.text(x, inside.y + 5, _(" ✓ PASSED ") if total > faults else _(" ✗ FAILED "), f"bold night on {ink}")
    else:
        canvas.text(x, inside.y + 5, _("Passing, so far…") if total > faults else _("Failing, so far…"), ink)


def draw_odds(canvas: Canvas, at: Region, faults: list[int]) -> None:
    """Which rolls would pass each set, when there is nothing to arrange."""
    inside = open_panel(canvas, at, _("Each set's chance to pass"), "gold")
    top, left = inside.y + int(len(faults) < 4), inside.right - 3 * card_text.DIE_SIDES - 5
    canvas.text(inside.x, top, _("Die roll"), "quiet", left - inside.x)
    for y, count in enumerate(faults, top + 1):
        canvas.text(inside.x, y, card_text.fault_count(count), "plain", left - inside.x)
        canvas.text(inside.right - 4, y, f"{pass_chance(count):4.0%}", "bold gold")
        for face in range(1, card_text.DIE_SIDES + 1):
            canvas.text(left + 3 * face - 2, top, str(face), "bold plain")
            canvas.text(left + 3 * face - 2, y, *(("✓", "bold good") if face > count else ("✗", "bad")))
    _explain_faults(canvas, inside, top + len(faults) + 2)


def _explain_faults(canvas: Canvas, inside: Region, y: int) -> None:
    canvas.text(inside.x, min(y, inside.bottom - 1), _("Each fake and each ♠ is a fault."), "quiet", inside.width)


def draw_arrangements(canvas: Canvas, at: Region, choices: MerchantsChoices, focus: str) -> None:
    inside = open_panel(canvas, at, _("Each set's chance to pass"), "gold")
    sets, price = len(choices.arrangements[0]), choices.view["product"]["price"]
    step = min(8, (inside.width - 9) // sets)

    def draw_row(y: int, key: str, cells: list[str], worth: str, pen: str) -> None:
        canvas.fill(Region(inside.x, y, inside.width, 1), pen)
        canvas.text(inside.x, y, key, pen if key.startswith("▶") else "bold gold")
        for column, cell in enumerate(cells, 1):
            canvas.text(inside.x + 2 + column * step - cell_len(cell), y, cell, pen)
        canvas.text(inside.right - cell_len(worth), y, worth, pen)

    heads = [_("Set {number}").format(number=number) if step > 5 else f"#{number}" for number in range(1, sets + 1)]
    draw_row(inside.y, "", heads, _("Worth"), "quiet")
    for y, (key, faults) in enumerate(choices.shown_arrangements().items(), inside.y + 1):
        chances = [f"{pass_chance(count):.0%}" for count in faults]
        worth = "≈" + money(round(price * expected_passes(faults)))
        lit = key == focus
        draw_row(y, ("▶" if lit else " ") + key, chances, worth, "bold night on gold" if lit else "plain")
        canvas.spot(Region(inside.x, y, inside.width, 1), key, choices.describe_arrangement(faults))
    _explain_faults(canvas, inside, inside.y + len(choices.shown_arrangements()) + 2)


def draw_market(canvas: Canvas, at: Region, view: MerchantsView, letters: list[str]) -> None:
    """The public facts that a card counter wants."""
    inside = open_panel(canvas, at, _("Discards"), "quiet")
    canvas.spot(at, hint=_("The discarded cards, by letter. The more of a letter is here, the fewer rivals can hold."))
    pile, step = view["discards"]["ingredients"], max(2, min(5, (inside.width - 10) // len(letters)))
    canvas.text(inside.x, inside.y + 1, _("♥ pure"), "quiet")
    canvas.text(inside.x, inside.y + 2, _("♠ tainted"), "quiet")
    for x, letter in zip(range(inside.x + 10, inside.right - 2, step), letters, strict=False):
        canvas.text(x, inside.y, f"{letter:>3}", "bold plain")
        canvas.text(x, inside.y + 1, f"{pile.get(letter) or '·':>3}", "paper")
        canvas.text(x, inside.y + 2, f"{pile.get(letter.lower()) or '·':>3}", "tainted-edge")
    deck = _("Cards in the deck: {count}").format(count=view["decks"]["ingredients"])
    canvas.text(inside.x, inside.y + 4, deck, "quiet")
    if view["next_price_change"]:
        change = money(view["next_price_change"], signed=True)
        canvas.text(inside.x, inside.y + 5, _("The next product's price: {change}.").format(change=change), "gold")
