"""Drawing clue boards, large and small, and the quests that their lines win."""

from __future__ import annotations

from itertools import pairwise

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.games.pawnshop.view import QuestView
from nightmarket.tui.games.pawnshop.card_text import CardText, gifts, points
from nightmarket.tui.games.pawnshop.drawing.context import DrawingContext
from nightmarket.tui.games.printed_text import with_printed_text
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import labelled, listed, money, sentences
from nightmarket.tui.theme.colours import seat_ink
from nightmarket.tui.widgets.canvas import DASHED, HEAVY, ROUND, first_that_fits

_STATUS_WIDTH = 12
_FEW_QUESTS = 3  # so few keep their perks in the smallest window


def place(circle: str) -> tuple[int, int]:
    """Its column and row, from 0."""
    return ord(circle[0]) - ord("a"), int(circle[1]) - 1


def board_size(words: CardText) -> tuple[int, int]:
    places = [place(circle) for circle in words.pack.circles]
    return max(column for column, _row in places) + 1, max(row for _column, row in places) + 1


def draw_small_board(context: DrawingContext, at: Region, covered: list[str]) -> int:
    """Draw against the right edge of `at`, and return the width taken."""
    words = context.words
    columns, rows = board_size(words)
    step = 2 if at.width >= 2 * columns + 11 and rows <= at.height else 1
    left = at.right - columns * step + step - 1
    inks = {place(circle): words.inks[words.colour_of[circle]] for circle in covered}
    for circle, colour in words.colour_of.items():
        column, row = place(circle)
        if rows <= at.height:
            sign = words.shape(colour) if circle in covered else "·"
            context.canvas.text(
                left + column * step, at.y + row, sign, inks[column, row] if circle in covered else "quiet"
            )
        else:  # two rows to a line
            upper, lower = (inks.get((column, row // 2 * 2 + half), "") for half in (0, 1))
            sign = "·▄▀█"[2 * bool(upper) + bool(lower)]
            context.canvas.text(left + column, at.y + row // 2, sign, upper or lower or "quiet")
    return at.right - left


def draw_board(context: DrawingContext, at: Region) -> None:
    canvas, words, seat = context.canvas, context.words, context.shown_seat
    facts, (columns, rows) = context.view["seats"][seat], board_size(words)
    offered = context.choices.circles() if context.choices else {}
    step_x = min(6, (at.width - 3) // columns)
    step_y = 3 if at.height >= 3 * rows + 3 else 2 if at.height >= 2 * rows else 1
    span = (rows - 1) * step_y + 1
    canvas.fill(at, "plain on felt")
    left = at.x + 4 + (at.width - 6 - (columns - 1) * step_x) // 2
    has_title = at.height >= span + 2
    has_legend = at.height >= span + 5
    top = at.y + 1 + has_title + (at.height - span - 1 - has_title - has_legend) // 2
    if has_legend:
        free, covered = (words.shape(words.pack.colours[0], filled) for filled in (False, True))
        legend = _("({free}) free  {covered} covered").format(free=free, covered=covered)
        canvas.centre(at, at.height - 1, legend, "quiet")
    if has_title:
        canvas.fill(Region(at.x, at.y, at.width, 1), "plain on raised")
        title = _("Your clue board") if seat == context.board.seat else context.board.who(seat)
        canvas.centre(at, 0, title, f"bold {seat_ink(seat)}")
    for column in range(columns):
        canvas.text(left + column * step_x, top - 1, chr(ord("a") + column), "quiet")
    for row in range(rows):
        canvas.text(left - 3, top + row * step_y, str(row + 1), "quiet")

    def centre_of(circle: str) -> tuple[int, int]:
        column, row = place(circle)
        return left + column * step_x, top + row * step_y

    for quest in context.view["quests"]:
        ink = "gold" if quest["right"] == seat else "quiet" if quest["right"] is None else "outline"
        edges = {"gold": HEAVY, "quiet": ROUND, "outline": DASHED}[ink]
        for (x1, y1), (x2, y2) in pairwise(map(centre_of, words.line(words.quests[quest["number"]]))):
            if y1 == y2:
                canvas.text(x1, y1, edges[4] * (x2 - x1), ink)
                continue
            for y in range(min(y1, y2) + 1, max(y1, y2)):
                stroke = edges[5] if x1 == x2 else "╲" if y2 > y1 else "╱"
                canvas.text(x1 + (x2 - x1) * (y - y1) // (y2 - y1), y, stroke, ink)
    for circle, colour in words.colour_of.items():
        (x, y), ink, key = centre_of(circle), words.inks[colour], offered.get(circle, "")
        quests = listed(str(quest.number) for quest in words.pack.quests if circle in words.line(quest))
        hint = (
            _("{circle} is covered, which scores 1 point.")
            if circle in facts["circles"]
            else _("{circle} takes a {colour} clue.")
        )
        through = _("Quests through it: {quests}.").format(quests=quests) if quests else _("No quest needs it.")
        hint = sentences(hint.format(circle=circle, colour=words.colour(colour)), through)
        if context.offer(Region(x - 1, y, 3, 1), key, with_printed_text(hint, words.pack, colour, "colours")):
            tail, pen = ("◀", "bold night on gold") if context.is_focus(key) else (" ", "bold night on plain")
            canvas.text(x - 1, y, f"{key if len(key) == 1 else '·'}{words.shape(colour, False)}{tail}", pen)
        elif circle in facts["circles"]:
            canvas.text(x - 1, y, f" {words.shape(colour)} ", f"bold night on {ink}")
        else:
            canvas.text(x - 1, y, f"({words.shape(colour, False)})", ink)


def draw_quests(context: DrawingContext, at: Region) -> None:
    quests = context.view["quests"]
    if not quests:
        return
    is_brief = (context.is_brief and len(quests) > _FEW_QUESTS) or len(quests) > at.height
    columns = 1 + is_brief
    rows = -(-len(quests) // columns)
    if is_brief and at.height > rows + 1:
        at = at.shrink((1, 0, 0, 0))
    if at.height > rows:
        _heading(context, at, is_brief)
        at = at.shrink((1, 0, 0, 0))
    lines, width = 1 + (not is_brief and at.height >= 2 * rows), at.width // columns
    for index, quest in enumerate(quests):
        column, row = divmod(index, rows)
        place = Region(at.x + column * width, at.y + row * lines, width - columns + 1, lines)
        _quest(context, place, quest, is_brief)


def _heading(context: DrawingContext, at: Region, is_brief: bool) -> None:
    x = context.canvas.text(at.x, at.y, _("Quests"), "bold gold") + 2
    numbers = [quest["number"] for quest in context.view["quests"]]
    wordings = [
        _("Be first to cover a line. #{number} costs {cost} and scores {points}."),
        _("Cover a line first; #{number} costs {cost}, scores {points}"),
    ]
    if is_brief:
        wordings = [_("#{number} costs {cost}, scores {points} · Tab for perks")]
    wordings.append(_("#{number} costs {cost} and scores {points}"))
    number = numbers[(len(numbers) - 1) // 2]
    texts = (text.format(number=number, cost=money(number), points=points(number)) for text in wordings)
    context.canvas.text(x, at.y, first_that_fits(at.right - x, *texts, ""), "quiet")


def explain_quest(context: DrawingContext, facts: QuestView) -> str:
    words, number, holder = context.words, facts["number"], facts["right"]
    quest = words.quests[number]
    if holder is None:
        covered = context.view["seats"][context.shown_seat]["circles"]
        lacking = [circle for circle in words.line(quest) if circle not in covered]
        state = _("Still to cover: {circles}.").format(circles=" ".join(lacking))
    else:
        state = _("Claimed by {name}.") if facts["claimed"] else _("Kept for {name}, and not paid for yet.")
        state = state.format(name=context.board.whom(holder))
    text = _("Quest {number} costs {cost} and scores {points}; {gifts}.")
    text = text.format(number=number, cost=money(number), points=points(number), gifts=gifts(quest))
    if name := words.quest_name(quest):
        text = labelled(name, text)
    text = sentences(text, state)
    return with_printed_text(text, words.pack, number, "quests")


def _quest(context: DrawingContext, at: Region, facts: QuestView, is_brief: bool) -> None:
    canvas, words, number, holder = context.canvas, context.words, facts["number"], facts["right"]
    quest, key = words.quests[number], f"claim {number}"
    is_open = context.scene.prompt is not None and context.scene.prompt.action(key) is not None
    canvas.spot(at, key if is_open else "", explain_quest(context, facts))
    is_lost = holder not in (None, context.shown_seat)
    is_lit = context.is_focus(key)
    canvas.text(at.x, at.y, f"{'›' if is_lit else '#'}{number} ", "bold night on gold" if is_open else "bold gold")
    longest = max(len(words.line(other)) for other in words.pack.quests)
    step = 6 if canvas.is_ascii else 4
    status = "" if holder is None else _status(context, facts, holder, is_open)
    is_spelt = at.width >= (step * longest + 3 if is_brief else 4 * longest + 36)
    width = longest + 7
    if is_spelt:  # a short line lends its spare room to a long perk
        spare = at.width - 4 - cell_len(gifts(quest, brief=True))
        width = max(step * len(words.line(quest)), min(step * longest, spare))
    line = Region(at.x + 4, at.y, max(_STATUS_WIDTH, width, cell_len(status) + 1), 1)
    if holder is None:
        _line(context, line, words.line(quest), is_spelt)
    else:  # the race for its circles is over
        canvas.text(line.x, at.y, status, f"bold {seat_ink(holder)}", at.width - 4)
    if is_brief:
        return
    room, pen = at.right - line.right, "quiet" if is_lost else "plain"
    perks = gifts(quest), gifts(quest, brief=True), _("Tab for perks"), ""
    if at.height > 1:
        canvas.text(line.right, at.y, words.quest_name(quest), f"bold {pen}", room)
        canvas.text(line.x, at.y + 1, first_that_fits(at.width - 4, *perks), "quiet")
    else:
        canvas.text(line.right, at.y, first_that_fits(room, *perks), pen)


def _status(context: DrawingContext, facts: QuestView, holder: int, is_open: bool) -> str:
    if is_open:
        return _("claim it!")
    if facts["claimed"]:
        return _("✓ {name}").format(name=context.board.who(holder))
    return _("kept for {name}").format(name=context.board.whom(holder))


def _line(context: DrawingContext, at: Region, circles: list[str], is_spelt: bool) -> None:
    """A quest's circles: each by name, or only their shapes and the two ends."""
    canvas, words, x = context.canvas, context.words, at.x
    covered = context.view["seats"][context.shown_seat]["circles"]
    for circle in circles:
        colour = words.colour_of[circle]
        pen = f"bold night on {words.inks[colour]}" if circle in covered else words.inks[colour]
        text = words.shape(colour, circle in covered)
        if is_spelt and canvas.is_ascii:  # a shape is then a letter, and would read as part of the circle's name
            text = f"{circle}[{text}]" if circle in covered else f"{circle}({text})"
        elif is_spelt:
            text += circle
        x = canvas.text(x, at.y, text, pen) + is_spelt
    if not is_spelt:
        canvas.text(at.right - 6, at.y, "-".join(dict.fromkeys([circles[0], circles[-1]])), "quiet")
