"""A review as text and as JSON, and its progress."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from nightmarket.ai.champion.stand_ins import network_fits
from nightmarket.games.move_words import move_words_for
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.tools.review.habits import Finding, Habit, find_habits
from nightmarket.tournaments.tools.review.sample import DEFAULT_SECONDS, ReviewSample

HABITS_SHOWN = 5
LOG_SECONDS = 5

OpeningCommand = Callable[[Finding], str]


@contextmanager
def review_progress(sample: ReviewSample) -> Iterator[Callable[[], None]]:
    """Gives the callback for `judge`. Where standard error is not a terminal, it logs a line now and then."""
    console, logged = Console(stderr=True), monotonic()

    def log() -> None:
        nonlocal logged
        if monotonic() - logged >= LOG_SECONDS:
            logged = monotonic()
            console.print(f"Reviewed {len(sample.judged):,} of {len(sample.jobs):,} games")

    if not console.is_terminal:
        yield log
        return
    columns = "Reviewing games", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True) as progress:
        task = progress.add_task("", total=len(sample.jobs))
        yield lambda: progress.advance(task)


def review_json(sample: ReviewSample, command: OpeningCommand) -> dict[str, Any]:
    def example(finding: Finding) -> dict[str, Any]:
        shown = {key: getattr(finding, key) for key in ("seat", "move", "played", "better", "cost")}
        return {"game": str(finding.game), **shown, "command": command(finding)}

    return {
        "entrant": sample.name,
        "games": len(sample.judged),
        "games_played": sample.played,
        "wins": sum(game.win for game in sample.judged),
        "decisions": sum(game.decisions for game in sample.judged),
        "notes": list(_notes(sample)),
        "habits": [
            {key: getattr(habit, key) for key in ("kind", "times", "chances", "cost")}
            | {"low": habit.cost - habit.margin, "high": habit.cost + habit.margin}
            | {"examples": list(map(example, habit.examples))}
            for habit in find_habits(sample.judged)
        ],
    }


def review_lines(sample: ReviewSample, command: OpeningCommand) -> Iterator[str]:
    games, habits = sample.judged, find_habits(sample.judged)
    decisions, wins = sum(game.decisions for game in games), sum(game.win for game in games)
    yield f"{plain(sample.name)}: {decisions:,} decisions judged, in {len(games):,} of its {sample.played:,} games."
    if games:
        drawn = "They were drawn at random, won or lost. " * (len(games) + sample.forfeited < sample.played)
        yield f"{drawn}It won {wins / len(games):.0%} of them."
    yield from _notes(sample)
    for rank, habit in enumerate(habits[:HABITS_SHOWN], 1):
        yield from _habit_lines(sample, rank, habit, command)
    if not habits:
        if games:
            yield "\nNo habit stands out from the noise of the search. More games can show smaller ones."
        return
    if len(habits) > HABITS_SHOWN:
        yield f"\n--json also lists the cheaper habits: {len(habits) - HABITS_SHOWN} more."
    yield "\nCosts are the judge's estimates, from what the seat could know. They overlap,"
    yield "so do not add them up. Test a change with `nightmarket tournament compare`."


def _habit_lines(sample: ReviewSample, rank: int, habit: Habit, command: OpeningCommand) -> Iterator[str]:
    words = move_words_for(sample.setup)
    yield f"\n{rank}. It {habit.kind}."
    cost = f"{habit.cost:.3f} ± {habit.margin:.3f}"
    yield f"   {habit.times:,} times in {habit.chances:,} chances. Cost: {cost} wins a game."
    for example in habit.examples:
        played, better = (
            ", ".join(words.shown(move, example.names) for move in plan) for plan in (example.played, example.better)
        )
        yield f"\n   Move {example.move}, in seat {example.seat + 1}, cost {example.cost:.3f} of a win:"
        yield f"     played {plain(played)}"
        yield f"     better {plain(better)}"
        yield f"     {command(example)}"


def _notes(sample: ReviewSample) -> Iterator[str]:
    if sample.ran_out_of_time:
        yield f"The review stopped after {DEFAULT_SECONDS} seconds. --games N reviews N, however long it takes."
    if sample.forfeited:
        yield f"Forfeited games are left out, since a stand-in finished them: {sample.forfeited:,}."
    if faulty := sum(game.had_faults for game in sample.judged):
        yield f"Default moves played after a late or illegal one are not judged. Games with such moves: {faulty:,}."
    if sample.damaged:
        yield f"The database is damaged. Games that cannot be read are left out: {sample.damaged:,}."
    if not network_fits(sample.setup):
        yield "The champion has no network for this game and these cards, so expert judged them."
