"""Every command, under one parser."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

import nightmarket
from nightmarket.cli import bot, game, host, open_menu, pack, play, replay, tournament

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(play.play)
app.command()(play.join)
app.command()(host.host)
app.command()(replay.replay)
app.add_typer(bot.app, name="bot")
app.add_typer(game.app, name="game")
app.add_typer(pack.app, name="pack")
app.add_typer(tournament.app, name="tournament")


@app.callback(invoke_without_command=True)
def menu(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    # These two are here for --help; `take_shared_options` has already read them.
    data: Annotated[Path | None, typer.Option(metavar="DIR", help="Where all is stored (NIGHTMARKET_DATA).")] = None,
    bind: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Listen only here (NIGHTMARKET_BIND).")] = None,
) -> None:
    """Night Market: Taiwanese card games in the terminal. With no command, it opens the menu."""
    if version:
        from nightmarket.games.compiled import ENGINE

        print(f"nightmarket {nightmarket.__version__} ({ENGINE})")
        raise typer.Exit
    if context.invoked_subcommand is None:
        open_menu()
