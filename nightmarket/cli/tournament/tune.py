"""`nightmarket tournament tune`."""

from __future__ import annotations

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from nightmarket.cli.game import GAME_HELP, chosen_setup
from nightmarket.cli.options import data_folder
from nightmarket.cli.output import say, shell_word
from nightmarket.cli.tournament.worker_options import AllowPlainTcp, Sandbox, Scheduler, Workers
from nightmarket.tournaments.run.closed_terminal import outliving_terminal

app = typer.Typer()


@app.command()
@outliving_terminal()
def tune(
    bot: Annotated[str, typer.Argument(metavar="BOT", help="A built-in bot, file.py:Class, or a bot's folder.")],
    game: Annotated[str, typer.Option("--game", metavar="GAME", help=GAME_HELP)],
    ranges: Annotated[
        list[str],
        typer.Option("--range", metavar="RANGE", help="As in greed=0..1 or style=bold,shy; repeat it for several."),
    ],
    games: Annotated[int, typer.Option(min=20, max=10**7, metavar="N", help="All the games that it may play.")],
    players: Annotated[int | None, typer.Option(metavar="N", help="Seats at the table.")] = None,
    variant: Annotated[list[str] | None, typer.Option(help="A rule variant; repeat it for several.")] = None,
    pack: Annotated[Path | None, typer.Option(help="A pack's file or id: see `pack list`.")] = None,
    field: Annotated[str, typer.Option(metavar="BOT", help="The bot in the other seats.")] = "steady",
    move_ms: Annotated[int, typer.Option(min=1, max=3_600_000, metavar="MS", help="Time for a decision.")] = 1000,
    seed: Annotated[int | None, typer.Option(help="Makes the result repeatable.", show_default="a secret")] = None,
    db: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where the run is kept.", show_default="in the data folder")
    ] = None,
    sandbox: Sandbox = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    allow_plain_tcp: AllowPlainTcp = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")] = False,
) -> None:
    """Search a bot's settings, and confirm the best on deals that the search never saw."""
    from nightmarket.ai.champion.stand_ins import stand_in_note
    from nightmarket.ai.workers.worker import WorkerDied
    from nightmarket.tournaments.cluster.pool import ClusterPool
    from nightmarket.tournaments.report.terminal import progress_bar
    from nightmarket.tournaments.storage.default_database import ChosenDatabase
    from nightmarket.tournaments.tuning.definition import define_tuning
    from nightmarket.tournaments.tuning.optimiser import need_optimiser
    from nightmarket.tournaments.tuning.output import result_json, result_text
    from nightmarket.tournaments.tuning.ranges import read_ranges
    from nightmarket.tournaments.tuning.runner import run_tuning
    from nightmarket.tournaments.tuning.store import choose_tuning_database

    need_optimiser()
    setup = chosen_setup(game, players, variant, pack)
    tuning = define_tuning(bot, read_ranges(ranges), field, setup, move_ms=move_ms, seed=seed, sandbox=sandbox)
    if note := stand_in_note([tuning.bot, tuning.tournament.fill], setup):
        say(note, err=True)
    resume = "The games played are kept, and the same command goes on from there."
    try:
        with ExitStack() as cleanup:
            pool = None
            if scheduler is not None:
                pool = cleanup.enter_context(ClusterPool(scheduler, tuning.tournament, allow_plain_tcp))
            database, news = (
                ChosenDatabase(db) if db else choose_tuning_database(data_folder() / "tuning", tuning, games)
            )
            if news:
                say(news, err=True)
            say(f"Tuning {'; '.join(map(str, tuning.ranges))}.\nThe run is kept in {database}", err=True)
            show = cleanup.enter_context(progress_bar("Tuning"))
            finding, faults = run_tuning(tuning, games, database, workers=workers, pool=pool, on_progress=show)
    except KeyboardInterrupt:
        say(f"Stopped. {resume}", err=True)
        raise typer.Exit(130) from None
    except WorkerDied as error:
        say(f"Stopped: {error}\n{resume}", err=True)
        raise typer.Exit(2) from None
    if as_json:
        say(json.dumps(result_json(tuning, finding, faults)))
    else:
        say(result_text(tuning, finding, faults, shell_word(tuning.bot_with(finding.best))))
