"""`nightmarket pack`."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nightmarket.cli.game import GAME_HELP
from nightmarket.cli.options import data_folder
from nightmarket.cli.output import say, shell_word
from nightmarket.games.errors import BadInput

if TYPE_CHECKING:
    from nightmarket.games.catalogue import Setup

app = typer.Typer(help="Play with your own cards.", no_args_is_help=True)

PackName = Annotated[Path, typer.Argument(metavar="PACK", help="A pack's file, or its id in `pack list`.")]
PackOrGame = Annotated[Path, typer.Argument(metavar="PACK", help="A pack's file or id, or a game for its house pack.")]

CHECK_ROUNDS = 5
LONG_GAME_MOVES = 3000  # about three times the house packs' longest
# Endings that mean that nobody could win in the ordinary way.
STALLED = {"turn_limit": "ran into the limit on turns", "no_cards": "stopped when a player had no card to lay"}


@app.command()
def new(
    game: Annotated[str, typer.Argument(help=GAME_HELP)],
    file: Annotated[Path | None, typer.Argument(help="Where to write it; my-GAME.toml by default.")] = None,
) -> None:
    """Write a commented copy of a house pack, to type your own cards over."""
    from nightmarket.games.catalogue import find_game, need_packs
    from nightmarket.games.files.writing import write_whole
    from nightmarket.games.packs.folder import pack_folder
    from nightmarket.games.packs.pack_file import starter_pack

    rules = find_game(game)
    need_packs(rules.name)
    path = file or Path(f"my-{rules.name}.toml")
    pack_id = "-".join(re.findall(r"\w+", path.stem))[:40] or "mine"
    folder = pack_folder(data_folder())
    with suppress(OSError):  # whoever reads it reports that they cannot
        folder.mkdir(exist_ok=True)
    try:
        write_whole(path, starter_pack(rules, pack_id).encode(), replace=False)
    except FileExistsError:
        raise BadInput(f"{path} is already there; name another file: nightmarket pack new {rules.name} FILE") from None
    except OSError as error:
        raise BadInput(f"{path}: cannot write it: {error.strerror}") from None
    say(f"Wrote {path}. Type your cards over the house cards, then:")
    say(f"  nightmarket pack check {shell_word(path)}")
    say(f"  nightmarket pack show {shell_word(path)}\n  nightmarket play {rules.name} --pack {shell_word(path)}")
    if path.absolute().parent != folder:
        say(f"The menu and `nightmarket host` offer it once you move it into {folder}")


@app.command("list")
def list_packs() -> None:
    """List the packs in the data folder, which the menu and `host` offer, and the mistakes in any others there."""
    import asyncio

    from nightmarket.games.packs.folder import PackFolder

    folder = PackFolder(data_folder())
    asyncio.run(folder.refresh())
    say(f"Packs in {folder.path}:" if folder.found or folder.broken else f"There are no packs in {folder.path} yet.")
    for found in folder.found:
        say(f"  {found.name} ({found.game}), in {found.path.name}")
    for broken in folder.broken:
        say(f"  {broken.path.name} is not offered: {broken.mistakes}".replace("\n", "\n  "))


@app.command()
def check(file: PackName) -> None:
    """Report every mistake in a pack, then play a few random games with it."""
    from nightmarket.games.packs.folder import find_pack
    from nightmarket.games.packs.pack_file import load_pack

    file = find_pack(file, data_folder())
    loaded = load_pack(file, rounds=CHECK_ROUNDS)
    trials = loaded.trials
    say(f"{file} is a good pack for {loaded.game.title['en']}.")
    for section, cards in loaded.content.items():
        if isinstance(cards, list):
            say(f"  {section}: {len(cards)}")
    moves = [trial.moves for trial in trials]
    say(f"{len(trials)} random games all ended, after {min(moves)} to {max(moves)} moves.")
    if count := sum(length > LONG_GAME_MOVES for length in moves):
        say(
            f"Note: {count} of them ran very long, past {LONG_GAME_MOVES:,} moves, which would take people hours. "
            "Make it easier to win, or put fewer cards in play."
        )
    for warning in loaded.pack.warnings():
        say(f"Note: {warning}")
    for ending, what in STALLED.items():
        if count := sum(trial.ending == ending for trial in trials):
            say(f"Note: {count} of them {what}. Check that there are enough cards, and that someone can win.")


@app.command()
def show(
    file: PackOrGame,
    language: Annotated[str | None, typer.Option(help="en or zh-TW; that of your settings by default.")] = None,
    in_ascii: Annotated[bool, typer.Option("--ascii", help="Draw with ASCII characters alone.")] = False,
) -> None:
    """Draw a pack's cards as the table will, each with what it does and its printed text."""
    from rich.console import Console

    from nightmarket.games.files.checking import one_of
    from nightmarket.tui.apps.pack_printer import print_pack
    from nightmarket.tui.i18n.language import LANGUAGES, speak
    from nightmarket.tui.preferences.file import read_settings
    from nightmarket.tui.theme.terminal import choose_look

    preferences = read_settings(data_folder())
    tag = one_of(LANGUAGES, "language")(language) if language else preferences.language_in(os.environ)
    look = choose_look(preferences, os.environ)._replace(keeps_chinese=tag != "en")
    speak(tag)
    console = Console()
    in_ascii |= not console.encoding.startswith("utf")
    print_pack(
        _setup_with(file, None, []), look._replace(is_ascii=True, is_narrow=False) if in_ascii else look, console
    )


@app.command()
def balance(
    file: PackOrGame,
    games: Annotated[int, typer.Option(min=20, max=1_000_000, help="How many to play.")] = 3000,
    players: Annotated[int | None, typer.Option(help="Seats at the table.")] = None,
    variant: Annotated[list[str] | None, typer.Option(help="A rule variant; repeat it for several.")] = None,
    bot: Annotated[str, typer.Option(help="The bot in every seat.")] = "steady",
    seed: int = 1,
) -> None:
    """Play many games with a pack, and show their length, the seats' advantage, and which cards win or go unused."""
    from rich.console import Console
    from rich.progress import Progress

    from nightmarket.ai.bots.registry import load_bot
    from nightmarket.ai.champion.stand_ins import stand_in_note
    from nightmarket.tournaments.tools.balance import describe, measure_balance

    setup = _setup_with(file, players, variant or [])
    if note := stand_in_note([bot], setup):
        say(note, err=True)
    with Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Playing", total=games)
        measured = measure_balance(setup, load_bot(bot), games, seed, lambda: progress.advance(task))
    say(f"{setup.game.title['en']}, pack {setup.pack_name()}: {games:,} games, {setup.players} seats, bot {bot}.")
    off = [name for name in setup.game.variants if name not in setup.variants]
    played = ", ".join(setup.variants) or "none, the basic rules"
    say(f"Variants: {played}." + f" Not played: {', '.join(off)}." * bool(off))
    say("\n".join(describe(measured)))


def _setup_with(pack: Path, players: int | None, variants: list[str]) -> Setup:
    """`pack` is a file, an id in the data folder, or a game's name for its house pack."""
    from nightmarket.games.catalogue import installed_games, make_setup, need_packs
    from nightmarket.games.packs.folder import find_pack
    from nightmarket.games.packs.pack_file import load_pack

    if str(pack).lower() in installed_games() and not os.path.isfile(pack):
        need_packs(str(pack))
        return make_setup(str(pack), players, variants)
    content = load_pack(find_pack(pack, data_folder())).content
    return make_setup(content["game"], players, variants, content)
