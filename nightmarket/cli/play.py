"""`nightmarket play` and `nightmarket join`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from nightmarket.cli.game import GAME_HELP, chosen_setup
from nightmarket.cli.options import bind_address, data_folder, need_terminal
from nightmarket.games.errors import BadInput, quoted

HostKey = Annotated[str | None, typer.Option(metavar="SHA256:…", help="The key that an ssh:// host must have.")]
AllowPlainTcp = Annotated[
    bool, typer.Option("--allow-plain-tcp", help="Go unencrypted even to an address outside local networks.")
]


def play(
    game: Annotated[str, typer.Argument(help=GAME_HELP)],
    players: Annotated[int | None, typer.Option(help="Seats at the table, yours included.")] = None,
    variant: Annotated[list[str] | None, typer.Option(help="A rule variant; repeat it for several.")] = None,
    pack: Annotated[Path | None, typer.Option(help="A pack's file or id: see `pack list`.")] = None,
    bots: Annotated[str, typer.Option(metavar="LEVEL", help="easy, normal, hard or master.")] = "normal",
) -> None:
    """Play a game against bots, straight away."""
    from nightmarket.tui.preferences.values import LEVELS

    setup = chosen_setup(game, players, variant, pack)
    if (level := bots.strip().lower()) not in LEVELS:
        raise BadInput(f"--bots: there is no level {quoted(bots)}; choose from {', '.join(LEVELS)}")
    need_terminal()
    from nightmarket.tui.apps.launch import run_solo

    run_solo(setup, level, data_folder(), bind_address())


def join(
    address: Annotated[str, typer.Argument(metavar="HOST[:PORT]", help="Or ssh://play@HOST:PORT, which is encrypted.")],
    name: Annotated[str | None, typer.Option(help="Your name at the table, in place of your usual one.")] = None,
    host_key: HostKey = None,
    allow_plain_tcp: AllowPlainTcp = False,
) -> None:
    """Open a host's lobby."""
    from nightmarket.net.client.connect import Address, refuse_unused_host_key

    host = Address.parse(address)
    refuse_unused_host_key(host, host_key)
    need_terminal()
    from nightmarket.tui.apps.launch import run_lobby

    run_lobby(host, name, data_folder(), bind_address(), host_key, allow_plain_tcp)
