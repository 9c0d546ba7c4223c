"""`nightmarket league results`."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from nightmarket.cli.league.options import LeagueFile, open_home
from nightmarket.cli.output import say

app = typer.Typer()


@app.command()
def results(
    file: LeagueFile,
    as_json: Annotated[bool, typer.Option("--json", help="Print the standings as one JSON object.")] = False,
    csv: Annotated[Path | None, typer.Option("--csv", metavar="OUT", help="Also write the standings as CSV.")] = None,
) -> None:
    """Print the standings, also during a run."""
    from nightmarket.tournaments.league.site.sheet import league_csv
    from nightmarket.tournaments.league.standings import league_standings, standings_text
    from nightmarket.tournaments.report.files import write_sheet
    from nightmarket.tournaments.report.terminal import plain_console

    with open_home(file).read() as store:
        standings = league_standings(store)
        sheet = write_sheet(store, csv, league_csv(standings)) if csv else None
    if as_json:
        say(json.dumps(standings.as_json()))
    else:
        console = plain_console()
        styled = console.is_terminal and not console.options.ascii_only
        sys.stdout.write(standings_text(standings, console.width, styled))  # `say` would spell out its colours
        if sheet:
            say(f"\nWrote the standings to {sheet}")
