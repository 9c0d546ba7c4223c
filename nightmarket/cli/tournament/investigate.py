"""`nightmarket tournament logs` and `debug`."""

from __future__ import annotations

import sys
from typing import Annotated

import typer

from nightmarket.cli.output import say
from nightmarket.cli.tournament.databases import Database, Source, find_database

app = typer.Typer()


@app.command()
def logs(
    file: Source = None,
    db: Database = None,
    entrant: Annotated[str | None, typer.Option(metavar="NAME", help="Show this entrant's output.")] = None,
    game: Annotated[str | None, typer.Option("--game", metavar="GAME", help="Show this game's output.")] = None,
) -> None:
    """List the games with faults, or show what entrants wrote to standard error."""
    from nightmarket.tournaments.storage.store import open_to_read
    from nightmarket.tournaments.tools.logs import details, overview

    with open_to_read(find_database(file, db)) as store:
        for line in overview(store) if entrant is None and game is None else details(store, entrant, game):
            say(line)


@app.command()
def debug(
    game: Annotated[str, typer.Argument(metavar="GAME", help="Its id, or its number in the list of games.")],
    entrant: Annotated[str, typer.Option(metavar="NAME", help="Whose bot runs in the foreground.")],
    file: Source = None,
    db: Database = None,
    bot: Annotated[str | None, typer.Option("--bot", metavar="BOT", help="Another bot to play in its seat.")] = None,
) -> None:
    """Play a game again with one bot in the foreground and no clock, for a debugger."""
    import pdb
    import traceback
    from bdb import BdbQuit

    from nightmarket.tournaments.tools.debug import BotCrashed, Rerun

    try:
        if Rerun(find_database(file, db), game, entrant, say).play(bot):
            return
    except BotCrashed as crash:
        error = crash.__cause__
        if error is not None and not isinstance(error, BdbQuit):
            traceback.print_exception(error)
            if sys.stdin.isatty():
                pdb.post_mortem(error.__traceback__)
    raise typer.Exit(1)
