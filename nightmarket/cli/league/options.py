"""The arguments that the league's commands share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nightmarket.cli.options import data_folder
from nightmarket.cli.output import say
from nightmarket.games.errors import BadInput

if TYPE_CHECKING:
    from nightmarket.tournaments.league.home import LeagueHome

LeagueFile = Annotated[Path, typer.Argument(metavar="FILE", help="The league's file, in TOML.")]
EntrantName = Annotated[str, typer.Argument(metavar="NAME", help="The entrant.")]


def open_home(file: Path, follow_file: bool = False) -> LeagueHome:
    """The league is begun if need be. With `follow_file`, it takes up the file's changes."""
    from nightmarket.tournaments.config.league_file import read_league
    from nightmarket.tournaments.league.home import LeagueHome

    if not file.exists() and (meant := file.with_name(f"{file.name}.toml")).is_file():
        raise BadInput(f"there is no file {file}; give the league's file, {meant}")
    home = LeagueHome(read_league(file), data_folder())
    is_new = not home.database.exists()
    with home.write(follow_file):
        if is_new:
            advice = "If you meant an earlier one, check the file's `name`, and --data."
            say(f"This is a new league, kept in {home.folder}. {advice}", err=True)
    return home
