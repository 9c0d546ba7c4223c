"""The title in lights, and a stall for each game."""

from __future__ import annotations

from textual.content import Content
from textual.widget import Widget

from nightmarket.games.base import Game
from nightmarket.games.catalogue import GAMES
from nightmarket.tui.language import _
from nightmarket.tui.shell.keys import lines
from nightmarket.tui.shell.scenery import PAINTS, Picture
from nightmarket.tui.shell.titles import centred, full_title, quiet_lines

# Each row has its own paint, so the letters glow from cream to orange.
TITLE = (
    "c   c ccc  ccc c  c ccccc    c   c  cc  ccc  c  c cccc ccccc",
    "yy  y  y  y    y  y   y      yy yy y  y y  y y y  y      y  ",
    "g g g  g  g gg gggg   g      g g g gggg ggg  gg   ggg    g  ",
    "a  aa  a  a  a a  a   a      a   a a  a a a  a a  a      a  ",
    "o   o ooo  ooo o  o   o      o   o o  o o  o o  o oooo   o  ",
)
STALL_WIDTH = 56
STRIPE = 4


class Title(Widget):
    def render(self) -> Content:
        width, rows = self.size
        scale = min(width // len(TITLE[0]), 2 * rows // len(TITLE))
        if scale < 1:
            return centred(Content.styled(self.app.title, "bold $accent"), width)
        scene = Picture(width, rows)
        scene.paint((width - scale * len(TITLE[0])) // 2, 0, TITLE, scale)
        return scene.content()


class Stalls(Widget):
    def render(self) -> Content:
        width, rows = self.size
        each = max(2 * STRIPE, min(STALL_WIDTH, width // len(GAMES) - 2) // STRIPE * STRIPE)
        stalls = [_stall(game, each, rows) for game in GAMES.values()]
        return lines(centred(Content("  ").join(row), width) for row in zip(*stalls, strict=True))


def _stall(game: Game, width: int, rows: int) -> list[Content]:
    stripes = ["ry"[index % 2] for index in range(width // STRIPE)]
    cloth = "".join(paint * STRIPE for paint in stripes)
    hem = "".join(f" {paint * (STRIPE - 2)} " for paint in stripes)
    picture = [f"  {cloth[2:-2]}", f" {cloth[1:-1]}", cloth, hem] if rows > 7 else [cloth, hem]
    awning = Picture(width, len(picture) // 2)
    awning.paint(0, 0, picture)

    inside = width - 4
    seats = _("{least} to {most} players").format(least=game.min_players, most=game.max_players)
    sign = [full_title(game), *quiet_lines(_(game.summary), inside - 2), *quiet_lines(seats, inside)]
    room = max(0, rows - len(picture) // 2 - 1)
    sign = [Content()] * (max(0, room - len(sign)) // 2) + sign + [Content()] * room
    post = Content.styled("┃", PAINTS["b"])
    front = [Content.assemble(" ", post, centred(line, inside), post, " ") for line in sign[:room]]
    return [*awning.content().split(), *front, Content.styled("▀" * width, PAINTS["b"])]
