"""Drawing what each seat has, and the player's own goods and cards."""

from __future__ import annotations

from collections import Counter

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.games.pawnshop.turns import LAST_MARKER
from nightmarket.games.pawnshop.view import SeatView
from nightmarket.tui.canvas import clip, fitting
from nightmarket.tui.language import _
from nightmarket.tui.pawnshop.clues import draw_small_board
from nightmarket.tui.pawnshop.decision import card_keys
from nightmarket.tui.pawnshop.sight import Sight
from nightmarket.tui.pawnshop.words import SPIRIT, Words
from nightmarket.tui.table.chrome import mark_pen, seat_ink
from nightmarket.tui.table.words import money


def draw_seats(sight: Sight, at: Region) -> None:
    players = len(sight.view["seats"])
    step = min(36, at.width // players)
    left = at.x + (at.width - step * players + 1) // 2
    sight.scene.parts["seats"] = Region(left, at.y, step * players - 1, at.height)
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
    name, room = "▶" * is_active + sight.board.who(seat), inside.width - cell_len(score) - 1
    x, mark = canvas.text(inside.x, at.y, name, band, room), sight.scene.marks.get(seat, "")
    is_mark_below = bool(mark) and cell_len(f"{name} {mark}") > room
    if mark and not is_mark_below:
        canvas.text(x + 1, at.y, mark, "night" if is_active else mark_pen(mark))
    canvas.text(inside.right - cell_len(score), at.y, score, band)
    width = inside.width - draw_small_board(sight, inside, facts["circles"]) - 1
    coins, markers = money(facts["coins"]), facts["score_parts"]["markers"]
    x = canvas.text(inside.x, inside.y, coins, "bold gold") + 1
    progress = f"{markers}/{LAST_MARKER}"
    progress = fitting(width - len(coins) - 1, _("{progress} clues").format(progress=progress), progress)
    canvas.text(x, inside.y, progress, "bold bad" if markers >= LAST_MARKER - 2 else "quiet")

    goods = Region(inside.x, inside.y + 1, width + 1, inside.height - 1 - is_mark_below)
    if is_mark_below:
        canvas.text(goods.x, goods.bottom, mark, mark_pen(mark))
    chips = _goods(words, facts, goods)
    for (x, y), (text, pen) in zip(_flow(goods, chips), chips, strict=False):
        canvas.text(x, y, text, pen)
    hint = _("{name}: {coins}. Goods: {holdings}").format(
        name=sight.board.who(seat), coins=coins, holdings=words.holdings(facts)
    )
    if facts["circles"]:
        hint += " " + _("Covered: {circles}.").format(circles=" ".join(facts["circles"]))
    if facts["function_count"]:
        hint += " " + _("Secret function cards: {count}.").format(count=facts["function_count"])
    canvas.spot(at, "v" if sight.decision else "", hint)
    sight.scene.parts[f"seat {seat + 1}"] = at


def _goods(words: Words, facts: SeatView, at: Region) -> list[tuple[str, str]]:
    """A seat's cards by name, as many as fit, and then a count of the rest."""
    held = Counter(facts["held"]).most_common()
    secrets = facts["function_count"]
    chips: list[tuple[str, str]] = []
    for width in (at.width, 0):
        chips = []
        for card, count in held:
            sign, pen = ("", "paper") if card in words.codes else (SPIRIT, "skill-ink")
            times = f"×{count}" * (count > 1)
            chips.append((clip(sign + words.name(card, width - len(times)), at.width - len(times)) + times, pen))
        chips += [(_("{count} secret").format(count=secrets), "skill-ink")] * bool(secrets)
        if len(_flow(at, chips)) == len(chips):
            return chips or [(_("no goods"), "outline")]
    for kept in range(len(chips) - 1, -1, -1):
        rest = sum(count for _card, count in held[kept:]) + secrets
        shown = [*chips[:kept], (_("+{count} more").format(count=rest), "quiet")]
        if len(_flow(at, shown)) == len(shown):
            return shown
    return []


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

    def lead(card: str) -> str:
        """A card shows its key only while it can be played."""
        key = keys.get(card, "")
        action = sight.scene.prompt.action(key) if sight.scene.prompt else None
        return "›" * sight.is_focus(key) + key if action and action.available else ""

    def chips(limit: int) -> list[tuple[str, str]]:
        """Each kind of card and its text, with names cut to `limit`."""
        found = []
        for card, count in held.items():
            name = words.codes[card] if limit < 4 and card in words.codes else clip(words.name(card, limit), limit)
            text = (lead(card) + SPIRIT if card not in words.codes else "") + name + f"×{count}" * (count > 1)
            found.append((f" {text} " if limit >= 9 else text, card))
        return found

    shown = chips(next((limit for limit in range(20, 0, -1) if len(_flow(room, chips(limit))) == len(held)), 0))
    for (x, y), (text, card) in zip(_flow(room, shown), shown, strict=False):
        key = keys.get(card, "")
        is_open = sight.offer(Region(x, y, cell_len(text), 1), key, words.explain(card, sight.view))
        pen = "paper-ink on paper" if card in words.codes else "plain on skill"
        canvas.text(x, y, text, "bold night on gold" if sight.is_focus(key) else pen)
        if is_open and not sight.is_focus(key):
            canvas.text(x + text.index(key), y, key, "bold gold")
