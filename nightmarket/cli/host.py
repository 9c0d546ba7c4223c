"""`nightmarket host`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from nightmarket.cli.options import bind_address, data_folder

VISITOR_PROGRAM = "nightmarket.tui.visitor:run_visitor"


def host(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The TCP port; 0 takes any free one.")] = 7420,
    ssh_port: Annotated[int, typer.Option(min=0, max=65535, help="The SSH port; 0 takes any free one.")] = 2222,
    no_ssh: Annotated[bool, typer.Option("--no-ssh", help="Do not serve SSH.")] = False,
    pack: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Cards to offer; repeat it for more.")] = None,
    limit: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="Set a limit; repeat it.")] = None,
) -> None:
    """Run a host for others to join, until Ctrl-C."""
    import asyncio
    import logging

    from nightmarket.ai.hosted import HostedBots
    from nightmarket.games.packs import load_pack
    from nightmarket.net.service import Service, run_service

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("nightmarket").setLevel(logging.INFO)
    service = Service(data_folder(), bind_address(), port, None if no_ssh else ssh_port, VISITOR_PROGRAM, limit or [])
    asyncio.run(run_service(service, HostedBots(), [load_pack(path).pack for path in pack or ()]))
