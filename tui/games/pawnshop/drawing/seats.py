"""Drawing what each seat has, and the player's own goods and cards."""

from __future__ import annotations

from collections import Counter
from functools import reduce

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.games.pawnshop.turns import LAST_MARKER
from nightmarket.games.pawnshop.view import SeatView
from nightmarket.tui.games.pawnshop.card_text import SPIRIT, CardText, effect
from nightmarket.tui.games.pawnshop.drawing.clues import draw_small_board
from nightmarket.tui.games.pawnshop.drawing.context import DrawingContext
from nightmarket.tui.games.table_parts import mark_pen
from nightmarket.tui.i18n.language import _, ngettext
from nightmarket.tui.i18n.prose import money, sentences
from nightmarket.tui.theme.colours import seat_ink
from nightmarket.tui.widgets.canvas import clip, first_that_fits

_SEAT_GAP = 2  # between two names that have no card around them
_WHOLE = 20  # the longest name in a hand
_LEGIBLE = 9  # names are cut shorter only when no second row will help


def draw_seats(context: DrawingContext, at: Region) -> None:
    players = len(context.view["seats"])
    step = min(36, at.width // players)
    left = at.x + (at.width - step * players + 1) // 2
    context.scene.parts["seats"] = Region(left, at.y, step * players - 1, at.height)
    for seat in range(players):
        place = Region(left + seat * step, at.y, step - 1, at.height)
        (_seat if at.height > 2 else _brief_seat)(context, place, seat)
        context.canvas.spot(place, "v" if context.choices else "", _explain_seat(context, seat))
        context.scene.parts[f"seat {seat + 1}"] = place


def _explain_seat(context: DrawingContext, seat: int) -> str:
    facts = context.view["seats"][seat]
    parts = [
        _("{name}: {coins}.").format(name=context.board.who(seat), coins=money(facts["coins"])),
        context.words.holdings(facts),
    ]
    if facts["circles"]:
        parts.append(_("Covered: {circles}.").format(circles=" ".join(facts["circles"])))
    if facts["spare"]:
        parts.append(_("Spare clues: {count}.").format(count=facts["spare"]))
    if facts["function_count"]:
        parts.append(_("Secret function cards: {count}.").format(count=facts["function_count"]))
    return reduce(sentences, parts)


def _band(context: DrawingContext, at: Region, seat: int) -> tuple[str, str]:
    """Paint a seat's ground, and return its name and the pen for that."""
    is_active, ink = seat in context.view["asked"], seat_ink(seat)
    pen = f"bold night on {ink}" if is_active else f"bold {ink} on raised"
    context.canvas.fill(at, "plain on felt")
    context.canvas.fill(Region(at.x, at.y, at.width, 1), pen)
    return "▶" * is_active + context.board.who(seat), pen


def _progress_pen(markers: int) -> str:
    return "bold bad" if markers >= LAST_MARKER - 2 else "quiet"


def _brief_seat(context: DrawingContext, at: Region, seat: int) -> None:
    """Its name and figures. Its goods and board are left to `v`, the pointer and Tab."""
    canvas, facts, mark = context.canvas, context.view["seats"][seat], context.scene.marks.get(seat, "")
    name, band = _band(context, at, seat)
    x, right = canvas.text(at.x, at.y, name, band, at.width), at.right
    if x + 1 + cell_len(mark) <= right:
        canvas.text(x + 1, at.y, mark, "night" if seat in context.view["asked"] else mark_pen(mark))
    elif mark:
        right = max(at.x, right - cell_len(mark))
        canvas.text(right, at.y + 1, mark, mark_pen(mark), at.width)
        right -= 1
    coins, markers = money(facts["coins"]), facts["score_parts"]["markers"]
    score, progress = _("{score}pt").format(score=facts["score"]), f"{markers}/{LAST_MARKER}"
    room = right - at.x - cell_len(f"{score} {coins} ")
    progress = first_that_fits(room, _("{progress} clues").format(progress=progress), progress, "")
    x = at.x
    for text, pen in [(score, "bold plain"), (coins, "bold gold"), (progress, _progress_pen(markers))]:
        if x + cell_len(text) <= right:
            x = canvas.text(x, at.y + 1, text, pen) + 1


def _seat(context: DrawingContext, at: Region, seat: int) -> None:
    canvas, words, facts = context.canvas, context.words, context.view["seats"][seat]
    is_active = seat in context.view["asked"]
    name, band = _band(context, at, seat)
    pad = int(at.width > 18)
    inside = at.shrink((1, pad, 0, pad))
    score = _("{score}pt").format(score=facts["score"])
    room = inside.width - cell_len(score) - 1
    x, mark = canvas.text(inside.x, at.y, name, band, room), context.scene.marks.get(seat, "")
    is_mark_below = bool(mark) and cell_len(f"{name} {mark}") > room
    if mark and not is_mark_below:
        canvas.text(x + 1, at.y, mark, "night" if is_active else mark_pen(mark))
    canvas.text(inside.right - cell_len(score), at.y, score, band)
    width = inside.width - draw_small_board(context, inside, facts["circles"]) - 1
    coins, markers = money(facts["coins"]), facts["score_parts"]["markers"]
    x = canvas.text(inside.x, inside.y, coins, "bold gold") + 1
    progress = f"{markers}/{LAST_MARKER}"
    progress = first_that_fits(width - len(coins) - 1, _("{progress} clues").format(progress=progress), progress)
    canvas.text(x, inside.y, progress, _progress_pen(markers))

    goods = Region(inside.x, inside.y + 1, width + 1 - pad, inside.height - 1 - is_mark_below)
    if is_mark_below:
        canvas.text(goods.x, goods.bottom, mark, mark_pen(mark))
    chips = _goods(words, facts, goods)
    for (x, y), (text, pen) in zip(_flow(goods, chips, _SEAT_GAP), chips, strict=False):
        canvas.text(x, y, text, pen)


def _goods(words: CardText, facts: SeatView, at: Region) -> list[tuple[str, str]]:
    """A seat's cards by name, as many as fit, and then a count of the rest."""
    held = Counter(facts["held"]).most_common()
    secrets = facts["function_count"]
    chips: list[tuple[str, str]] = []
    for width in (at.width, 0):
        chips = []
        for card, count in held:
            sign, pen = ("", "paper") if card in words.codes else (SPIRIT, "skill-ink")
            times = f"×{count}" * (count > 1)
            chips.append((clip(sign + words.name(card, width - 1 - len(times)), at.width - len(times)) + times, pen))
        if secrets:
            wordings = ngettext("{count} secret card", "{count} secret cards", secrets), _("{count} secret")
            chips.append((first_that_fits(width, *(text.format(count=secrets) for text in wordings)), "skill-ink"))
        if len(_flow(at, chips, _SEAT_GAP)) == len(chips):
            return chips or [(_("no goods"), "outline")]
    for kept in range(len(chips) - 1, -1, -1):
        rest = sum(count for _card, count in held[kept:]) + secrets
        shown = [*chips[:kept], (_("+{count} more").format(count=rest), "quiet")]
        if len(_flow(at, shown, _SEAT_GAP)) == len(shown):
            return shown
    return []


def _flow(at: Region, chips: list[tuple[str, str]], gap: int = 1) -> list[tuple[int, int]]:
    """Where each chip goes, for as many as fit."""
    x, y, places = at.x, at.y, []
    for text, _pen in chips:
        if x + cell_len(text) > at.right:
            x, y = at.x, y + 1
        if y >= at.bottom or cell_len(text) > at.width:
            break
        places.append((x, y))
        x += cell_len(text) + gap
    return places


def _hand_title(context: DrawingContext) -> str:
    seat = context.shown_seat
    return _("Your cards") if seat == context.board.seat else _("{name}'s cards").format(name=context.board.who(seat))


def _hand_keys(context: DrawingContext) -> dict[str, str]:
    return context.choices.held_keys() if context.choices and context.shown_seat == context.board.seat else {}


def _hand_chips(
    context: DrawingContext, limit: int, pad: str = "", with_effects: bool = False
) -> list[tuple[str, str]]:
    """The text of each kind of card, with names cut to `limit`, and the card."""
    words, seat, keys, chips = context.words, context.shown_seat, _hand_keys(context), []
    secrets = context.view["functions"] if seat == context.board.seat else []
    for card, count in Counter(context.view["seats"][seat]["held"] + secrets).items():
        text = words.codes[card] if limit < 4 and card in words.codes else clip(words.name(card, limit), limit)
        text += f"×{count}" * (count > 1)
        if card not in words.codes:
            if with_effects:
                text = _("{name} ({effect})").format(name=text, effect=effect(words.cards[card], brief=True))
            key = keys.get(card, "")
            action = context.scene.prompt.action(key) if context.scene.prompt else None
            # A card shows its key only while it can be played.
            lead = "›" * context.is_focus(key) + key + pad if action and action.available else ""
            text = lead + SPIRIT + text
        chips.append((pad + text + pad, card))
    return chips


def _hand_room(context: DrawingContext, at: Region) -> Region:
    return at.shrink((0, 0, 0, cell_len(_hand_title(context)) + 1))


def is_hand_crowded(context: DrawingContext, at: Region) -> bool:
    chips = _hand_chips(context, _LEGIBLE)
    return len(_flow(_hand_room(context, at), chips)) < len(chips)


def draw_hand(context: DrawingContext, at: Region) -> None:
    canvas, words, keys, room = context.canvas, context.words, _hand_keys(context), _hand_room(context, at)
    shown = _hand_chips(context, _WHOLE, " ", with_effects=True)
    if not shown:
        text = _("You hold no goods.") if context.shown_seat == context.board.seat else _("{name} holds no goods.")
        canvas.text(at.x, at.y, text.format(name=context.board.who(context.shown_seat)), "quiet")
        return
    canvas.text(at.x, at.y, _hand_title(context), f"bold {seat_ink(context.shown_seat)}")
    for limit, pad in [(_WHOLE, " "), *((limit, "") for limit in range(_WHOLE, -1, -1))]:
        if len(_flow(room, shown)) == len(shown):
            break
        shown = _hand_chips(context, limit, pad)
    for (x, y), (text, card) in zip(_flow(room, shown), shown, strict=False):
        key = keys.get(card, "")
        is_open = context.offer(Region(x, y, cell_len(text), 1), key, words.explain(card, context.view))
        pen = "paper-ink on paper" if card in words.codes else "plain on skill"
        canvas.text(x, y, text, "bold night on gold" if context.is_focus(key) else pen)
        if is_open and not context.is_focus(key):
            canvas.text(x + text.index(key), y, key, "bold gold")
