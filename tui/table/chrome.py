"""The parts of the table that look the same in every game: the header, the prompt, the history and the die."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.tui.canvas import Canvas, clip, fitting, wrap
from nightmarket.tui.language import _, named
from nightmarket.tui.table.board import Action, Beat, Board, Prompt

LEAST_WIDTH, LEAST_HEIGHT = 80, 24
DIE_WIDTH = 9
_PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}


def seat_ink(seat: int) -> str:
    return f"seat-{seat % 6}"


def mark_pen(mark: str) -> str:
    return "quiet" if mark == _("bot") else "bold bad"


def key_name(key: str) -> str:
    return {"enter": _("Enter"), "space": _("Space"), "escape": _("Esc"), "backspace": _("Bksp")}.get(key, key)


def draw_too_small(canvas: Canvas) -> None:
    width, height = canvas.region.size
    text = _("Please make the window bigger: the table needs {need} and has {have}. Your game is safe.")
    text = text.format(need=f"{LEAST_WIDTH}×{LEAST_HEIGHT}", have=f"{width}×{height}")
    canvas.paragraph(Region(1, max(0, height // 2 - 2), width - 2, height), text, "gold", centred=True)


def draw_header(canvas: Canvas, board: Board, more_keys: Sequence[tuple[str, str]]) -> None:
    right = canvas.region.width
    canvas.fill(Region(0, 0, right, 1), "paper on lantern")
    is_tight = bool(more_keys) and right < 100
    history = [] if is_tight else [("h", _("History"))]
    right -= is_tight
    for key, label in (("q", _("Leave")), *history, ("?", _("Rules")), *more_keys):
        width = cell_len(label) + 4 - is_tight
        right -= width
        canvas.text(canvas.text(right + 1, 0, key, "bold gold") + 1, 0, label, "paper")
        canvas.spot(Region(right, 0, width, 1), key)
    parts = [board.goal(), *board.setup.variants]
    if board.seat is None:
        parts[0] = fitting(right - 2, _("Watching · {goal}").format(goal=parts[0]), parts[0])
    texts = [" · ".join(shown) for shown in ([named(board.setup.game.title), *parts], parts, parts[:1])]
    canvas.text(1, 0, fitting(right - 2, *texts), "bold paper", right - 2)


def draw_banner(canvas: Canvas, text: str) -> None:
    """In the header's place."""
    row = Region(0, 0, canvas.region.width, 1)
    canvas.fill(row, "night on gold")
    canvas.centre(row, 0, text, "bold night")


def draw_clock(canvas: Canvas, row: Region, seconds: float, is_urgent: bool) -> Region:
    """Draw at the right end of `row`, and return the rest of it."""
    text = " {}:{:02} ".format(*divmod(ceil(seconds), 60))
    text = _(" Hurry!") + text if is_urgent else text
    pen = "bold paper on lantern" if is_urgent else "bold gold on night"
    canvas.text(row.right - cell_len(text), row.y, text, pen)
    return row.shrink((0, cell_len(text) + 1, 0, 0))


def draw_prompt(canvas: Canvas, area: Region, prompt: Prompt, hint: str, ink: str) -> Region:
    """Draw the words, and return the row for the buttons."""
    canvas.fill(area, "plain on raised")
    canvas.fill(Region(0, area.y, 1, area.height), ink, "▌")
    roomy = area.height > 3
    x, y = 1 + 2 * roomy, area.y + roomy
    width = area.width - 2 * x
    canvas.text(x, y, prompt.title, f"bold {ink}", width)
    overflow = " ".join(wrap(prompt.title, width)[1:])
    if overflow and not prompt.detail:
        canvas.fill(Region(x, y, width, 1), "plain")
        canvas.paragraph(Region(x, y, width, 2), prompt.title, f"bold {ink}")
    else:
        canvas.text(x, y + 1, hint or prompt.detail, "skill-ink" if hint else "plain", width)
    return Region(x, y + 2 + roomy, width, 1)


def draw_buttons(canvas: Canvas, row: Region, prompt: Prompt, focus: str) -> None:
    buttons = [action for action in prompt.actions if action.label]

    def keys(action: Action) -> str:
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
    if focus and all(action.key != focus for action in buttons):
        advice = _("←→ choose · Enter picks · or press its key, or click")
        canvas.text(x, row.y, fitting(row.right - x, advice, _("←→ choose · Enter picks"), ""), "gold")


def draw_history(canvas: Canvas, region: Region, history: Sequence[Beat]) -> None:
    inside = canvas.box(region, "outline", title=_("History"), title_pen="quiet").shrink((0, 0, 0, 1))
    rows: list[tuple[str, str, str]] = []
    for age, beat in enumerate(reversed(history[-inside.height :])):
        lines = wrap(beat.text, inside.width - 2)
        if len(rows) + len(lines) > inside.height:
            break
        pen = "quiet" if age and beat.ink == "plain" else beat.ink
        rows[:0] = [(" " if index else "·" if age else "›", line, pen) for index, line in enumerate(lines)]
    for y, (mark, line, pen) in enumerate(rows, inside.y):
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
