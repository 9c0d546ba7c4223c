"""`nightmarket game …`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nightmarket.cli.options import data_folder
from nightmarket.cli.output import say

if TYPE_CHECKING:
    from nightmarket.games.catalogue import Setup

app = typer.Typer(help="List the installed games, or test one.", no_args_is_help=True, rich_markup_mode=None)

GAME_HELP = "A name from `nightmarket game list`."


def chosen_setup(game: str, players: int | None, variants: list[str] | None, pack: Path | None) -> Setup:
    """What a command's GAME, `--players`, `--variant` and `--pack` ask for."""
    from nightmarket.games.catalogue import make_setup, need_packs
    from nightmarket.games.packs.folder import find_pack
    from nightmarket.games.packs.pack_file import load_pack

    content = None
    if pack is not None:
        need_packs(game)
        if str(pack).lower() != "house" or pack.is_file():
            content = load_pack(find_pack(pack, data_folder(), game), game).content
    return make_setup(game, players, variants or (), content)


@app.command("list")
def list_games() -> None:
    """List the installed games."""
    from nightmarket.games.catalogue import installed_games, package_of

    games = installed_games()
    width = max(map(len, games), default=0)
    for name, game in games.items():
        seats = " to ".join(map(str, sorted({game.min_players, game.max_players})))
        facts = [f"{game.title['en']}, for {seats} players. {game.summary}".strip()]
        facts += [f"Variant {variant}: {meaning}" for variant, meaning in game.variants.items()]
        facts += [f"Rules version {game.version}, from the package {package_of(name)}."]
        say(f"{name:<{width}}  " + f"\n{'':<{width}}  ".join(facts))


@app.command()
def check(
    name: Annotated[str, typer.Argument(metavar="NAME", help=GAME_HELP)],
    pack: Annotated[Path | None, typer.Option(help="Play with this pack, by file or id.")] = None,
    patience: Annotated[float, typer.Option(min=0.1, metavar="S", help="Seconds that one move may take.")] = 10,
) -> None:
    """Test a game's rules, copies, samples and secrets. The status is 0 if it passes."""
    from nightmarket.games.catalogue import find_failure
    from nightmarket.games.conformance.suite import check_game

    passed = False
    if find_failure(name) is None:  # or else the catalogue has just said why it does not load
        setup = chosen_setup(name, None, None, pack)
        passed = check_game(setup.game.name, say, setup.pack.content, patience)
    say("Passed." if passed else "Failed.")
    raise typer.Exit(0 if passed else 1)
