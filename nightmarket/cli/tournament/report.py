"""`nightmarket tournament report`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from nightmarket.cli.output import say
from nightmarket.cli.tournament.databases import Database, find_database
from nightmarket.games.errors import BadInput

app = typer.Typer()


@app.command()
def report(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE] [OUT]", help="The tournament's file, and where the page goes (NAME.html in this folder)."
        ),
    ] = None,
    db: Database = None,
    out: Annotated[Path | None, typer.Option("--out", "-o", metavar="FILE", help="The same as OUT.")] = None,
    csv: Annotated[Path | None, typer.Option("--csv", metavar="FILE", help="Also write the standings as CSV.")] = None,
    private: Annotated[
        bool, typer.Option("--private", help="For your eyes: add the seed, the database's path and bots' output.")
    ] = False,
) -> None:
    """Write the results as one HTML page, also during a run."""
    from nightmarket.tournaments.report.files import write_report

    pages = [*(paths or ()), *([out] if out else ())]
    file = pages.pop(0) if paths and paths[0].suffix.lower() in (".toml", ".db") else None
    if len(pages) > 1:
        raise BadInput("report takes at most one tournament file (.toml or .db), then one place for the page")
    written, sheet = write_report(find_database(file, db), pages[0] if pages else Path(), csv, private)
    say(f"Wrote the report to {written}")
    if sheet:
        say(f"Wrote the standings to {sheet}")
