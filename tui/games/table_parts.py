"""The parts of the table that look the same in every game: the header, the prompt, the history and the die."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.tui.games.board import Action, Board, EventLine, Prompt
from nightmarket.tui.i18n.language import _, named
from nightmarket.tui.widgets.canvas import Canvas, clip, first_that_fits, wrap
from nightmarket.tui.widgets.small_window import SMALLEST_WINDOW

DIE_WIDTH = 9
SETTINGS_KEY = "f2"
_PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}


def mark_pen(mark: str) -> str:
    return "quiet" if mark == _("bot") else "bold bad"


def key_name(key: str) -> str:
    names = {"enter": _("Enter"), "space": _("Space"), "escape": _("Esc"), "backspace": _("Bksp"), SETTINGS_KEY: "F2"}
    return names.get(key, key)


def draw_too_small(canvas: Canvas) -> None:
    width, height = canvas.region.size
    text = _("Please make the window bigger: the table needs {need} and has {have}. Your game is safe.")
    text = text.format(need=f"{SMALLEST_WINDOW.width}×{SMALLEST_WINDOW.height}", have=f"{width}×{height}")
    canvas.paragraph(Region(1, max(0, height // 2 - 2), width - 2, height), text, "gold", centred=True)


def draw_header(canvas: Canvas, board: Board, more_keys: Sequence[tuple[str, str]], lead: str = "") -> None:
    """`lead` goes before the goal, in place of the game's title and variants."""
    is_narrow = bool(more_keys or lead) and canvas.region.width < 100
    keys = [("q", _("Leave")), *([] if is_narrow else [("h", _("History"))]), ("?", _("Rules")), *more_keys]
    rest = draw_keys(canvas, keys)
    canvas.fill(rest, "paper on lantern")
    goals, variants = board.goals(), list(map(board.variant_name, board.setup.variants))
    if board.seat is None:
        goals = [*(_("Watching · {goal}").format(goal=goal).rstrip(" ·") for goal in goals), goals[-1]]
    if lead:
        wordings = [*([lead, goal] for goal in goals), [lead]]
    else:
        wordings = [[named(board.setup.game.title), goals[0], *variants]]
        wordings += [*([goal, *variants] for goal in goals[:2]), *([goal] for goal in goals)]
    texts = (" · ".join(filter(None, wording)) for wording in wordings if wording[0])
    canvas.text(1, 0, first_that_fits(rest.width - 2, *texts), "bold paper", rest.width - 2)


def draw_keys(canvas: Canvas, keys: Sequence[tuple[str, str]] = ()) -> Region:
    """Draw from the right end of the top row, and return the rest of it.

    The settings are always among them, since nothing else at a table changes the language.
    """
    right = canvas.region.width
    for key, label in [*keys, (SETTINGS_KEY, _("Settings"))]:
        text = f" {key_name(key)} {label} "
        right -= cell_len(text)
        canvas.text(right, 0, text, "paper on lantern")
        canvas.text(right + 1, 0, key_name(key), "bold gold")
        canvas.spot(Region(right, 0, cell_len(text), 1), key)
    return Region(0, 0, right, 1)


def draw_banner(canvas: Canvas, text: str, key: str = "") -> None:
    """In the header's place. A click on it presses `key`."""
    row = draw_keys(canvas)
    canvas.fill(row, "night on gold")
    canvas.centre(row, 0, text, "bold night")
    if key:
        canvas.spot(row, key)


def draw_clock(canvas: Canvas, row: Region, seconds: float, is_urgent: bool) -> Region:
    """Draw at the right end of `row`, and return the rest of it."""
    text = " {}:{:02} ".format(*divmod(ceil(seconds), 60))
    text = f" {_('Hurry!')}{text}" if is_urgent else text
    pen = "bold paper on lantern" if is_urgent else "bold gold on night"
    canvas.text(row.right - cell_len(text), row.y, text, pen)
    return row.shrink((0, cell_len(text) + 1, 0, 0))


def draw_prompt(canvas: Canvas, area: Region, prompt: Prompt, hint: str, ink: str) -> Region:
    """Draw the words, and return the row for the buttons.

    Nothing is clipped: a long hint or suggestion takes the title's row too, and then the bar grows upwards.
    """
    roomy = area.height > 3
    x, rows = 1 + 2 * roomy, 2 + roomy
    width = area.width - 2 * x
    title = [(line, f"bold {ink}") for line in wrap(prompt.title, width)]
    below = [(line, "skill-ink" if hint else "plain") for line in wrap(hint or prompt.detail, width) if line]
    lines = below if (hint or prompt.suggested) and len(below) > 1 and len(title + below) > rows else title + below
    area = area.grow((max(0, len(lines) - rows), 0, 0, 0))
    canvas.fill(area, "plain on raised")
    canvas.fill(Region(0, area.y, 1, area.height), ink, "▌")
    for y, (line, pen) in enumerate(lines, area.y + roomy):
        canvas.text(x, y, line, pen, width)
    return Region(x, area.bottom - 1 - roomy, width, 1)


def draw_buttons(canvas: Canvas, row: Region, prompt: Prompt, focus: str) -> Region:
    """Returns the rest of the row."""
    buttons = [action for action in prompt.actions if action.label]

    def keys(action: Action) -> str:
        if " " in action.key:  # no keyboard has it, so only Enter or a click presses it
            return key_name("enter") * (action.key == focus)
        name = key_name(action.key)
        return f"{key_name('enter')}/{name}" if action.key == focus else name

    def needed(limit: int) -> int:
        return sum(cell_len(keys(action)) + min(limit, cell_len(action.label)) + 4 for action in buttons) - 1

    limit = next((limit for limit in range(row.width, 1, -1) if needed(limit) <= row.width), 1)
    x = row.x
    for action in buttons:
        key_pen, pen = ("bold night on gold", "night") if action.key == focus else ("bold gold on outline", "plain")
        text = f" {keys(action)} {clip(action.label, limit)} "
        button = Region(x, row.y, cell_len(text), 1)
        canvas.fill(button, key_pen)
        canvas.text(x, row.y, text, pen)
        canvas.text(x + 1, row.y, keys(action), key_pen)
        canvas.spot(button, action.key, action.hint)
        x = button.right + 1
    return Region(x, row.y, max(0, row.right - x), 1)


def draw_tip(canvas: Canvas, row: Region, *wordings: str) -> None:
    """The first wording that fits, if any does."""
    canvas.text(row.x, row.y, first_that_fits(row.width, *wordings, ""), "gold")


def draw_history(canvas: Canvas, region: Region, history: Sequence[EventLine]) -> None:
    inside = canvas.box(region, "outline", title=_("History"), title_pen="quiet").shrink((0, 0, 0, 1))
    rows: list[tuple[str, str, str]] = []
    for age, event_line in enumerate(reversed(history[-inside.height :])):
        lines = wrap(event_line.text, inside.width - 2)
        if rows and len(rows) + len(lines) > inside.height:
            break
        pen = "quiet" if age and event_line.ink == "plain" else event_line.ink
        rows[:0] = [(" " if index else "·" if age else "›", line, pen) for index, line in enumerate(lines)]
    for y, (mark, line, pen) in enumerate(rows[: inside.height], inside.y):
        canvas.text(inside.x, y, f"{mark} {line}", pen)
    canvas.spot(region, "h")


def draw_die(canvas: Canvas, x: int, y: int, face: int) -> None:
    """Five rows high. As on a Taiwanese die, the one and the four are red."""
    canvas.text(x, y, "▄" * DIE_WIDTH, "paper")
    canvas.fill(Region(x, y + 1, DIE_WIDTH, 3), "paper-ink on paper")
    canvas.text(x, y + 4, "▀" * DIE_WIDTH, "paper")
    for pip in _PIPS[face]:
        row, column = divmod(int(pip), 3)
        canvas.text(x + 2 + 2 * column, y + 1 + row, "●", "lantern" if face in (1, 4) else "paper-ink")


def draw_lanterns(canvas: Canvas, area: Region) -> None:
    """A string of lanterns, three rows high, along the top of `area`."""
    canvas.text(area.x, area.y, "─" * area.width, "raised")
    for x in range(area.x + (area.width - 1) % 12 // 2 + 5, area.right - 5, 12):
        canvas.text(x + 1, area.y, "┬", "outline")
        canvas.text(x, area.y + 1, "▐█▌", "lantern")
        canvas.text(x + 1, area.y + 1, "≡", "gold on lantern")
        canvas.text(x + 1, area.y + 2, "'", "gold")


def open_panel(canvas: Canvas, at: Region, title: str, ink: str, rows: int = 7) -> Region:
    """Draw the frame, and return `rows` rows in the middle of it."""
    inside = canvas.box(at, ink, title=title, title_pen=f"bold {ink}")
    margin = max(0, inside.height - rows) // 2
    return inside.shrink((margin, 1, 0, 1))


def draw_lesson(canvas: Canvas, at: Region, lesson: str) -> None:
    canvas.paragraph(open_panel(canvas, at, _("How to play"), "skill-ink"), lesson)
    canvas.spot(at, "?")
