"""The inside of a card, which looks the same in its row and on top of its deck."""

from __future__ import annotations

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.tui.games.pawnshop.card_text import SPIRIT, effect
from nightmarket.tui.games.pawnshop.drawing import item_pictures
from nightmarket.tui.games.pawnshop.drawing.context import DrawingContext
from nightmarket.tui.i18n.language import _
from nightmarket.tui.widgets.canvas import wrap


def draw_colour_band(context: DrawingContext, inside: Region, colour: str) -> None:
    """With the word "clue" if every colour has room for it: a name alone can read as a third thing wanted."""
    words = context.words
    texts = {each: _("{colour} clue").format(colour=words.colour(each)) for each in words.pack.colours}
    has_room = max(map(cell_len, texts.values())) <= inside.width
    context.canvas.fill(Region(inside.x, inside.y, inside.width, 1), f"night on {words.inks[colour]}")
    context.canvas.centre(inside, 0, texts[colour] if has_room else words.colour(colour), "bold night")


def draw_face(context: DrawingContext, inside: Region, card: str, ink: str) -> None:
    """A card's name, with its picture or its effect if there is room."""
    canvas, facts, title = context.canvas, context.words.cards[card], _title(context, card, inside.width)
    if needs_two_lines(context, inside, card):
        lines = wrap(title, inside.width)
        for row, line in enumerate([lines[0], title.removeprefix(lines[0]).strip()]):
            canvas.centre(inside, row, line, f"bold {ink}")
    elif inside.height <= item_pictures.HEIGHT:
        canvas.centre(inside, 0, title, f"bold {ink}")
        if facts.effect and inside.height > 1:
            canvas.centre(inside, 1, effect(facts, brief=True), ink)
    elif facts.effect:
        canvas.centre(inside, 1, title, f"bold {ink}")
        is_too_long = len(wrap(effect(facts), inside.width)) > inside.height - 2
        canvas.paragraph(inside.shrink((2, 0, 0, 0)), effect(facts, brief=is_too_long), ink, centred=True)
    elif picture := item_pictures.picture(card, canvas.is_ascii):
        for row, line in enumerate(picture):
            canvas.centre(inside, row, line, ink)
        canvas.centre(inside, item_pictures.HEIGHT, title, f"bold {ink}")
    else:
        lines = wrap(context.words.name(card), inside.width - 2)[: inside.height]
        for row, line in enumerate(lines, (inside.height - len(lines)) // 2):
            canvas.centre(inside, row, line, f"bold {ink}")


def needs_two_lines(context: DrawingContext, inside: Region, card: str) -> bool:
    """Whether a long name takes the second and last line of its card."""
    return inside.height == 2 and cell_len(_title(context, card, inside.width)) > inside.width


def _title(context: DrawingContext, card: str, width: int) -> str:
    return (f"{SPIRIT} " if context.words.cards[card].effect else "") + context.words.name(card, width)
