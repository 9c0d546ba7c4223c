"""`nightmarket tournament compare`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

from nightmarket.cli.game import GAME_HELP, chosen_setup
from nightmarket.cli.options import BOT_HELP
from nightmarket.cli.output import say
from nightmarket.cli.tournament.worker_options import Sandbox, Workers

app = typer.Typer()


@app.command()
def compare(
    new: Annotated[str, typer.Argument(metavar="NEW", help=BOT_HELP)],
    old: Annotated[str, typer.Argument(metavar="OLD", help="The bot that it should beat.")],
    game: Annotated[str, typer.Option("--game", metavar="GAME", help=GAME_HELP)],
    players: Annotated[int | None, typer.Option(metavar="N", help="Seats at the table.")] = None,
    variant: Annotated[list[str] | None, typer.Option(help="A rule variant; repeat it for several.")] = None,
    pack: Annotated[Path | None, typer.Option(help="A pack's file or id: see `pack list`.")] = None,
    field: Annotated[str, typer.Option(metavar="BOT", help="The bot in the other seats.")] = "steady",
    elo0: Annotated[float, typer.Option(help="The gain that means no.")] = 0,
    elo1: Annotated[float, typer.Option(help="The gain that means yes.")] = 20,
    alpha: Annotated[float, typer.Option(help="The risk of a wrong yes.")] = 0.05,
    beta: Annotated[float, typer.Option(help="The risk of a wrong no.")] = 0.05,
    max_deals: Annotated[int, typer.Option(min=1, max=10**6, metavar="N", help="Give up after this many.")] = 10_000,
    move_ms: Annotated[int, typer.Option(min=1, max=3_600_000, metavar="MS", help="Time for a decision.")] = 1000,
    score: Annotated[str, typer.Option(metavar="wins|places", help="What counts as better.")] = "wins",
    seed: Annotated[int | None, typer.Option(help="Makes the result repeatable.", show_default="a secret")] = None,
    sandbox: Sandbox = False,
    workers: Workers = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")] = False,
) -> None:
    """Find out whether a new bot is better than an old one, stopping as soon as that is known."""
    from nightmarket.ai.champion.stand_ins import stand_in_note
    from nightmarket.ai.workers.worker import WorkerDied
    from nightmarket.games.errors import BadInput
    from nightmarket.tournaments.config.play_keys import read_score
    from nightmarket.tournaments.stats.sprt import Sprt
    from nightmarket.tournaments.tools.compare import Comparison, as_tournament, run_comparison
    from nightmarket.tournaments.tools.compare_output import comparison_progress, print_comparison, sentence

    try:
        measure = read_score(score)
    except BadInput as error:
        raise BadInput(f"--score: {error}") from None
    setup = chosen_setup(game, players, variant, pack)
    tournament = as_tournament(
        new, old, field, setup, max_deals=max_deals, move_ms=move_ms, seed=seed, score=measure, sandbox=sandbox
    )
    comparison = Comparison(tournament, Sprt(elo0, elo1, alpha, beta))
    if note := stand_in_note([side.bot for side in comparison.sides.values()], setup):
        say(note, err=True)
    status = 0
    try:
        with comparison_progress(comparison) as show:
            run_comparison(comparison, workers, show)
    except KeyboardInterrupt:
        status = 130
    except WorkerDied as error:
        say(f"Stopped: {error}", err=True)
        status = 2
    if as_json:
        say(json.dumps({"sentence": sentence(comparison), **comparison.as_json()}))
    else:
        print_comparison(comparison)
    raise typer.Exit(status)
