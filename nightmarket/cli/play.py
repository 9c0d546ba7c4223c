"""`nightmarket play` and `nightmarket join`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from nightmarket.cli.options import bind_address, data_folder, need_terminal
from nightmarket.games.errors import BadInput

HostKey = Annotated[str | None, typer.Option(metavar="SHA256:…", help="The key that an ssh:// host must have.")]


def play(
    game: Annotated[str, typer.Argument(help="merchants or pawnshop.")],
    players: Annotated[int | None, typer.Option(help="Seats at the table, yours included.")] = None,
    variant: Annotated[list[str] | None, typer.Option(help="A rule variant; repeat it for several.")] = None,
    pack: Annotated[Path | None, typer.Option(metavar="FILE", help="Your own cards: see `pack new`.")] = None,
) -> None:
    """Play a game against bots, straight away."""
    from nightmarket.games.catalogue import make_setup
    from nightmarket.games.packs import load_pack

    setup = make_setup(game, players, variant or (), load_pack(pack, game).content if pack else None)
    need_terminal()
    from nightmarket.tui.launch import run_solo

    run_solo(setup, data_folder(), bind_address())


def join(
    address: Annotated[str, typer.Argument(metavar="HOST[:PORT]", help="Or ssh://play@HOST:PORT, which is encrypted.")],
    name: Annotated[str | None, typer.Option(help="Your name at the table; your login name by default.")] = None,
    host_key: HostKey = None,
) -> None:
    """Open a host's lobby."""
    from nightmarket.net.client import Address

    host = Address.parse(address)
    if host_key is not None and host.ssh_user is None:
        raise BadInput("--host-key needs an ssh://play@HOST:PORT address; plain TCP has no key to check")
    need_terminal()
    from nightmarket.tui.launch import run_lobby

    run_lobby(host, name, data_folder(), bind_address(), host_key)
