"""A run's progress and its standings in the terminal. Names are always plain text, never markup."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich import box, progress
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from nightmarket.tournaments.runner import Progress

if TYPE_CHECKING:
    from nightmarket.tournaments.standings import Standings

OUTPUT_LINES = 8


@contextmanager
def progress_bar(name: str) -> Iterator[Callable[[Progress], None]]:
    """Gives the callback for `run_tournament`. Where standard error is not a terminal, it logs every tenth."""
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn("games,"),
        progress.TimeRemainingColumn(),
        progress.TextColumn("left"),
        console=Console(stderr=True),
        refresh_per_second=4,
        transient=True,
        disable=not console.is_terminal,
    )
    say = bar.console if console.is_terminal else console
    task = bar.add_task(name, total=None)
    last: Progress | None = None

    def show(now: Progress) -> None:
        nonlocal last
        if last is None:
            bar.reset(task, total=now.total, completed=now.played)
            if now.played:
                news = "Nothing is left to play" if now.played >= now.total else "Resuming"
                say.print(Text(f"{news}: {now.played:,} of {now.total:,} games are already stored."))
        elif now.missing and now.missing != last.missing:
            say.print(Text(f"Waiting on port {now.port} for: {', '.join(now.missing)}"))
        elif not console.is_terminal and now.played * 10 // now.total > last.played * 10 // last.total:
            left = bar.tasks[0].time_remaining
            say.print(f"{now.played:,} of {now.total:,} games" + (f", {left:,.0f} s left" if left else ""))
        bar.update(task, total=now.total, completed=now.played)
        last = now

    with bar:
        yield show


def print_standings(standings: Standings) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    played = (
        f"{standings.games:,} games" if standings.complete else f"{standings.games:,} of {standings.planned:,} games"
    )
    console.print(Text.assemble((standings.name, "bold"), f": {played}", "" if standings.complete else " so far"))
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("#", justify="right", no_wrap=True)
    table.add_column("Entrant", overflow="fold")
    for heading in ("Rating", "95% interval", "Games", "Wins", "Mean place", "Forfeits"):
        table.add_column(heading, justify="right", no_wrap=True)
    for row in standings.standings:
        table.add_row(
            str(row.rank),
            Text(row.name),
            Text(f"{round(row.rating):+}", "bold"),
            f"{round(row.low):+} to {round(row.high):+}",
            f"{row.games:,}",
            f"{row.wins / row.games:.1%}" if row.games else "-",
            "-" if row.mean_place is None else f"{row.mean_place:.2f}",
            Text(f"{row.forfeits:,}", "red" if row.forfeits else ""),
        )
    console.print(table)
    faults = {row.name: f" (late moves: {row.late:,}, illegal: {row.illegal:,})" for row in standings.standings}
    for name, trouble in standings.troubles.items():
        console.print(f"\n{name} had trouble{faults.get(name, '')}. For example:")
        lines = [f"{trouble.game}: {trouble.what}", *(trouble.output or "").splitlines()[-OUTPUT_LINES:]]
        console.print(Padding.indent(Text("\n".join(lines)), 2))
