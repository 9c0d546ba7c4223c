"""`nightmarket tournament logs` and `debug`."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from nightmarket.cli.options import data_folder
from nightmarket.cli.output import say
from nightmarket.cli.tournament.databases import Database, Source, find_database
from nightmarket.games.errors import BadInput

app = typer.Typer()


@app.command()
def logs(
    file: Source = None,
    db: Database = None,
    entrant: Annotated[str | None, typer.Option(metavar="NAME", help="Show this entrant's notes and output.")] = None,
    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help="Show this game's notes and output.")
    ] = None,
) -> None:
    """List the games with faults, or show what entrants noted and printed, move by move."""
    from nightmarket.tournaments.storage.store import open_to_read
    from nightmarket.tournaments.tools.logs import details, overview

    with open_to_read(find_database(file, db)) as store:
        for line in overview(store) if entrant is None and game is None else details(store, entrant, game):
            say(line)


@app.command()
def debug(
    game: Annotated[str, typer.Argument(metavar="GAME", help="Its id, or its number in the list of games.")],
    entrant: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose bot runs in the foreground, or whose seat to see from.")
    ] = None,
    file: Source = None,
    db: Database = None,
    bot: Annotated[str | None, typer.Option("--bot", metavar="BOT", help="Another bot to play in its seat.")] = None,
    move: Annotated[int | None, typer.Option(metavar="N", help="Open the viewer at this move, and run no bot.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="With --move: print the view and legal moves there.")] = False,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Run this seat's bot with your rights, even if it was sandboxed.")
    ] = False,
) -> None:
    """Look at one move of a game, or play the game again with one bot in the foreground, for a debugger."""
    if file is not None and game.lower().endswith((".toml", ".db")):  # first, as the other commands take it
        game, file = str(file), Path(game)
    if move is not None:
        if bot is not None:
            raise BadInput("--move shows the game as it was played, and --bot plays it again; give only one of them")
        _show_move(find_database(file, db), game, move, entrant, as_json)
    elif as_json:
        raise BadInput("--json prints one decision; say which with --move N")
    elif entrant is None:
        raise BadInput("give --entrant NAME to play the game again with its bot, or --move N to look at a move")
    else:
        _play_again(find_database(file, db), game, entrant, bot, no_sandbox)


def _show_move(database: Path, game: str, move: int, entrant: str | None, as_json: bool) -> None:
    from nightmarket.tournaments.tools.decision import StoredMove

    stored = StoredMove(database, game, move, entrant)
    if as_json:
        say(json.dumps(stored.as_json()))
    elif sys.stdin.isatty() and sys.stdout.isatty():
        from nightmarket.tui.apps.launch import run_replay_at

        run_replay_at(stored.record, stored.notes, move, stored.seat, data_folder())
    else:
        for line in stored.lines():
            say(line)


def _play_again(database: Path, game: str, entrant: str, bot: str | None, no_sandbox: bool) -> None:
    import pdb
    import traceback
    from bdb import BdbQuit

    from nightmarket.tournaments.tools.debug import BotCrashed, Rerun

    try:
        if Rerun(database, game, entrant, say).play(bot, no_sandbox):
            return
    except BotCrashed as crash:
        error = crash.__cause__
        if error is not None and not isinstance(error, BdbQuit):
            traceback.print_exception(error)
            if sys.stdin.isatty():
                pdb.post_mortem(error.__traceback__)
    raise typer.Exit(1)
