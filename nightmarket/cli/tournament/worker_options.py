"""The options that say where and how games are played."""

from typing import Annotated

import typer

Workers = Annotated[
    int | None, typer.Option(min=1, max=1024, metavar="N", help="Games at once.", show_default="one for each core")
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on the Dask cluster with this scheduler.")]
Sandbox = Annotated[bool, typer.Option("--sandbox", help="Run the bots in the sandbox, as for bots from others.")]
AllowPlainTcp = Annotated[
    bool, typer.Option("--allow-plain-tcp", help="Use unencrypted TCP beyond this machine and local networks too.")
]
