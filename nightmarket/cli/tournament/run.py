"""`nightmarket tournament run`, `results` and `export`."""

from __future__ import annotations

import gc
import json
from contextlib import ExitStack, suppress
from importlib import import_module
from pathlib import Path
from threading import Thread
from time import monotonic
from typing import TYPE_CHECKING, Annotated

import typer

from nightmarket.cli.options import bind_address, data_folder
from nightmarket.cli.output import say
from nightmarket.cli.tournament.databases import Database, Source, databases_folder, find_database
from nightmarket.cli.tournament.worker_options import AllowPlainTcp, Scheduler, Workers
from nightmarket.games.errors import BadInput
from nightmarket.tournaments.run.closed_terminal import outliving_terminal

if TYPE_CHECKING:
    from nightmarket.tournaments.config.definition import Tournament

PACE_SECONDS = 1.0

app = typer.Typer()

AsJson = Annotated[bool, typer.Option("--json", help="Print the standings as one JSON object.")]


@app.command()
@outliving_terminal()
def run(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A tournament file, in TOML.")],
    db: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Where results go.", show_default="tournaments/NAME.db in the data folder"),
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    allow_plain_tcp: AllowPlainTcp = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Estimate the games, the time and the disk, storing nothing.")
    ] = False,
    no_limit: Annotated[bool, typer.Option("--no-limit", help="Start even with over ten million games.")] = False,
    as_json: AsJson = False,
) -> None:
    """Run a tournament, or resume it, and print the standings."""
    gc.set_threshold(20_000)  # loading makes no garbage, and a short run would spend a tenth of its time looking
    from nightmarket.ai.champion.stand_ins import stand_in_note
    from nightmarket.ai.workers.worker import WorkerDied
    from nightmarket.tournaments.config.changes import listed
    from nightmarket.tournaments.config.file import read_tournament
    from nightmarket.tournaments.run.referee import require_sandbox_for
    from nightmarket.tournaments.storage.default_database import ChosenDatabase, choose_database

    tournament = read_tournament(file)
    _refuse_look_alikes(tournament, file, db)
    require_sandbox_for(tournament)
    if tournament.passed_over:
        say(f"Not entered, as helper modules or no bots: {listed(tournament.passed_over)}", err=True)
    bots = [entrant.bot or "" for entrant in tournament.entrants]
    has_fill = len(bots) < tournament.players
    if note := stand_in_note([*bots, tournament.fill] if has_fill else bots, tournament.setup()):
        say(note, err=True)
    if dry_run:
        from nightmarket.tournaments.tools.estimate import describe, estimate

        tournament = _without_broken(tournament, None, workers)
        found, left_out = estimate(tournament, workers), [each.entrant.name for each in tournament.left_out or ()]
        summary = {"name": tournament.name, **found._asdict(), "left_out": left_out}
        say(json.dumps(summary) if as_json else describe(tournament, found))
        return
    database, news = ChosenDatabase(db) if db else choose_database(databases_folder(), file, tournament)
    if news:
        say(news, err=True)
    resume = "The games played are kept, and the same command goes on from there."
    try:
        tournament = _without_broken(tournament, database, workers)
        is_timed = _announce(tournament, database, workers, no_limit, is_local=scheduler is None)
        say(f"Results are kept in {database}", err=True)
        _play(tournament, database, workers, scheduler, allow_plain_tcp, is_timed)
    except KeyboardInterrupt:
        say(f"Stopped. {resume}", err=True)
        raise typer.Exit(130) from None
    except WorkerDied as error:
        say(f"Stopped: {error}\n{resume}", err=True)
        raise typer.Exit(2) from None
    finally:
        if db is None and not database.stat().st_size:  # the run failed before it had begun
            database.unlink()
    results(None, database, as_json)


def _refuse_look_alikes(tournament: Tournament, file: Path, db: Path | None) -> None:
    """Before anything is played or stored, unless the run has begun with these names."""
    from nightmarket.tournaments.storage.default_database import find_latest_run
    from nightmarket.tournaments.tools.estimate import has_begun

    try:
        tournament.refuse_look_alikes()
    except BadInput:
        database = db or find_latest_run(databases_folder(), file)
        if database is None or not has_begun(database):
            raise


def _without_broken(tournament: Tournament, database: Path | None, workers: int | None) -> Tournament:
    from nightmarket.tournaments.run.broken_entrants import without_broken

    tournament = without_broken(tournament, database, workers)
    for each in tournament.left_out or ():
        say(str(each), err=True)
    return tournament


def _announce(tournament: Tournament, database: Path, workers: int | None, no_limit: bool, is_local: bool) -> bool:
    """Say how large the run is, or refuse it. Returns whether its time was said too."""
    from nightmarket.tournaments.formats.sizes import fewest_games
    from nightmarket.tournaments.tools import estimate

    # A bot may write to its files in a sample, which would then be an edit since the games that are stored.
    is_large_and_new = fewest_games(tournament) >= estimate.SAMPLED_FROM and not estimate.has_begun(database)
    if not (is_large_and_new and is_local):
        say(estimate.headline_without_sample(tournament), err=True)
    else:
        say(estimate.headline(tournament, estimate.estimate(tournament, workers, quick=True)), err=True)
    if is_large_and_new and estimate.is_past_limit(tournament) and not no_limit:
        raise BadInput(estimate.refusal(tournament))
    return is_large_and_new and is_local


def _play(
    tournament: Tournament,
    database: Path,
    workers: int | None,
    scheduler: str | None,
    allow_plain_tcp: bool,
    is_timed: bool,
) -> None:
    from nightmarket.tournaments.reasons import RunReason
    from nightmarket.tournaments.report.terminal import progress_bar
    from nightmarket.tournaments.run.runner import Progress, run_tournament
    from nightmarket.tournaments.tools.estimate import duration

    said: set[str] = {RunReason.LEFT_OUT(name=each.entrant.name) for each in tournament.left_out or ()}
    reached_at: dict[int, float] = {}

    def say_time(progress: Progress) -> bool:
        """From the pace since the first new game, which leaves out the time to start."""
        reached_at.setdefault(progress.played, monotonic())
        if len(reached_at) < 3 or progress.total is None or progress.played >= progress.total:
            return progress.total is None
        _, first, *_ = reached_at
        if (seconds := reached_at[progress.played] - reached_at[first]) < PACE_SECONDS:
            return False
        left = seconds * (progress.total - progress.played) / (progress.played - first)
        say(f"At this pace, about {duration(left)} to go.", err=True)
        return True

    def report(progress: Progress) -> None:
        nonlocal is_timed
        show(progress)
        is_timed = is_timed or say_time(progress)
        for note in progress.notes:
            if note not in said:
                said.add(note)
                say(note, err=True)

    with ExitStack() as cleanup:
        pool = None
        if scheduler is not None:
            from nightmarket.tournaments.cluster.pool import ClusterPool

            pool = cleanup.enter_context(ClusterPool(scheduler, tournament, allow_plain_tcp))
        show = cleanup.enter_context(progress_bar(tournament.name))
        _preload_statistics()
        run_tournament(
            tournament,
            database,
            workers=workers,
            bind=bind_address(),
            on_progress=report,
            pool=pool,
            data=data_folder(),
            allow_plain_tcp=allow_plain_tcp,
        )


def _preload_statistics() -> None:
    """The standings need SciPy, which takes as long to load as hundreds of games take to play."""

    def load() -> None:
        with suppress(Exception):  # the standings import it again, and report any failure
            import_module("scipy.special")

    with suppress(RuntimeError):  # no thread can start
        Thread(target=load, daemon=True).start()


@app.command()
def results(file: Source = None, db: Database = None, as_json: AsJson = False) -> None:
    """Print the standings, also during a run."""
    from nightmarket.tournaments.report.terminal import print_standings
    from nightmarket.tournaments.stats.standings import read_standings

    standings = read_standings(find_database(file, db))
    if as_json:
        say(json.dumps(standings.as_json()))
    else:
        print_standings(standings)


@app.command()
def export(
    paths: Annotated[
        list[Path], typer.Argument(metavar="[FILE] DIR", help="The tournament's file, and where the records go.")
    ],
    db: Database = None,
) -> None:
    """Write one record a game, for `nightmarket replay`."""
    from nightmarket.tournaments.report.export import export_records

    *files, folder = paths
    if len(files) > 1 or folder.is_file():
        raise BadInput("export takes a folder for the records, after at most one tournament file")
    database = find_database(files[0] if files else None, db)
    written = export_records(database, folder, lambda note: say(note, err=True))
    say(f"Wrote {written:,} records to {folder}")
