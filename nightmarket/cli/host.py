"""`nightmarket host`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from nightmarket.cli.options import bind_address, data_folder, need_tournaments

VISITOR_PROGRAM = "nightmarket.tui.apps.visitor:run_visitor"


def host(
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="The TCP port; 7420, or the next free.")] = None,
    ssh_port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="The SSH port; 2222, or the next free.")
    ] = None,
    no_ssh: Annotated[bool, typer.Option("--no-ssh", help="Do not serve SSH.")] = False,
    pack: Annotated[
        list[Path] | None,
        typer.Option(
            "--pack", metavar="PACK", help="More cards to offer, by file or id. A game's first is its default."
        ),
    ] = None,
    league: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Show this league, and take its members' bots over SSH.")
    ] = None,
    limit: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="Set a limit; repeat it.")] = None,
    title: Annotated[str, typer.Option(help="What the LAN sees; this machine's name by default.")] = "",
    no_announce: Annotated[bool, typer.Option("--no-announce", help="Do not announce the host on the LAN.")] = False,
    allow_plain_tcp: Annotated[
        bool, typer.Option("--allow-plain-tcp", help="Take unencrypted TCP from beyond local networks too.")
    ] = False,
    child: Annotated[bool, typer.Option(hidden=True)] = False,
) -> None:
    """Run a host for others to join, until Ctrl-C."""
    import asyncio
    import logging

    from nightmarket.ai.workers.hosted_bots import HostedBots
    from nightmarket.games.packs.folder import PackFolder, find_pack
    from nightmarket.games.packs.pack_file import load_pack
    from nightmarket.net.host_service import HostOptions, run_service

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("nightmarket").setLevel(logging.INFO)
    program = None if no_ssh else VISITOR_PROGRAM
    announced = None if no_announce else title
    service = HostOptions(
        data_folder(), bind_address(), port, ssh_port, program, limit or [], announced, child, allow_plain_tcp
    )
    data = service.data.parent if child else service.data  # a match has a folder of its own in the menu's data folder
    given = [load_pack(find_pack(written, data)).pack for written in pack or ()]
    commands = hosted = None
    if league is not None:
        need_tournaments("--league needs")
        from nightmarket.cli.league.options import open_home
        from nightmarket.tournaments.league.hosting.hosted_league import HostedLeague
        from nightmarket.tournaments.league.members.commands import MemberCommands

        home = open_home(league, follow_file=True)
        commands, hosted = MemberCommands(home), HostedLeague(home)
    asyncio.run(run_service(service, HostedBots(), PackFolder(data, given), commands, hosted))
