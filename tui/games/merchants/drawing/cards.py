"""Drawing single cards, at any size from 3 by 5 up."""

from __future__ import annotations

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.games.merchants.pack import MerchantsPack, Skill
from nightmarket.games.merchants.view import ProductView
from nightmarket.tui.games.big_letters import big_letter
from nightmarket.tui.games.merchants import card_text
from nightmarket.tui.games.merchants.draft import is_tainted
from nightmarket.tui.games.printed_text import with_printed_text
from nightmarket.tui.i18n.language import _, named, ngettext
from nightmarket.tui.i18n.prose import labelled, money, sentences
from nightmarket.tui.widgets.canvas import DASHED, HEAVY, ROUND, Canvas, first_that_fits, wrap


def draw_face(
    canvas: Canvas, at: Region, pack: MerchantsPack, card: str, edges: str = ROUND, lit: bool = False
) -> None:
    tainted = is_tainted(card)
    paper = "tainted" if tainted else "paper"
    edge = ("gold" if tainted else "lantern") if lit else f"{paper}-edge"
    inside = canvas.box(at, f"{edge} on {paper}", HEAVY if lit else edges)
    ink, suit_ink, suit = f"{paper}-ink", "tainted-ink" if tainted else "lantern", card_text.suit(card)
    name, quality = card_text.ingredient_name(pack, card), _("tainted") if tainted else _("pure")
    if inside.height >= 5:
        for row, strokes in enumerate(["", card.upper()] if canvas.is_ascii else big_letter(card.upper())):
            canvas.centre(inside, row, strokes, f"bold {ink}" if canvas.is_ascii else ink)
        canvas.text(inside.x, inside.y, suit, suit_ink)
        canvas.centre(inside, 3, first_that_fits(inside.width, f"{card.upper()} {name}", name), f"bold {ink}")
        canvas.centre(inside, 4, first_that_fits(inside.width, quality, suit), suit_ink)
    else:
        canvas.centre(inside, 0, card.upper(), f"bold {ink}")
        canvas.centre(inside, 1, suit, suit_ink)
        canvas.centre(inside, 2, name if inside.width >= 5 else "", ink)


def draw_back(canvas: Canvas, at: Region, claim: str, lit: bool) -> None:
    inside = canvas.box(at, "gold on back" if lit else "back-ink on back", HEAVY if lit else ROUND)
    canvas.fill(inside, "back-ink", "░")
    canvas.centre(
        inside, inside.height // 2, first_that_fits(inside.width, f" {claim}? ", f"{claim}? ", "?"), "bold gold"
    )


def draw_empty(canvas: Canvas, at: Region, letter: str, name: str, lit: bool) -> None:
    inside = canvas.box(at, "gold" if lit else "outline", DASHED)
    middle = (inside.height - 1) // 2
    canvas.centre(inside, middle, letter, "bold gold" if lit else "bold quiet")
    canvas.centre(inside, middle + 1, name if inside.width >= 5 else "", "gold" if lit else "quiet")


def stamp_fake(canvas: Canvas, at: Region, claim: str) -> None:
    # It stays within the corners, so that the stamps of touching cards do not run together.
    denial = first_that_fits(at.width - 2, _("not {letter}").format(letter=claim), f"≠{claim} ", f"≠{claim}")
    canvas.centre(at, 0, denial, "bold paper on lantern")
    ribbon = Region(at.x, at.bottom - 2, at.width, 1)
    canvas.fill(ribbon, "paper on lantern")
    canvas.centre(ribbon, 0, first_that_fits(at.width, _("FAKE"), "!"), "bold paper")


def draw_product(canvas: Canvas, at: Region, pack: MerchantsPack, view: ProductView) -> None:
    product = card_text.product_of(pack, view["id"])
    inside = canvas.box(at, "lantern on gold")
    effect, sets = card_text.product_effect(product), view["sets"]
    price = _("{price} a set").format(price=money(view["price"]))
    if view["price"] != product.price:
        price += " " + ("▲" if view["price"] > product.price else "▼")
    limit = ngettext("{count} set only", "up to {count} sets", sets).format(count=sets)
    bonus = wrap(_("If sold: {effect}").format(effect=effect), inside.width) if effect else ()
    if len(bonus) == 2 and cell_len(effect) <= inside.width:
        bonus = (_("If sold:"), effect)
    recipe = first_that_fits(inside.width, " ".join(view["recipe"]), view["recipe"])
    rows = [(recipe, "bold paper-ink"), (price, "bold lantern")]
    if inside.height >= 9:
        rows = [("", ""), rows[0], (limit, "paper-ink"), ("", ""), rows[1], ("", "")]
    elif len(bonus) > 2:
        bonus = wrap(effect, inside.width)
    elif not bonus:
        rows.append((limit, "paper-ink"))
    canvas.fill(Region(inside.x, inside.y, inside.width, 1), "paper on lantern")
    canvas.centre(inside, 0, named(product.name), "bold paper")
    for row, (text, pen) in enumerate([*rows, *((line, "paper-ink") for line in bonus)][: inside.height - 1], 1):
        canvas.centre(inside, row, text, pen)
    hint = ngettext(
        "{name}: lay {recipe} to make a set, worth {price}. The line holds {count} set.",
        "{name}: lay {recipe} to make a set, worth {price}. The line holds {count} sets.",
        sets,
    )
    hint = hint.format(
        name=named(product.name), recipe=" ".join(view["recipe"]), price=money(view["price"]), count=sets
    )
    hint = sentences(hint, card_text.bonus_sentences(product))
    canvas.spot(at, hint=with_printed_text(hint, pack, product.id, "products"))


def draw_skill(canvas: Canvas, at: Region, skill: Skill, count: int, key: str, lit: bool) -> None:
    """`key` is empty when the skill cannot be played. One row high, the card is only a line of text."""
    paper = "skill" if key else "felt"
    name = (f"{count}× " if count > 1 else "") + named(skill.name)
    title = _("[{key}] {name}").format(key=key, name=name) if len(key) == 1 else f"{card_text.SKILL} {name}"
    title = "▶" * lit + title
    title_pen = "bold night on gold" if lit else f"bold {'gold' if key else 'skill-ink'} on {paper}"
    if at.height == 1:
        line = first_that_fits(at.width, labelled(title, card_text.skill_effect(skill)), title)
        canvas.fill(at, title_pen)
        canvas.text(at.x, at.y, line, title_pen, at.width)
        return
    inside = canvas.box(at, f"{'gold' if lit else 'skill-ink'} on {paper}", HEAVY if lit else ROUND, title, title_pen)
    canvas.centre(inside, 0, card_text.skill_effect(skill), "plain")
    if inside.height > 1:
        canvas.centre(inside, 1, card_text.skill_moment(skill), "skill-ink")
