"""`nightmarket league run` and `final`."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nightmarket.cli.league.options import LeagueFile, open_home
from nightmarket.cli.output import say, shell_word
from nightmarket.cli.tournament.worker_options import AllowPlainTcp, Scheduler, Workers
from nightmarket.games.errors import BadInput
from nightmarket.tournaments.run.closed_terminal import outliving_terminal

if TYPE_CHECKING:
    from nightmarket.tournaments.run.runner import Progress

app = typer.Typer()


@app.command()
@outliving_terminal()
def run(
    file: LeagueFile,
    games: Annotated[int | None, typer.Option(min=1, metavar="N", help="Stop after so many more games.")] = None,
    hours: Annotated[float | None, typer.Option(metavar="H", help="Stop after so long.")] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    allow_plain_tcp: AllowPlainTcp = False,
) -> None:
    """Play games, until stopped unless told how many or how long. Bots may be submitted meanwhile."""
    from nightmarket.ai.champion.stand_ins import stand_in_note
    from nightmarket.ai.workers.worker import WorkerDied
    from nightmarket.cli.league.results import results
    from nightmarket.tournaments.league.runner import run_league
    from nightmarket.tournaments.report.terminal import progress_bar

    if games is not None and hours is not None:
        raise BadInput("give --games or --hours, not both")
    if hours is not None and not hours > 0:
        raise BadInput("--hours takes a number above 0, such as 8 or 0.5")
    home = open_home(file, follow_file=True)
    with home.read() as store:
        tournament, playing, played = store.tournament(), store.roster.playing(), store.count()
    if note := stand_in_note([version.bot for version in playing], tournament.setup()):
        say(note, err=True)
    say(f"{tournament.name}: {len(playing):,} bots, and {played:,} games so far, kept in {home.folder}", err=True)
    if games is None and hours is None:
        say("It plays until you press Ctrl+C.", err=True)
    kept = "The games played are kept."
    try:
        with ExitStack() as cleanup:
            pool = None
            if scheduler is not None:
                from nightmarket.tournaments.cluster.pool import ClusterPool

                pool = cleanup.enter_context(ClusterPool(scheduler, tournament, allow_plain_tcp))
            show = cleanup.enter_context(progress_bar(tournament.name))

            def report(progress: Progress) -> None:
                show(progress)
                for news in progress.notes:
                    say(news, err=True)

            run_league(home, games=games, hours=hours, workers=workers, pool=pool, on_progress=report)
    except KeyboardInterrupt:
        say(f"Stopped. {kept} See the standings with: nightmarket league results {shell_word(file)}", err=True)
        raise typer.Exit(130) from None
    except WorkerDied as error:
        say(f"Stopped: {error}\n{kept}", err=True)
        raise typer.Exit(2) from None
    results(file)


@app.command()
def final(
    file: LeagueFile,
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="A new folder.", show_default="NAME-final, beside FILE")
    ] = None,
    top: Annotated[
        int | None, typer.Option(min=2, metavar="N", help="Only the best so many.", show_default="everyone")
    ] = None,
) -> None:
    """Freeze the current versions, and write a knockout's file, seeded by the standings."""
    from nightmarket.tournaments.league.final import write_final

    home = open_home(file, follow_file=True)
    written = write_final(home, folder or file.with_name(f"{home.folder.name}-final"), top)
    for note in written.notes:
        say(note, err=True)
    say(f"Wrote {written.file}, with copies of {written.entrants:,} bots. Play it with:")
    say(f"  nightmarket tournament run {shell_word(written.file)}")
