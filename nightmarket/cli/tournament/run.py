"""`nightmarket tournament run`, `results` and `export`."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Annotated

import typer

from nightmarket.cli.options import bind_address, data_folder

app = typer.Typer()

Database = Annotated[Path, typer.Option("--db", metavar="FILE", help="The database that `run` wrote.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the standings as one JSON object.")]


@app.command()
def run(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A tournament file, in TOML.")],
    db: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Where results go.", show_default="tournaments/NAME.db in the data folder"),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, max=1024, metavar="N", help="Games at once.", show_default="one for each core")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run a tournament, or resume it, and print the standings."""
    from nightmarket.tournaments.display import progress_bar
    from nightmarket.tournaments.file import read_tournament
    from nightmarket.tournaments.pools import WorkerDied
    from nightmarket.tournaments.runner import run_tournament

    tournament = read_tournament(file)
    database = db or data_folder() / "tournaments" / (re.sub(r"\W+", "-", tournament.name.lower()) + ".db")
    typer.echo(f"Results are kept in {database}", err=True)
    resume = "The games played are kept, and the same command goes on from there."
    try:
        with progress_bar(tournament.name) as show:
            run_tournament(tournament, database, workers=workers, bind=bind_address(), on_progress=show)
    except KeyboardInterrupt:
        typer.echo(f"Stopped. {resume}", err=True)
        raise typer.Exit(130) from None
    except WorkerDied as error:
        typer.echo(f"Stopped: {error}\n{resume}", err=True)
        raise typer.Exit(1) from None
    results(database, as_json)


@app.command()
def results(db: Database, as_json: AsJson = False) -> None:
    """Print the standings, also during a run."""
    from nightmarket.tournaments.display import print_standings
    from nightmarket.tournaments.standings import read_standings

    standings = read_standings(db)
    if as_json:
        typer.echo(json.dumps(standings.as_json()))
    else:
        print_standings(standings)


@app.command()
def export(db: Database, folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the records go.")]) -> None:
    """Write one record a game, for `nightmarket replay`."""
    from nightmarket.tournaments.export import export_records

    typer.echo(f"Wrote {export_records(db, folder):,} records to {folder}")
