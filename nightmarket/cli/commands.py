"""Every command, under one parser."""

from __future__ import annotations

import os
from typing import Annotated, Any

import typer

import nightmarket
from nightmarket.cli import (
    backup,
    bot,
    game,
    host,
    league,
    open_menu,
    pack,
    play,
    replay,
    scoreboard,
    tournament,
    train,
)
from nightmarket.cli.output import say

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(play.play)
app.command()(play.join)
app.command()(host.host)
app.command()(backup.backup)
app.command()(replay.replay)
app.command()(train.train)
app.add_typer(bot.app, name="bot")
app.add_typer(game.app, name="game")
app.add_typer(league.app, name="league")
app.add_typer(pack.app, name="pack")
app.add_typer(scoreboard.app, name="scoreboard")
app.add_typer(tournament.app, name="tournament")


def _shared_option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, callback=_into_environment, expose_value=False)


def _into_environment(option: typer.CallbackParam, value: str | None) -> None:
    """Child processes find it there too."""
    if value is not None:
        os.environ[f"NIGHTMARKET_{option.name}".upper()] = value


@app.callback(invoke_without_command=True)
def menu(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    data: Annotated[str | None, _shared_option("DIR", "Where all is stored (NIGHTMARKET_DATA).")] = None,
    bind: Annotated[str | None, _shared_option("ADDRESS", "Listen only here (NIGHTMARKET_BIND).")] = None,
) -> None:
    """Night Market: Taiwanese card games in the terminal. With no command, it opens the menu."""
    if version:
        from nightmarket.games.compiled import ENGINE

        say(f"nightmarket {nightmarket.__version__} ({ENGINE})")
        raise typer.Exit
    if context.invoked_subcommand is None:
        open_menu()


def command_line() -> Any:
    """The parser of `app`, with `--data` and `--bind` on every command, so that they work at any position."""
    root = typer.main.get_command(app)
    shared = [option for option in root.params if option.name in ("data", "bind")]
    commands: list[Any] = [root]
    for command in commands:
        for subcommand in getattr(command, "commands", {}).values():
            subcommand.params += shared
            commands.append(subcommand)
    return root
