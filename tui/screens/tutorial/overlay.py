"""Painting a lesson over the table: what it is about is lit, and its card lies beside that."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.tui.games import table_parts
from nightmarket.tui.games.board import Scene
from nightmarket.tui.i18n.game_text import game_text
from nightmarket.tui.i18n.language import _
from nightmarket.tui.screens.table.painting import TablePainter
from nightmarket.tui.screens.table.results import Results
from nightmarket.tui.screens.tutorial.script_runner import ScriptRunner
from nightmarket.tui.widgets.canvas import HEAVY, ROUND, Canvas, wrap

_TALLEST = 18  # rows of a card that has a whole column to itself
_MARK_PEN = "bold gold on night"
_DOUBLE = "╔╗╝╚═║"


@dataclass(frozen=True)
class LessonCard:
    """What the tutorial says now, in the player's language."""

    title: str
    text: str
    task: str
    show: Sequence[str]
    ink: str = "skill-ink"

    def lines(self, width: int) -> list[tuple[str, str]]:
        task = [(f"{' ' if row else '▶'} {line}", "bold gold") for row, line in enumerate(wrap(self.task, width - 2))]
        return [(line, "plain") for line in wrap(self.text, width)] + task


def place_card(card: LessonCard, parts: Mapping[str, Region], places: Sequence[str]) -> Region:
    """The first of `places` that holds the card and hides nothing that it talks about, or else the nearest to that."""
    lit = [parts[name] for name in card.show if name in parts]

    def faults(place: Region) -> tuple[int, int]:
        return max(0, len(card.lines(place.width - 4)) + 2 - place.height), sum(map(place.overlaps, lit))

    place = min([parts[name] for name in places if name in parts] or parts.values(), key=faults)
    height = max(len(card.lines(place.width - 4)) + 2, min(place.height, _TALLEST))
    return Region(place.x, place.bottom - height, place.width, height)


def draw_spotlight(canvas: Canvas, area: Region, lit: Sequence[Region], card: Region) -> None:
    """Dim all but `lit`, and mark that, so that it stands out without colour too. Nothing around it is covered."""

    def is_free(x: int, y: int) -> bool:
        is_dark = area.contains(x, y) and not any(region.contains(x, y) for region in [*lit, card])
        return is_dark and (x, y) in blanks

    blanks = {(x, y) for y in area.line_range for x, char in enumerate(canvas.rows[y][0]) if char == " "}
    for y in area.line_range:
        _chars, inks, backgrounds = canvas.rows[y]
        kept = [(region, inks[region.x : region.right], backgrounds[region.x : region.right]) for region in lit]
        inks[:], backgrounds[:] = ["outline"] * len(inks), ["night"] * len(inks)
        for region, own_inks, own_backgrounds in kept:
            if y in region.line_range:
                inks[region.x : region.right], backgrounds[region.x : region.right] = own_inks, own_backgrounds
    # Brackets and not frames: on a full table, a frame's top and bottom would strike through the neighbours' words.
    for region in lit:
        sides = [(region.x - 1, ("╔", "╚", "▶")), (region.right, ("╗", "╝", "◀"))]
        sides = [(x, signs) for x, signs in sides if all(is_free(x, y) for y in region.line_range)]
        for x, (top, bottom, only) in sides:
            for y, sign in enumerate(only if region.height == 1 else top + "║" * (region.height - 2) + bottom):
                canvas.text(x, region.y + y, sign, _MARK_PEN)
        if not sides:
            _double_edges(canvas, region)


def _double_edges(canvas: Canvas, region: Region) -> None:
    """For a part that has no room for brackets. A heavy edge is the focus, and stays unless there is no other."""
    rows = [canvas.rows[y][0] for y in region.line_range]
    edges = ROUND if ROUND[2] in rows[-1][region.x : region.right] else HEAVY
    doubled = dict(zip(edges, _DOUBLE, strict=True))
    for chars in rows:
        chars[region.x : region.right] = [doubled.get(char, char) for char in chars[region.x : region.right]]


def draw_card(canvas: Canvas, at: Region, card: LessonCard, number: int, steps: int) -> None:
    edge = f"{card.ink} on felt"
    inside = canvas.box(at, edge, HEAVY, card.title, f"bold night on {card.ink}").shrink((0, 1, 0, 1))
    canvas.spot(at)
    lines = card.lines(inside.width)
    if len(lines) < inside.height:
        lines.insert(len(wrap(card.text, inside.width)), ("", "plain"))
    for y, (line, pen) in enumerate(lines, inside.y + (inside.height - len(lines)) // 2):
        canvas.text(inside.x, y, line, pen)
    count = f" {_('Step {number} of {steps}').format(number=number, steps=steps)} "
    canvas.text(at.right - 2 - cell_len(count), at.bottom - 1, count, edge)


class TutorialPainter(TablePainter):
    """Paints the table as ever, and then the present card."""

    def __init__(self, table: TablePainter, runner: ScriptRunner, card: Callable[[], LessonCard | None]) -> None:
        super().__init__(table.pacer, table.presence, table.chat, table.people, table.inspect_cursor)
        self.lit: list[Region] = []
        self.card_region: Region | None = None
        self._runner = runner
        self._card = card

    def draw_header(self, canvas: Canvas, keys: Sequence[tuple[str, str]]) -> None:
        steps = len(self._runner.script.steps)
        lead = _("Tutorial {number}/{steps}").format(number=min(steps, self._runner.index + 1), steps=steps)
        table_parts.draw_header(canvas, self.pacer.board, keys, lead)

    def draw_board(self, canvas: Canvas, area: Region, scene: Scene) -> None:
        super().draw_board(canvas, area, scene)
        self.lit, self.card_region = [], None
        card, script = self._card(), self._runner.script
        if card is None or scene.is_inspecting:
            return
        self.lit = [scene.parts[name] for name in card.show if name in scene.parts]
        self.card_region = place_card(card, scene.parts, script.places)
        draw_spotlight(canvas, area, self.lit, self.card_region)
        draw_card(canvas, self.card_region, card, self._runner.index + 1, len(script.steps))

    def draw_results(self, canvas: Canvas, area: Region, results: Results) -> None:
        width = min(area.width - 2, 92)
        lines = [
            f"{' ' if row else '✓'} {line}"
            for point in self._runner.script.recap
            for row, line in enumerate(wrap(game_text(self.pacer.board.setup.game.name, point), width - 6))
        ]
        spare = max(0, area.height - results.least_height() - len(lines) - 2)
        top = area.y + spare // 2
        if spare >= 8:
            table_parts.draw_lanterns(canvas, area)
        results.draw(canvas, Region(area.x, top, area.width, results.least_height()), has_notes=False)
        recap = Region(area.x + (area.width - width) // 2, top + results.least_height(), width, len(lines) + 2)
        inside = canvas.box(recap, "skill-ink on felt", title=_("Take this with you"))
        for y, line in enumerate(lines, inside.y):
            canvas.text(inside.x + 1, y, line)
