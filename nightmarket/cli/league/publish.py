"""`nightmarket league publish`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from nightmarket.cli.league.options import LeagueFile, open_home
from nightmarket.cli.output import say

app = typer.Typer()


@app.command()
def publish(
    file: LeagueFile,
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The site's folder. An earlier site there is replaced.")
    ],
    days: Annotated[int, typer.Option(metavar="N", min=1, max=366, help="Show what has changed in so many days.")] = 1,
) -> None:
    """Write a static site that is safe to make public: standings, changes, and a page for each entrant."""
    from nightmarket.tournaments.league.site import publish as site
    from nightmarket.tournaments.league.site.pages import INDEX

    for note in site.publish(open_home(file), folder, days):
        say(note)
    say(f"Wrote the site. It starts at {folder.absolute() / INDEX}")
