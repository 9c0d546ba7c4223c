"""`nightmarket tournament`."""

import typer

from nightmarket.cli.options import need_tournaments
from nightmarket.cli.tournament import compare, investigate, report, review, run, tune

app = typer.Typer(help="Rank bots against each other.", no_args_is_help=True)
for commands in (run, compare, tune, report, investigate, review):
    app.add_typer(commands.app)


@app.callback()
def _check_platform() -> None:
    need_tournaments()
