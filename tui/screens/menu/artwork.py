"""The title in lights, and a stall for each game."""

from __future__ import annotations

from textual.content import Content
from textual.widget import Widget

from nightmarket.games.base import Game
from nightmarket.games.catalogue import installed_games
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import listed
from nightmarket.tui.theme.terminal import Look, look_of
from nightmarket.tui.widgets.labels import centred, cut, full_title, quiet_lines, short_title, summary_of
from nightmarket.tui.widgets.panels import lines
from nightmarket.tui.widgets.pixel_art import Picture, paints

# Each row has its own paint, so the letters glow from cream to orange.
TITLE = (
    "c   c ccc  ccc c  c ccccc    c   c  cc  ccc  c  c cccc ccccc",
    "yy  y  y  y    y  y   y      yy yy y  y y  y y y  y      y  ",
    "g g g  g  g gg gggg   g      g g g gggg ggg  gg   ggg    g  ",
    "a  aa  a  a  a a  a   a      a   a a  a a a  a a  a      a  ",
    "o   o ooo  ooo o  o   o      o   o o  o o  o o  o oooo   o  ",
)
BY_DAY = str.maketrans("cygao", "oorrd")  # cream and yellow would be lost on white
ASCII_TITLE = (
    r"      ___   __         ___                 __         ___  ___",
    r"|\ |   |   / _   |__|   |     |\/|   /\   |__)  |_/  |__    | ",
    r"| \|  _|_  \__|  |  |   |     |  |  /--\  |  \  | \  |___   | ",
)
STALL_WIDTH, NARROWEST_STALL = 56, 24
STRIPE = 4


class TitleArt(Widget):
    def render(self) -> Content:
        width, rows = self.size
        scale = min(width // len(TITLE[0]), 2 * rows // len(TITLE))
        if scale < 1:
            return centred(Content.styled(self.app.title, "bold $accent"), width)
        look = look_of(self.app)
        scene = Picture(width, rows, look)
        left = (width - scale * len(TITLE[0])) // 2
        if not look.draws_in_ascii:
            scene.paint(left, 0, [row.translate(BY_DAY) for row in TITLE] if look.is_light else TITLE, scale)
        elif rows < len(TITLE):
            scene.sketch((width - len(ASCII_TITLE[0])) // 2, 0, ASCII_TITLE, "y")
        else:
            scene.sketch(left, 0, ["".join((dot if dot == " " else "#") * scale for dot in row) for row in TITLE], "y")
        return scene.content()


class GameStalls(Widget):
    def render(self) -> Content:
        width, rows = self.size
        games, look = list(installed_games().values()), look_of(self.app)
        count = max(1, min(len(games), width // (NARROWEST_STALL + 2)))
        each = max(2 * STRIPE, min(STALL_WIDTH, width // count - 2) // STRIPE * STRIPE)
        signs = [_sign(game, each - 4, look) for game in games[:count]]
        if len(games) > count:
            signs[-1] = _sign_of_the_rest(games[count - 1 :], each - 4)
        stalls = [_stall(sign, each, rows, look) for sign in signs]
        return lines(centred(Content("  ").join(row), width) for row in zip(*stalls, strict=True))


def _sign(game: Game, width: int, look: Look) -> list[Content]:
    title = full_title(game, look.is_ascii)
    if title.cell_length > width:
        title = Content.styled(short_title(game.name), "bold")
    seats = _("{least} to {most} players").format(least=game.min_players, most=game.max_players)
    return [title, *quiet_lines(summary_of(game), width - 2), *quiet_lines(seats, width)]


def _sign_of_the_rest(games: list[Game], width: int) -> list[Content]:
    heading = Content.styled(_("{count} more games").format(count=len(games)), "bold")
    return [heading, *quiet_lines(listed(short_title(game.name) for game in games), width - 2)]


def _stall(sign: list[Content], width: int, rows: int, look: Look) -> list[Content]:
    stripes = ["ry"[index % 2] for index in range(width // STRIPE)]
    cloth = "".join(paint * STRIPE for paint in stripes)
    hem = "".join(f" {paint * (STRIPE - 2)} " for paint in stripes)
    picture = [f"  {cloth[2:-2]}", f" {cloth[1:-1]}", cloth, hem] if rows > 7 else [cloth, hem]
    awning = Picture(width, len(picture) // 2, look)
    if look.has_pixels:
        awning.paint(0, 0, picture)
    else:
        for index, paint in enumerate(stripes):
            awning.sketch(index * STRIPE, 0, ["////" if index % 2 else "____", "\\__/"][-(len(picture) // 2) :], paint)

    inside = width - 4
    room = max(0, rows - len(picture) // 2 - 1)
    if len(sign) > room + 1 > 1:  # more is lost than the last row
        sign = [*sign[: room - 1], cut(sign[room - 1] + Content.styled("…", "$ink-quiet"), inside)]
    sign = [Content()] * (max(0, room - len(sign)) // 2) + sign + [Content()] * room
    wood = paints(look)["b"]
    post = Content.styled("│" if look.draws_in_ascii else "┃", wood)
    front = [Content.assemble(" ", post, centred(line, inside), post, " ") for line in sign[:room]]
    return [*awning.content().split(), *front, Content.styled(("=" if look.draws_in_ascii else "▀") * width, wood)]
