"""`nightmarket train`."""

from __future__ import annotations

from importlib.util import find_spec
from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from nightmarket.cli.game import GAME_HELP, chosen_setup
from nightmarket.cli.output import say, shell_word
from nightmarket.games.errors import BadInput, quoted

if TYPE_CHECKING:
    from nightmarket.ai.learning.network import Network
    from nightmarket.games.catalogue import Setup


def train(
    game: Annotated[str, typer.Argument(help=GAME_HELP)],
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="Where the run and its bot go.", show_default="trained-GAME")
    ] = None,
    minutes: Annotated[float, typer.Option(min=0.01, max=100_000, help="How long to train, over all sittings.")] = 60,
    players: Annotated[int | None, typer.Option(metavar="N", help="Only these seats.", show_default="all")] = None,
    variant: Annotated[
        list[str] | None, typer.Option(help="Only this variant; repeat it to combine.", show_default="all")
    ] = None,
    pack: Annotated[Path | None, typer.Option(help="A pack's file or id: see `pack list`.")] = None,
    workers: Annotated[int, typer.Option(min=1, max=256, metavar="N", help="Processes that play the games.")] = 1,
    games: Annotated[int, typer.Option(min=32, max=100_000, metavar="N", help="Games at once.")] = 512,
    width: Annotated[int, typer.Option(min=8, max=2048, metavar="N", help="Units in a layer.")] = 128,
    blocks: Annotated[int, typer.Option(min=1, max=16, metavar="N", help="Residual blocks of two layers.")] = 1,
    against: Annotated[
        str | None,
        typer.Option(metavar="RIVAL", help="Learn to beat only steady, the bare champion, or a weights.npz file."),
    ] = None,
) -> None:
    """Train a network by self-play, and save it as a bot."""
    if find_spec("torch") is None or find_spec("pytorch_optimizer") is None:
        raise BadInput(
            "training needs PyTorch and pytorch-optimizer; install the train extra, as in: pip install '.[train]'"
        )
    from nightmarket.ai.training import trainer
    from nightmarket.ai.training.games import tables_to_train
    from nightmarket.ai.training.run_folder import CurvePoint

    setup = chosen_setup(game, players, variant, pack)
    folder = folder or Path(f"trained-{setup.game.name}")
    tables = tables_to_train(setup, players is not None, bool(variant))
    training = trainer.Training(tables, minutes, workers, games, width, blocks, _rival(against, setup))
    rival_name = (against or "steady").strip()

    def report(point: CurvePoint) -> None:
        share = point.times_fair_share
        wins = "" if isnan(share) else f"; among {rival_name} it wins {share:.2f} times a fair share"
        say(f"{min(point.minutes, minutes):.1f} of {minutes:g} minutes, {point.steps:,} steps{wins}", err=True)

    say(f"Training in {folder}, which is saved every {trainer.SAVE_SECONDS} seconds.", err=True)
    try:
        trainer.train(training, folder, report)
    except KeyboardInterrupt:
        say("Stopped. The same command goes on from the last save.", err=True)
        raise typer.Exit(130) from None
    cards = "" if pack is None else f" --pack {shell_word(pack)}"
    say(f"It has trained for {minutes:g} minutes or more; give more --minutes to go on. To see how it plays:")
    say(f"  nightmarket tournament compare {shell_word(folder / 'bot.py')} steady --game {setup.game.name}{cards}")


def _rival(against: str | None, setup: Setup) -> Network | Literal["steady"] | None:
    from nightmarket.ai.champion.trained import trained_network
    from nightmarket.ai.learning.network import read_network
    from nightmarket.ai.learning.table_encoding import TableEncoding

    if against is None:
        return None
    if against.strip().lower() == "steady":
        return "steady"
    if against.strip().lower() == "champion":
        if (trained := trained_network(setup)) is None:
            raise BadInput("--against: champion has no network for this game and pack; give steady or a weights.npz")
        return trained.network
    if not Path(against).is_file():
        raise BadInput(f"--against: give steady, champion or a weights.npz file, not {quoted(against, 200)}")
    if not (network := read_network(Path(against))).can_read(TableEncoding(setup)):
        raise BadInput(f"--against: {against} was trained for another game or other cards; give its game and --pack")
    return network
