"""`nightmarket bot …`"""

from __future__ import annotations

from typing import Annotated

import typer

from nightmarket.cli.options import HostKey, data_folder
from nightmarket.games.errors import BadInput

app = typer.Typer(help="List the built-in bots, or seat a bot at a host.", no_args_is_help=True, rich_markup_mode=None)


@app.command("list")
def list_bots() -> None:
    """List the built-in bots."""
    from nightmarket.ai.registry import BUILTINS

    width = max(map(len, BUILTINS))
    for name, builtin in BUILTINS.items():
        print(f"{name:<{width}}  {builtin.summary}")
        for key, setting in builtin.settings.items():
            print(f"{'':<{width}}  Setting: {name}:{key}=N, from {setting.least:g} to {setting.most:g}.")


@app.command()
def run(
    bot: Annotated[str, typer.Argument(metavar="BOT", help="A built-in bot's name, or path/to/file.py:Class.")],
    connect: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="The host or tournament; also ssh://play@HOST:PORT.")
    ],
    name: Annotated[str | None, typer.Option(metavar="N", help="Its name; in a tournament, the entrant's.")] = None,
    table: Annotated[str | None, typer.Option(metavar="T", help="Default: the first with a free seat.")] = None,
    tournament: Annotated[str | None, typer.Option(metavar="NAME", help="Play as a remote entrant.")] = None,
    key: Annotated[str | None, typer.Option(metavar="K", help="The remote entrant's key, if it has one.")] = None,
    host_key: HostKey = None,
    patience: Annotated[float, typer.Option(min=0, metavar="S", help="Seconds to keep reconnecting.")] = 300,
) -> None:
    """Seat a bot at a host for one game, or play its games in a tournament."""
    import asyncio

    from nightmarket.ai.client import Seating, run_bot
    from nightmarket.ai.registry import is_builtin, load_bot
    from nightmarket.net.client import Address

    if table is not None and tournament is not None:
        raise BadInput("give --table or --tournament, not both")
    address = Address.parse(connect)
    factory = load_bot(bot)
    own_name = (bot.partition(":")[0] if is_builtin(bot) else bot.rpartition(":")[2]).strip()
    seating = Seating(own_name if name is None else name, name is None, table, tournament, key, patience)
    asyncio.run(run_bot(factory, address, seating, lambda line: print(line, flush=True), data_folder(), host_key))
