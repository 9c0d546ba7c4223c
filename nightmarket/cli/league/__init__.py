"""`nightmarket league`."""

import typer

from nightmarket.cli.league import entrants, logs, new, publish, results, run
from nightmarket.cli.options import need_tournaments

app = typer.Typer(help="Run a contest of weeks, in which bots join and are replaced.", no_args_is_help=True)
for commands in (new, entrants, run, results, publish, logs):
    app.add_typer(commands.app)


@app.callback()
def _check_platform() -> None:
    need_tournaments("leagues need")
