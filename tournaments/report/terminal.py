"""A run's progress and its standings in the terminal. Names are always plain text, never markup."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING

from rich import box, progress
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from nightmarket.tournaments.reasons import RunReason
from nightmarket.tournaments.run.runner import Progress

if TYPE_CHECKING:
    from nightmarket.tournaments.stats.standings import Standing, Standings

OUTPUT_LINES = 8
TIED = "~"
LOG_SECONDS = 60


@contextmanager
def progress_bar(name: str) -> Iterator[Callable[[Progress], None]]:
    """Gives the callback for `run_tournament`. Where standard error is not a terminal, it logs now and then."""
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[games]}"),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.fields[left]}"),
        console=Console(stderr=True),
        refresh_per_second=4,
        transient=True,
        disable=not console.is_terminal,
    )
    say = bar.console if console.is_terminal else console
    task = bar.add_task(name, total=None, games="", left="")
    last: Progress | None = None
    logged = monotonic()

    def show(now: Progress) -> None:
        nonlocal last, logged
        if last is None:
            bar.reset(task, total=now.total, completed=now.played)
            if now.played:
                news = "Resuming" if now.total is None or now.played < now.total else "Nothing is left to play"
                say.print(Text(f"{news}: {_games(now.played, now.total)} are already stored."))
        if now.keys and not (last and last.keys):
            for entrant, key in now.keys.items():
                say.print(Text(f"The key of {entrant} is {key}"), soft_wrap=True)
            say.print(Text("Give each remote entrant its own key. `bot run` takes it as --key."))
        if (waiting := now.waiting()) and (last is None or now.missing != last.missing):
            say.print(Text(waiting))
        elif last is not None and not console.is_terminal and is_news(last, now):
            logged = monotonic()
            left = bar.tasks[0].time_remaining
            say.print(_games(now.played, now.total) + (f", {left:,.0f} s left" if left else ""))
        games = _games(now.played, now.total)
        bar.update(task, total=now.total, completed=now.played, games=games, left="left" if now.total else "")
        last = now

    def is_news(before: Progress, now: Progress) -> bool:
        if not now.total:
            return now.played > before.played and monotonic() - logged >= LOG_SECONDS
        return now.played * 10 // now.total > before.played * 10 // now.total

    with bar:
        yield show


def plain_console() -> Console:
    return Console(markup=False, highlight=False, emoji=False)


def print_standings(standings: Standings) -> None:
    console = plain_console()
    played = _games(standings.games, None if standings.complete else standings.planned)
    console.print(Text.assemble((standings.name, "bold"), f": {played}", "" if standings.complete else " so far"))
    console.print(_table(standings.standings))
    measure = "how often an entrant wins" if standings.scored_by == "wins" else "how high an entrant finishes"
    lines = [f"Ratings go by {measure}.", "Over next: the chance that the entrant is stronger than the one below it."]
    if any(row.tied_with_next for row in standings.standings):
        lines.append(f"{TIED} Under 97.5%: these games cannot tell it from the one below. Play more.")
    if standings.by_bracket:
        lines += ["Ranks follow the bracket, not the ratings:", *(f"  {line}" for line in standings.bracket)]
    console.print("", *lines, sep="\n")
    in_full: dict[str, str] = {RunReason.LEFT_OUT(name=each.entrant.name): str(each) for each in standings.left_out}
    for note in standings.notes:
        console.print(f"\n{in_full.get(note, note)}")
    faults = {
        row.name: f" (forfeits: {row.forfeits:,}, late: {row.late:,}, illegal: {row.illegal:,})"
        for row in standings.standings
    }
    for name, trouble in standings.troubles.items():
        heading = f"{name} had trouble{faults.get(name, '')}"
        print_trouble(console, heading, f"{trouble.game}: {trouble.what}", trouble.output)
    if standings.troubles:
        console.print("\n`tournament logs` lists every fault, and `tournament debug` plays a game again.")


def print_trouble(console: Console, heading: str, example: str, output: str | None) -> None:
    console.print(f"\n{heading}. For example:")
    lines = [example, *(output or "").splitlines()[-OUTPUT_LINES:]]
    console.print(Padding(Text("\n".join(lines)), (0, 0, 0, 2), expand=False))


def _games(played: int, total: int | None) -> str:
    return f"{played:,} games" if total is None else f"{played:,} of {total:,} games"


def _table(rows: list[Standing]) -> Table:
    table = standings_table()
    for row in rows:
        name = Text.assemble(row.name, (" (withdrawn)" * row.withdrawn, "red"))
        table.add_row(str(row.rank), name, *standing_cells(row))
    return table


def standings_table(lines: box.Box = box.SIMPLE_HEAD) -> Table:
    """With no rows yet. A row is a rank, a name and `standing_cells`."""
    table = Table(box=lines, show_edge=False, padding=0)
    table.add_column("#", justify="right", no_wrap=True)
    table.add_column("Entrant", overflow="fold")
    for heading in ("Rating", "95% interval", "Over\nnext", "Games", "Wins", "Mean\nplace", "Forfeits"):
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def standing_cells(row: Standing) -> list[Text | str]:
    return [
        Text(f"{round(row.rating):+}", "bold"),
        f"{round(row.low):+} to {round(row.high):+}",
        "" if row.above_next is None else f"{TIED} " * row.tied_with_next + _chance(row.above_next),
        f"{row.games:,}",
        "-" if row.win_share is None else f"{row.win_share:.1%}",
        "-" if row.mean_place is None else f"{row.mean_place:.2f}",
        Text(f"{row.forfeits:,}", "red" if row.forfeits else ""),
    ]


def _chance(chance: float) -> str:
    return ">99%" if chance > 0.99 else "<1%" if chance < 0.01 else f"{chance:.0%}"
