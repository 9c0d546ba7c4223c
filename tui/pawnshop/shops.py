"""Drawing what each seat has, and the player's own goods and cards."""

from __future__ import annotations

from collections import Counter

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.games.pawnshop.turns import LAST_MARKER
from nightmarket.tui.canvas import clip, fitting
from nightmarket.tui.language import _
from nightmarket.tui.pawnshop.clues import draw_small_board
from nightmarket.tui.pawnshop.decision import card_keys
from nightmarket.tui.pawnshop.sight import Sight
from nightmarket.tui.pawnshop.words import SPIRIT
from nightmarket.tui.table.chrome import seat_ink
from nightmarket.tui.table.words import money


def draw_seats(sight: Sight, at: Region) -> None:
    players = len(sight.view["seats"])
    step = min(36, at.width // players)
    left = at.x + (at.width - step * players + 1) // 2
    for seat in range(players):
        _seat(sight, Region(left + seat * step, at.y, step - 1, at.height), seat)


def _seat(sight: Sight, at: Region, seat: int) -> None:
    canvas, words, facts, ink = sight.canvas, sight.words, sight.view["seats"][seat], seat_ink(seat)
    is_active = seat in sight.view["asked"]
    canvas.fill(at, "plain on felt")
    band = f"bold night on {ink}" if is_active else f"bold {ink} on raised"
    canvas.fill(Region(at.x, at.y, at.width, 1), band)
    pad = int(at.width > 18)
    inside = at.shrink((1, pad, 0, pad))
    score = _("{score}pt").format(score=facts["score"])
    canvas.text(inside.x, at.y, "▶" * is_active + sight.board.who(seat), band, inside.width - cell_len(score) - 1)
    canvas.text(inside.right - cell_len(score), at.y, score, band)
    width = inside.width - draw_small_board(sight, inside, facts["circles"]) - 1
    coins, markers = money(facts["coins"]), facts["score_parts"]["markers"]
    x = canvas.text(inside.x, inside.y, coins, "bold gold") + 1
    progress = f"{markers}/{LAST_MARKER}"
    progress = fitting(width - len(coins) - 1, _("{progress} clues").format(progress=progress), progress)
    canvas.text(x, inside.y, progress, "bold bad" if markers >= LAST_MARKER - 2 else "quiet")

    items = Counter(card for card in facts["held"] if card in words.codes)
    extras = {SPIRIT: len(facts["held"]) - items.total(), "?": facts["function_count"]}
    cards = [(f"{sign}{count}", "skill-ink") for sign, count in extras.items() if count]
    named = [(words.listing([item] * count), "paper") for item, count in items.items()]
    named += [(SPIRIT + words.name(card), "skill-ink") for card in facts["held"] if card not in items]
    if facts["function_count"]:
        named.append((_("{count} secret").format(count=facts["function_count"]), "skill-ink"))
    coded = [(f"{words.codes[item]}{count}", "paper") for item, count in items.items()]
    goods = Region(inside.x, inside.y + 1, width, inside.height - 1)
    is_roomy = len(_flow(goods, named)) == len(named)
    chips = (named if is_roomy else coded + cards) or [(_("no goods"), "outline")]
    places = _flow(goods, chips)
    for (x, y), (text, pen) in zip(places, chips, strict=False):
        canvas.text(x, y, text, pen)
    if len(places) < len(chips):
        canvas.text(goods.right, goods.bottom - 1, "…", "paper")
    canvas.spot(at, "v" if sight.decision else "", f"{sight.board.who(seat)}: {words.holdings(facts)}")


def _flow(at: Region, chips: list[tuple[str, str]]) -> list[tuple[int, int]]:
    """Where each chip goes, for as many as fit."""
    x, y, places = at.x, at.y, []
    for text, _pen in chips:
        if x + cell_len(text) > at.right:
            x, y = at.x, y + 1
        if y >= at.bottom or cell_len(text) > at.width:
            break
        places.append((x, y))
        x += cell_len(text) + 1
    return places


def draw_hand(sight: Sight, at: Region) -> None:
    canvas, words, seat = sight.canvas, sight.words, sight.shown_seat
    is_own = seat == sight.board.seat
    held = Counter(sight.view["seats"][seat]["held"] + (sight.view["functions"] if is_own else []))
    keys = card_keys(words, sight.view) if is_own else {}
    title = _("You hold") if is_own else _("{name} holds").format(name=sight.board.who(seat))
    x = canvas.text(at.x, at.y, title, f"bold {seat_ink(seat)}") + 1
    room = Region(x, at.y, at.right - x, at.height)
    if not held:
        canvas.text(x, at.y, _("nothing yet"), "quiet")

    def chips(limit: int) -> list[tuple[str, str]]:
        """Each kind of card and its text, with names cut to `limit`."""
        found = []
        for card, count in held.items():
            name = words.codes[card] if limit < 6 and card in words.codes else clip(words.name(card), limit)
            text = (keys.get(card, "") + SPIRIT if card not in words.codes else "") + name + f"×{count}" * (count > 1)
            found.append((f" {text} " if limit >= 9 else text, card))
        return found

    shown = chips(next((limit for limit in range(20, 0, -1) if len(_flow(room, chips(limit))) == len(held)), 0))
    for (x, y), (text, card) in zip(_flow(room, shown), shown, strict=False):
        key = keys.get(card, "")
        is_open = sight.offer(Region(x, y, cell_len(text), 1), key, words.describe(card))
        pen = "paper-ink on paper" if card in words.codes else "plain on skill"
        canvas.text(x, y, text, "bold night on gold" if sight.is_focus(key) else pen)
        if key and not sight.is_focus(key):
            canvas.text(x + text.index(key), y, key, "bold gold" if is_open else "quiet")
