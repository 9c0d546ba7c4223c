"""`nightmarket league logs`."""

from __future__ import annotations

from typing import Annotated

import typer

from nightmarket.cli.league.options import EntrantName, LeagueFile, open_home
from nightmarket.cli.output import say

app = typer.Typer()


@app.command()
def logs(
    file: LeagueFile,
    name: EntrantName,
    games: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="So many with faults, and without.")] = 3,
    version: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Its number.", show_default="the current one")
    ] = None,
) -> None:
    """Show an entrant's faults, notes and output in its latest games."""
    from nightmarket.tournaments.league.entrant_logs import entrant_logs
    from nightmarket.tournaments.league.roster_changes import find_versions

    with open_home(file).read() as store:
        for line in entrant_logs(store, find_versions(store.roster, name), games, version):
            say(line)
