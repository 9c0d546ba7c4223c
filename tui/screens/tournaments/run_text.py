"""Runs, in words."""

from __future__ import annotations

from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.config.definition import Tournament
from nightmarket.tui.i18n.language import N_, _
from nightmarket.tui.widgets.labels import short_title, table_options

FORMAT_TITLES = {
    "round-robin": N_("Round robin"),
    "gauntlet": N_("Gauntlet"),
    "swiss": N_("Swiss"),
    "knockout": N_("Knockout"),
}
FORMAT_NOTES = {
    "round-robin": N_("everyone meets everyone"),
    "gauntlet": N_("challengers [*] against the rest"),
    "swiss": N_("each round seats those who score alike"),
    "knockout": N_("the top of each table goes through"),
}


def plain_lines(text: str) -> str:
    """Like `plain`, but lines and their indents are kept."""
    return "\n".join(" " * (len(line) - len(line.lstrip(" "))) + plain(line) for line in text.strip().splitlines())


def describe_tournament(tournament: Tournament) -> str:
    seats = _("{count} seats").format(count=tournament.players)
    form = _(FORMAT_TITLES.get(tournament.format, plain(tournament.format)))
    return " · ".join(
        [short_title(tournament.game), seats, *table_options(tournament.game, "house", list(tournament.variants)), form]
    )


def duration(seconds: float) -> str:
    if seconds < 90:
        return _("{seconds} s").format(seconds=max(1, round(seconds)))
    if seconds >= 2 * 86_400:
        return _("{days:,} days").format(days=round(seconds / 86_400))
    hours, minutes = divmod(round(seconds / 60), 60)
    return (_("{hours} h {minutes} min") if hours else _("{minutes} min")).format(hours=hours, minutes=minutes)


def state_label(running: bool, complete: bool) -> tuple[str, str]:
    """A word for it, and its ink."""
    if complete:
        return _("✓ Finished"), "good"
    return (_("● Running"), "gold") if running else (_("■ Stopped"), "bad")


def progress_bar(share: float, width: int) -> tuple[str, str]:
    """The part done and the part left."""
    done = int(min(1, share) * width)
    return "━" * done, "─" * (width - done)
