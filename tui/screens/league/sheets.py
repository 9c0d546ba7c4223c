"""The League screen's two pages, drawn."""

from __future__ import annotations

from collections.abc import Collection

from textual.geometry import Region

from nightmarket.tui.client.league_data import LeagueEntrant, LeagueInfo, RecentGame
from nightmarket.tui.i18n.language import _, ngettext
from nightmarket.tui.i18n.prose import sentences
from nightmarket.tui.widgets.canvas import Canvas
from nightmarket.tui.widgets.labels import short_title, table_options
from nightmarket.tui.widgets.rating_chart import (
    ChartRow,
    abridged,
    chart_legend,
    draw_rating_chart,
    draw_right_aligned,
)

NUMBER_WIDTH = 11


def league_table(league: LeagueInfo) -> str:
    seats = _("{count} seats").format(count=league.players)
    return " · ".join([short_title(league.game), seats, *table_options(league.game, league.pack, league.variants)])


def league_size(league: LeagueInfo) -> str:
    bots = ngettext("{count:,} bot", "{count:,} bots", league.entrant_count).format(count=league.entrant_count)
    games = ngettext("{count:,} game", "{count:,} games", league.game_count).format(count=league.game_count)
    return f"{bots} · {games}"


def draw_league_standings(canvas: Canvas, league: LeagueInfo, top: int, chosen: int, ticked: Collection[str]) -> None:
    def chart_row(row: LeagueEntrant) -> ChartRow:
        name = f"{'[x]' if row.name in ticked else '[ ]'} {row.title}" if ticked else row.title
        return ChartRow(row, name, row.set_aside)

    about = _about(league.rows[chosen])
    if league.opponents and not league.rows[chosen].set_aside:
        about = sentences(about, _("Enter plays the ticked bots.") if ticked else _("Enter plays against it."))
    draw_rating_chart(canvas, list(map(chart_row, league.rows)), top, chosen, about, chart_legend())


def _about(row: LeagueEntrant) -> str:
    if row.set_aside:
        text = _("{name} has stopped working, and is set aside.")
    elif not row.games:
        text = _("{name} has not played yet.")
    elif row.anchor:
        text = _("{name} is an anchor: it always plays, to keep the scale steady.")
    else:
        text = _("{name} is rated between {low:+} and {high:+}, by this version's games alone.")
    return text.format(name=row.title, low=round(row.low), high=round(row.high))


def games_shown(height: int) -> int:
    return max(1, height - 2)


def draw_recent_games(canvas: Canvas, games: list[RecentGame], top: int, chosen: int) -> None:
    width, height = canvas.region.size
    canvas.text(NUMBER_WIDTH + 2, 0, _("From first place to last"), "quiet")
    draw_right_aligned(canvas, NUMBER_WIDTH, 0, "#", "quiet")
    shown = games[top : top + games_shown(height)]
    for index, game in enumerate(shown, top):
        y = 1 + index - top
        if index == chosen:
            canvas.fill(Region(0, y, width, 1), "plain on raised")
            canvas.text(0, y, "▶", "bold gold")
        canvas.spot(Region(0, y, width, 1), f"choose({index})")
        draw_right_aligned(canvas, NUMBER_WIDTH, y, f"{game.number:,}", "quiet")
        each = max(4, min(24, (width - NUMBER_WIDTH - 2) // max(1, len(game.names))))
        for column, (place, name) in enumerate(sorted(zip(game.places, game.names, strict=False))):
            text, pen = (f"★ {name}", "bold gold") if place == 1 else (name, "plain")
            canvas.text(NUMBER_WIDTH + 2 + column * each, y, abridged(text, each - 1), pen)
    if len(shown) < len(games):
        place_in_list = _("{first}–{last} of {count}").format(first=top + 1, last=top + len(shown), count=len(games))
        canvas.fill(Region(1, height - 1, width - 2, 1), "outline", "─")
        draw_right_aligned(canvas, width - 2, height - 1, f" {place_in_list} ", "gold")
