"""A comparison in words: one sentence, then the figures."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from time import monotonic

from rich.console import Console
from rich.live import Live
from rich.text import Text

from nightmarket.ai.bots.bot_spec import parse_bot
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.report.terminal import plain_console, print_trouble
from nightmarket.tournaments.stats.standings import disagreement
from nightmarket.tournaments.tools.compare import NEW, OLD, ROLES, Comparison

LOG_SECONDS = 10
ENOUGH_LEVEL_DEALS = 20  # fewer can all be level by chance


@contextmanager
def comparison_progress(comparison: Comparison) -> Iterator[Callable[[Comparison], None]]:
    """Gives the callback for `run_comparison`. Where standard error is not a terminal, it logs a line now and then."""
    console = Console(stderr=True, soft_wrap=True)
    logged = -inf

    def line() -> Text:
        forfeits = sum(side.forfeits for side in comparison.sides.values())
        news = f"Deal {comparison.deals:,}: new scores {comparison.score():.1%}, evidence {_evidence(comparison)}"
        return Text(news + (f", forfeits: {forfeits:,}" if forfeits else ""))

    def log(_: Comparison) -> None:
        nonlocal logged
        if monotonic() - logged >= LOG_SECONDS:
            logged = monotonic()
            console.print(line())

    if console.is_terminal:
        with Live(console=Console(stderr=True), get_renderable=line, transient=True):
            yield lambda _: None
    else:
        yield log


def print_comparison(comparison: Comparison) -> None:
    console = plain_console()
    console.print(Text(sentence(comparison), "bold"), soft_wrap=not console.is_terminal)
    if comparison.deals:
        console.print()
        for label, value in _figures(comparison).items():
            console.print(f"{label:15}{value}", soft_wrap=True)
    if _settings_changed_nothing(comparison):
        console.print(
            "\nThe settings changed no deal's score. Check that the bot reads them by these names.", soft_wrap=True
        )
    for number, side in comparison.sides.items():
        if side.trouble is not None:
            faults = f"forfeits: {side.forfeits:,}, late moves: {side.late:,}, illegal: {side.illegal:,}"
            print_trouble(console, f"The {ROLES[number]} bot had trouble ({faults})", side.trouble, side.output)


def _settings_changed_nothing(comparison: Comparison) -> bool:
    """Nothing checks the keys of a program's settings, so this is the only sign of a misspelt one."""
    new, old = (parse_bot(comparison.sides[number].bot) for number in (NEW, OLD))
    if (new.name, new.class_name) != (old.name, old.class_name) or new.settings == old.settings:
        return False
    return comparison.deals_by_score()[2] == comparison.deals >= ENOUGH_LEVEL_DEALS


def sentence(comparison: Comparison) -> str:
    new, old = (plain(comparison.sides[number].bot) for number in (NEW, OLD))
    deals = f"{comparison.deals:,} deal{'s' * (comparison.deals != 1)}"
    if comparison.stopped_by == "test":
        said = f"{new} {_finding(comparison, old)}: the sequential test settled it after {deals}"
    else:
        ending = "reached its cap of" if comparison.stopped_by == "cap" else "was interrupted after"
        if shown := _shown_by_interval(comparison, new, old):
            said = f"{shown}, with no verdict from the sequential test: the comparison {ending} {deals}"
        else:
            said = f"It is not yet known whether {new} is better than {old}: the comparison {ending} {deals}"
    forfeits = [
        f"the {ROLES[number]} bot forfeited {side.forfeits:,} game{'s' * (side.forfeits != 1)}"
        for number, side in comparison.sides.items()
        if side.forfeits
    ]
    said = f"{said}, but {' and '.join(forfeits)}." if forfeits else f"{said}."
    if comparison.measures_disagree():
        winner, placer = (new, old) if comparison.elo("wins")[0] > 0 else (old, new)
        said += f" {disagreement(winner, placer, comparison.tournament.scored_by)}"
    return said


def _shown_by_interval(comparison: Comparison, new: str, old: str) -> str | None:
    """A cap is set beforehand, so its interval holds. Whoever interrupts may have picked a lucky moment."""
    if (side := comparison.interval_shows()) is None:
        return None
    least, most = sorted(abs(round(end)) for end in comparison.elo()[1:])
    claim = f"{new} is {side} than {old}" if comparison.stopped_by == "cap" else f"So far {new} looks {side} than {old}"
    return f"{claim}, by {least} to {most} Elo (95% interval)"


def _finding(comparison: Comparison, old: str) -> str:
    """Accepting one hypothesis only rules out the other, so that is what is said."""
    elo0, elo1 = comparison.test.elo0, comparison.test.elo1
    if comparison.verdict == "elo1":
        if elo0 < 0:
            return f"is not {-elo0:g} Elo worse than {old}"
        return f"is more than {elo0:g} Elo better than {old}" if elo0 else f"is better than {old}"
    if comparison.deals_by_score()[2] == comparison.deals:
        return f"came out level with {old} on every deal"
    if elo1 < 0:
        return f"is more than {-elo1:g} Elo worse than {old}"
    if elo1 == 0 or comparison.interval_shows() == "worse":
        return f"is worse than {old}"
    return f"is not {elo1:g} Elo better than {old}"


def _figures(comparison: Comparison) -> dict[str, str]:
    test, tournament, sides = comparison.test, comparison.tournament, comparison.sides
    elo, low, high = map(round, comparison.elo())
    games, counts = 2 * comparison.deals, comparison.deals_by_score()
    others = tournament.players - 2
    field = f"{plain(tournament.fill)} in {others} of {tournament.players} seats" if others else "no field at 2 seats"
    measure = "of the games that one of the two won went to the new bot"
    if tournament.scored_by == "places":
        measure = "of games with the new bot above the old, and a tie as half"
    caution = "" if comparison.stopped_by == "cap" else ", biased by stopping early"
    return {
        "Difference": f"{elo:+} Elo (95% interval {low:+} to {high:+}{caution})",
        "Games": f"{games:,} of {tournament.game}, with {field}",
        "Score": f"{comparison.score():.1%} {measure}",
        "Wins": f"new {sides[NEW].wins / games:.1%}, old {sides[OLD].wins / games:.1%}",
        "Deals": f"new ahead on {sum(counts[3:]):,}, level on {counts[2]:,}, behind on {sum(counts[:2]):,}",
        "Hypotheses": f"{test.elo0:+g} and {test.elo1:+g} Elo, with alpha {test.alpha:g} and beta {test.beta:g}",
        "Evidence": _evidence(comparison),
    }


def _evidence(comparison: Comparison) -> str:
    return f"LLR {comparison.llr:+.2f} (stops at {comparison.test.lower:+.2f} or {comparison.test.upper:+.2f})"
