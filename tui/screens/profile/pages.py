"""The pages of a profile, as lines of text."""

from __future__ import annotations

from textual.content import Content

from nightmarket.tui.client.profile_data import ProfileInfo, RivalLine, StyleLine
from nightmarket.tui.i18n.game_text import game_text
from nightmarket.tui.i18n.language import _, ngettext, pgettext
from nightmarket.tui.screens.profile.curve import curve_lines
from nightmarket.tui.screens.table.rating_notes import rating_label
from nightmarket.tui.widgets.labels import bot_label, pad_or_cut
from nightmarket.tui.widgets.ranking import ranking_line

WIDTH = 68
CURVE_ROWS = 10
NAME_WIDTH = 36
BAR_WIDTH = 16


def _quiet(text: str | Content) -> Content:
    return Content.assemble(text).stylize_before("$ink-quiet")


def summary(profile: ProfileInfo) -> Content:
    rating = rating_label(profile.rating, profile.provisional) if profile.rated_games else ""
    facts = [
        Content.styled(_("Rating {rating}").format(rating=rating) if rating else _("No rating yet"), "bold $accent"),
        Content(ngettext("{count} game", "{count} games", profile.played).format(count=profile.played)),
        Content(ngettext("{count} win", "{count} wins", profile.wins).format(count=profile.wins)),
    ]
    if profile.abandoned:
        facts.append(Content(_("{count} unfinished").format(count=profile.abandoned)))
    if profile.rank is not None:
        facts.append(Content(_("No. {rank} here").format(rank=_shared_rank(profile, profile.rank, profile.rating))))
    return Content(" · ").join(facts)


def _shared_rank(profile: ProfileInfo, position: int, rating: int) -> int:
    """Equal ratings have one rank."""
    return next((rank for rank, row in enumerate(profile.leaders[:position], 1) if row.rating == rating), position)


def rating_page(profile: ProfileInfo) -> list[Content]:
    rows = curve_lines(profile.curve, profile.ladder, WIDTH, CURVE_ROWS)
    if not profile.rated_games:
        goal = _("Finish a game without a hint, and you have a rating.")
        return [*rows, Content(goal if profile.ladder else _("Only games against other players are rated."))]
    if above := next((level for level in profile.ladder if level.rating > profile.rating), None):
        text = _("{count} more points, and you are level with {bot}.")
        rows.append(Content(text.format(count=above.rating - profile.rating, bot=bot_label(above.name))))
    elif profile.ladder:
        rows.append(Content(_("You have climbed the whole ladder.")))
    if profile.owed:
        rows.append(
            _quiet(_("Losses with a hint leave {count} points to pay in your next games.").format(count=profile.owed))
        )
    elif profile.provisional:
        rows.append(_quiet(_("The ? goes once you have played 10 rated games.")))
    return rows


def rivals_page(profile: ProfileInfo) -> list[Content]:
    if not profile.rivals:
        return [Content(_("Everyone whom you play is listed here."))]
    figures = pgettext("rivals", "Ahead"), pgettext("rivals", "Behind"), pgettext("rivals", "Tied")
    rows = [_quiet(ranking_line(None, _("You finished, against…"), *figures, name_width=NAME_WIDTH))]
    for rival in profile.rivals:
        counts = map(str, (rival.ahead, rival.behind, rival.tied))
        rows.append(ranking_line(None, _rival_name(rival), *counts, name_width=NAME_WIDTH))
    return rows


def _rival_name(rival: RivalLine) -> str:
    match rival.kind:
        case "built-in":
            return _("{level} bots").format(level=bot_label(rival.name))
        case "guest":
            return _("{name} (guest)").format(name=rival.name)
        case "league":
            return _("{name} (league bot)").format(name=rival.name)
        case "unknown":
            return _("Other bots and guests")
    return rival.name


def style_page(profile: ProfileInfo) -> list[Content]:
    if not profile.style:
        return [Content(_("Nothing has been counted of how you play this game."))]
    headings = (pad_or_cut(text, BAR_WIDTH + 8) for text in (_("You"), bot_label("champion")))
    rows = [_quiet(Content.assemble(" " * 20, *headings))]
    for row in profile.style:
        label = pad_or_cut(game_text(profile.game, row.label), 20)
        rows.append(Content.assemble(label, _bar(row, row.own, "$accent"), _bar(row, row.champion, "$ink-quiet")))
    return [*rows, _quiet(_("Counts are for one game. The champion played against Normal bots."))]


def _bar(row: StyleLine, value: float | None, ink: str) -> Content:
    if value is None:
        return pad_or_cut("    –", BAR_WIDTH + 8)
    most = 1 if row.share else max(row.own or 0, row.champion or 0, 1)
    length = round(BAR_WIDTH * value / most) if 0 <= value <= most else 0
    figure = f"{value:.0%}" if row.share else f"{value:.1f}"
    return pad_or_cut(Content.assemble(f"{figure:>5} ", ("▇" * length, ink)), BAR_WIDTH + 8)


def leaders_page(profile: ProfileInfo, own_name: str, is_guest: bool) -> list[Content]:
    """The bots' levels stand among the players, with no rank."""
    figures = pgettext("leaderboard", "Rating"), pgettext("games that count", "Rated")
    listed = [(rank, row.name, row.rating, row.provisional, row.games) for rank, row in enumerate(profile.leaders, 1)]
    own = profile.rank or 0
    if profile.rated_games and not 0 < own <= len(listed):
        listed.append((own, own_name, profile.rating, profile.provisional, profile.rated_games))
    rated = []
    for rank, name, rating, is_provisional, games in listed:
        cells = f"{rating}{'?' if is_provisional else ' '}", str(games)
        shown = _shared_rank(profile, rank, rating)
        rated.append((rating, ranking_line(shown, name, *cells, name_width=NAME_WIDTH, is_own=rank == own)))
    for level in profile.ladder:
        name = _("{level} bots").format(level=bot_label(level.name))
        rated.append((level.rating, _quiet(ranking_line(None, name, f"{level.rating} ", name_width=NAME_WIDTH))))
    rows = [_quiet(ranking_line(None, pgettext("scoreboard", "Player"), *figures, name_width=NAME_WIDTH))]
    rows += [line for _rating, line in sorted(rated, key=lambda pair: -pair[0])]
    return rows + [_quiet(_("Others do not see a guest here, and your rating lasts for this visit."))] * is_guest
