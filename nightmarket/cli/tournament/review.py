"""`nightmarket tournament review`."""

from __future__ import annotations

import json
import shlex
from typing import TYPE_CHECKING, Annotated

import typer

from nightmarket.cli.output import say, shell_word
from nightmarket.cli.tournament.databases import Database, Source, find_database
from nightmarket.cli.tournament.worker_options import Workers

if TYPE_CHECKING:
    from nightmarket.tournaments.tools.review.habits import Finding

app = typer.Typer()


@app.command()
def review(
    entrant: Annotated[str, typer.Option(metavar="NAME", help="Whose decisions to judge.")],
    file: Source = None,
    db: Database = None,
    games: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="How many of its games, drawn at random.", show_default="100, or 30 seconds' worth"
        ),
    ] = None,
    workers: Workers = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")] = False,
) -> None:
    """Find the habits that cost an entrant the most wins, with examples to open."""
    from nightmarket.ai.workers.worker import WorkerDied
    from nightmarket.tournaments.tools.review.output import review_json, review_lines, review_progress
    from nightmarket.tournaments.tools.review.sample import ReviewSample

    database = find_database(file, db)
    sample, status = ReviewSample(database, entrant, games), 0
    try:
        with review_progress(sample) as show:
            sample.judge(workers, show)
    except KeyboardInterrupt:
        status = 130
    except WorkerDied as error:
        say(f"Stopped: {error}", err=True)
        status = 2

    def command(example: Finding) -> str:
        where = f"--db {shell_word(database)} --entrant {shlex.quote(sample.name)}"
        return f"nightmarket tournament debug {example.game} {where} --move {example.move}"

    if as_json:
        say(json.dumps(review_json(sample, command)))
    else:
        say("\n".join(review_lines(sample, command)))
    raise typer.Exit(status)
