"""The command line. Each command imports what it needs when it runs, so that all of them start quickly."""

from __future__ import annotations

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

import nightmarket
from nightmarket.cli import bot, host, pack, play, replay, tournament
from nightmarket.cli.options import bind_address, data_folder, take_shared_options
from nightmarket.games.errors import BadInput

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
        from nightmarket.games.engine import ENGINE

        print(f"nightmarket {nightmarket.__version__} ({ENGINE})")
        raise typer.Exit
    if context.invoked_subcommand is None:
        play.need_terminal()
        from nightmarket.tui.launch import run_menu

        run_menu(data_folder(), bind_address())


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding.lower() != "utf-8":
        sys.stdout.reconfigure(errors="replace")  # a name that the locale's charset lacks is no reason to stop
    try:
        app(take_shared_options(sys.argv[1:]), prog_name="nightmarket")
    except BadInput as error:
        print(f"nightmarket: {error}", file=sys.stderr)
        sys.exit(2)
