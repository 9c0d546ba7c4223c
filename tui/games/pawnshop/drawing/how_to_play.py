"""The game in a few numbered steps, shown until a newcomer's first move."""

from __future__ import annotations

from textual.geometry import Region

from nightmarket.tui.i18n.language import _
from nightmarket.tui.widgets.canvas import Canvas, wrap


def draw_lesson(canvas: Canvas, at: Region) -> None:
    inside = canvas.box(at, "skill-ink", title=_("How to play"), title_pen="bold skill-ink").shrink((0, 1, 0, 1))
    steps = [
        _("Buy the two items that a customer wants."),
        _("Serve them, for coins and a clue worth 1 point."),
        _("Cover a line with clues, and claim its quest."),
    ]
    keys = [_("Keys 1 to 5 buy goods."), _("A customer's letter buys the pair and serves them.")]
    blocks = [(str(number), wrap(step, inside.width - 2), "plain") for number, step in enumerate(steps, 1)]
    blocks.append(("", tuple(line for text in keys for line in wrap(text, inside.width - 2)), "skill-ink"))
    rows = sum(len(lines) for _number, lines, _pen in blocks)
    gap = int(rows + len(steps) <= inside.height)
    y = inside.y + max(0, inside.height - rows - gap * len(steps)) // 2
    for number, lines, pen in blocks:
        canvas.text(inside.x, y, number, "bold gold")
        for row, line in zip(range(y, inside.bottom), lines, strict=False):
            canvas.text(inside.x + 2, row, line, pen)
        y += len(lines) + gap
    canvas.spot(at, "?")
