"""`nightmarket scoreboard`."""

from __future__ import annotations

import os
import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nightmarket.cli.options import data_folder
from nightmarket.cli.output import say
from nightmarket.games.errors import BadInput

if TYPE_CHECKING:
    from nightmarket.net.host.storage.scoreboard import Evening

app = typer.Typer(rich_markup_mode=None)

EveningOption = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="An earlier evening, as `list` numbers it.")
]


@app.callback(invoke_without_command=True)
def scoreboard(context: typer.Context) -> None:
    """Show, export or reset a host's scoreboard, also while it runs."""
    if context.invoked_subcommand is None:
        show()


@app.command()
def show(evening: EveningOption = None) -> None:
    """Print the scoreboard."""
    from nightmarket.net.host.storage.scoreboard_access import read_scores
    from nightmarket.net.protocol.plain_text import plain

    scores = read_scores(_database(), evening)
    say(_described(scores.evening))
    if scores.rows:
        say("\nRank  Points  Wins  Games  Name")
        for row in scores.rows:
            say(f"{row['rank']:4}  {row['points']:6.1f}  {row['wins']:4}  {row['games']:5}  {plain(row['name'])}")
        say("\nPoints rate your average place, and stay near 50 after few games.")


@app.command("list")
def list_evenings() -> None:
    """List every evening."""
    from nightmarket.net.host.storage.scoreboard_access import read_evenings

    say("\n".join(map(_described, reversed(read_evenings(_database())))))


@app.command()
def export(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where the files go.")] = Path(),
    evening: EveningOption = None,
) -> None:
    """Write the scoreboard as a page and as CSV. No file is replaced."""
    from nightmarket.net.host.storage.scoreboard_access import read_scores
    from nightmarket.tournaments.report.scoreboard import export_scoreboard

    for path in export_scoreboard(read_scores(_database(), evening), folder):
        say(f"Wrote {path}")


@app.command()
def reset(yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False) -> None:
    """Begin a new evening. The old scoreboard and every game are kept."""
    from nightmarket.net.host.storage.scoreboard_access import read_evenings, reset_scoreboard

    database = _database()
    evening = read_evenings(database)[0]
    if not evening.games:
        say("The scoreboard is empty already.")
        return
    if not yes and not sys.stdin.isatty():
        raise BadInput("there is no terminal to ask in, so nothing was reset; add --yes")
    if not yes:
        typer.confirm(f"{_described(evening)}\nReset the scoreboard?", abort=True)
    reset_scoreboard(database)
    say(f"The scoreboard is reset. To see the old one: nightmarket scoreboard show --evening {evening.number}")


def _database() -> Path:
    """That of `nightmarket host`, or else that of the menu's Host a match."""
    data = data_folder()
    found = [path for path in (data / "host.db", data / "match" / "host.db") if os.path.isfile(path)]
    if not found:
        raise BadInput(f"{data}: it has no host.db that you can read; give the host's folder as --data")
    if len(found) > 1:
        say(f"This is {found[0]}. For the match hosted from the menu, give {found[1].parent} as --data.", err=True)
    return found[0]


def _described(evening: Evening) -> str:
    if evening.began is None:
        return f"Evening {evening.number}: no game has finished yet."
    games = f"{evening.games:,} game{'s' * (evening.games != 1)}"
    players = f"{evening.players:,} player{'s' * (evening.players != 1)}"
    return f"Evening {evening.number}, {datetime.fromtimestamp(evening.began):%Y-%m-%d %H:%M}: {games}, {players}."
