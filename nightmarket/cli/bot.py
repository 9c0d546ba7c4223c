"""`nightmarket bot …`"""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nightmarket.cli.game import chosen_setup
from nightmarket.cli.options import BOT_HELP, data_folder, need_tournaments
from nightmarket.cli.output import say, shell_word
from nightmarket.cli.play import AllowPlainTcp, HostKey
from nightmarket.games.errors import BadInput

if TYPE_CHECKING:
    from nightmarket.games.catalogue import Setup

app = typer.Typer(help="Write a bot, check it, or seat it at a host.", no_args_is_help=True, rich_markup_mode=None)

OneGame = Annotated[str | None, typer.Option(metavar="G", help="Only this game.", show_default="every game")]


@app.command()
def new(
    path: Annotated[
        Path | None, typer.Argument(metavar="[FILE|FOLDER]", show_default="my_bot.py, or my_bot with --lang")
    ] = None,
    lang: Annotated[
        str | None, typer.Option(metavar="L", help="Write a folder with a bot.toml: python, js, java or cpp.")
    ] = None,
    game: OneGame = None,
) -> None:
    """Write a starter bot that works as it is, and a tournament file that ranks it."""
    from shutil import which

    from nightmarket.ai.bots.starters.languages import find_language
    from nightmarket.ai.bots.starters.writing import CLASS_NAME, folder_as_bot, write_starter, write_starter_folder
    from nightmarket.ai.programs.command_problems import not_installed
    from nightmarket.games.catalogue import find_game, installed_games

    games = list(installed_games()) if game is None else [find_game(game).name]
    path = path or Path("my_bot")
    if lang is None:
        path = path if path.suffix or not path.name else path.with_suffix(".py")
        tournament, bot = write_starter(path, games), shell_word(f"{path}:{CLASS_NAME}")
        say(f"Wrote {path}" + (f" and {tournament}." if tournament else ".") + " Next:\n")
    else:
        language = find_language(lang)
        tournament, bot = write_starter_folder(path, language, games), shell_word(folder_as_bot(path))
        say(f"Wrote the folder {path}" + (f" and {tournament}." if tournament else "."))
        if missing := next((tool for tool in language.tools if which(tool) is None), None):
            say(f"The bot needs {missing}: {not_installed(missing)}.")
        say(f"The strategy is in {path / language.strategy}. Next:\n")
    say(f"  nightmarket bot check {bot}" + (f" --game {games[0]}" if game else ""))
    if tournament:
        say(f"  nightmarket tournament run {shell_word(tournament)}")
    say(f"  nightmarket tournament compare {bot} random --game {games[0]}")


@app.command()
def check(
    bot: Annotated[str | None, typer.Argument(metavar="[BOT]", help=BOT_HELP)] = None,
    game: OneGame = None,
    players: Annotated[
        int | None, typer.Option(metavar="N", help="Only this number of seats.", show_default="every number")
    ] = None,
    variant: Annotated[
        list[str] | None, typer.Option(help="Only with this rule variant; repeat it for several.", show_default="each")
    ] = None,
    pack: Annotated[Path | None, typer.Option(help="A pack's file or id: see `pack list`.")] = None,
    command: Annotated[
        str | None, typer.Option(metavar="'PROGRAM …'", help="In place of BOT: a program that speaks the protocol.")
    ] = None,
    move_ms: Annotated[int, typer.Option(min=1, max=3_600_000, metavar="MS", help="The time for a decision.")] = 1000,
    sandbox: Annotated[bool, typer.Option("--sandbox", help="Run it in the sandbox, as a league would.")] = False,
) -> None:
    """Play a bot through the protocol and the rules, and explain each failure. The status is 0 if it passes."""
    need_tournaments("checking a bot needs")
    from nightmarket.ai.bots.registry import find_bot_folder, is_builtin, load_bot
    from nightmarket.ai.champion.stand_ins import stand_in_note
    from nightmarket.tournaments.config.definition import Entrant
    from nightmarket.tournaments.tools.bot_check import check_bot, setups_to_check

    if (bot is None) == (command is None):
        raise BadInput("give either a BOT, such as my_bot.py:MyBot, or --command './bot --fast'")
    if bot is not None:
        (load_bot if is_builtin(bot) else find_bot_folder)(bot)  # a user's code runs only in its own process
    if sandbox:
        from nightmarket.tournaments.sandbox.availability import require_sandbox

        require_sandbox()
    games = [
        setups_to_check(setup, every_size=players is None, every_variant=not variant)
        for setup in _fitting_setups(game, players, variant, pack)
    ]
    for note in filter(None, (stand_in_note([bot or ""], setups[0]) for setups in games)):
        say(note, err=True)
    entrant = Entrant("checked", bot=bot, command=None if command is None else _words(command), sandbox=sandbox)
    passed = check_bot(entrant, games, move_ms, say)
    if len(passed) < len(games):
        say("Failed." + (f" If it is meant only for {passed[0]}, add --game {passed[0]}." if passed else ""))
        raise typer.Exit(1)
    say("Passed.")


def _fitting_setups(
    game: str | None, players: int | None, variants: list[str] | None, pack: Path | None
) -> list[Setup]:
    """One for each game that can be played with these options."""
    from nightmarket.games.catalogue import installed_games

    if game is not None:
        return [chosen_setup(game, players, variants, pack)]
    setups, refusals = [], {}
    for name in installed_games():
        try:
            setups.append(chosen_setup(name, players, variants, pack))
        except BadInput as refusal:
            refusals[name] = str(refusal)
    if not setups:
        raise BadInput("\n".join(dict.fromkeys(refusals.values())))
    for name, why in refusals.items():
        say(f"skip  {name}: {why}")
    return setups


def _words(command: str) -> tuple[str, ...]:
    try:
        words = tuple(shlex.split(command))
    except ValueError as error:
        raise BadInput(f"--command: {error}") from None
    if not words:
        raise BadInput("--command needs a program, as in --command './bot --fast'")
    return words


@app.command("list")
def list_bots() -> None:
    """List the built-in bots."""
    from nightmarket.ai.bots.registry import BUILTINS, CHAMPIONS, plays_at_random
    from nightmarket.games.catalogue import find_plugin, installed_games

    width = max(map(len, BUILTINS))
    for name, builtin in BUILTINS.items():
        say(f"{name:<{width}}  {builtin.summary}")
        if games := [game for game in installed_games() if plays_at_random(name, game)]:
            say(f"{'':<{width}}  It plays at random in: {', '.join(games)}.")
        if games := [game for game in installed_games() if name in CHAMPIONS and not find_plugin(game).network]:
            say(f"{'':<{width}}  It plays as expert in: {', '.join(games)}.")
        for key, setting in builtin.settings.items():
            say(f"{'':<{width}}  Setting: {name}:{key}=N, from {setting.least:,.12g} to {setting.most:,.12g}.")


@app.command()
def run(
    bot: Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP)],
    connect: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="The host or tournament; also ssh://play@HOST:PORT.")
    ],
    name: Annotated[str | None, typer.Option(metavar="N", help="Its name; in a tournament, the entrant's.")] = None,
    table: Annotated[str | None, typer.Option(metavar="T", help="Default: the first with a free seat.")] = None,
    tournament: Annotated[str | None, typer.Option(metavar="NAME", help="Play as a remote entrant.")] = None,
    key: Annotated[
        str | None,
        typer.Option(metavar="K", envvar="NIGHTMARKET_KEY", help="The remote entrant's key, from the organiser."),
    ] = None,
    host_key: HostKey = None,
    allow_plain_tcp: AllowPlainTcp = False,
    patience: Annotated[float, typer.Option(min=0, metavar="S", help="Seconds to keep reconnecting.")] = 900,
) -> None:
    """Seat a bot at a host for one game, or play its games in a tournament."""
    import asyncio

    from nightmarket.ai.bots.registry import load_bot, short_name
    from nightmarket.ai.network_client import Seating, run_bot
    from nightmarket.net.client.connect import Address, refuse_unused_host_key

    if table is not None and tournament is not None:
        raise BadInput("give --table or --tournament, not both")
    address = Address.parse(connect)
    refuse_unused_host_key(address, host_key)
    factory = load_bot(bot)
    seating = Seating(short_name(bot) if name is None else name, name is None, table, tournament, key, patience)
    tell = say
    asyncio.run(run_bot(factory, address, seating, tell, data_folder(), host_key, allow_plain_tcp))
