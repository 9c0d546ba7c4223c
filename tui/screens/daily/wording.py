"""The daily deal in words: its line in the lobby, and the result to share."""

from __future__ import annotations

from math import ceil

from textual.content import Content

from nightmarket.games.catalogue import installed_games
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.client.daily_data import DAILY_KEY, DailyGameInfo, DailyInfo
from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.i18n.language import _, ngettext
from nightmarket.tui.theme.ascii import to_ascii
from nightmarket.tui.theme.terminal import Look
from nightmarket.tui.widgets.labels import short_title
from nightmarket.tui.widgets.panels import clickable


def playable(daily: DailyInfo) -> list[DailyGameInfo]:
    return [game for game in daily.games if game.game in installed_games()]


def daily_headline(daily: DailyInfo | None) -> list[Content]:
    games = playable(daily) if daily else []
    if daily is None or not games:
        return []
    players = len({row.name for game in games for row in game.daily})
    unplayed = [game for game in games if game.can_play]
    if any(game.you for game in unplayed):
        about = _("your game is waiting")
    elif not unplayed:
        about = _("see today's leaderboard")
    elif len(unplayed) < len(games):
        about = _("{game} is still to play").format(game=short_title(unplayed[0].game))
    elif daily.streak:
        about = _("play today to keep your {count}-day streak").format(count=daily.streak)
    elif players and daily.ranked:
        about = ngettext(
            "{count} has played today. Can you do better?", "{count} have played today. Can you do better?", players
        )
        about = about.format(count=players)
    else:
        about = _("one try a day, and the same cards for all")
    line = Content.assemble((f"{DAILY_KEY} ", "bold $accent"), _("Daily deal"), (f" · {about}", "$ink-quiet"))
    return [clickable(line, "app.daily")]


def time_left(daily: DailyInfo) -> str:
    hours, minutes = divmod(ceil(daily.seconds_left_now() / 60), 60)
    text = _("{hours} h {minutes} min") if hours else _("{minutes} min")
    return text.format(hours=hours, minutes=minutes)


def streak_text(days: int) -> str:
    return _("{count}-day streak").format(count=days)


def result_lines(daily: DailyInfo, game: DailyGameInfo) -> list[str]:
    """They name no card and no move. Empty unless the player has finished that game."""
    if (result := game.result) is None:
        return []
    if result.lead is not None:
        outcome = _("won by {gap}") if result.place == 1 else _("place {place} of {players}, {gap} behind")
    elif result.place == 1:
        outcome = ngettext("won in {turns} turn", "won in {turns} turns", result.turns)
    else:
        outcome = ngettext(
            "place {place} of {players} after {turns} turn",
            "place {place} of {players} after {turns} turns",
            result.turns,
        )
    outcome = outcome.format(place=result.place, players=game.players, turns=result.turns, gap=abs(result.lead or 0))
    marks = "".join("○" if at != result.place else "★" if at == 1 else "●" for at in range(1, game.players + 1))
    note = streak_text(daily.streak) if daily.ranked else _("guests' deal")
    title = _("Night Market daily {day}").format(day=daily.day)
    return [f"{title} · {short_title(game.game)}", f"{marks} {outcome} · {note}"]


def text_to_share(client: HostClient, games: list[DailyGameInfo], look: Look) -> str:
    """With the command that brings a friend here. It leaves the screen, so no filter fits it to the terminal."""
    rows = [row for game in games for row in result_lines(client.daily, game)] if client.daily else []
    way_in = plain(str(client.welcome.get("ssh") or client.welcome.get("join") or ""))
    rows += [way_in] * bool(rows and way_in)
    return "\n".join(to_ascii(row, look.keeps_chinese) if look.is_ascii else row for row in rows)
