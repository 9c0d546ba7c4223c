"""`nightmarket tournament investigate`."""

import typer

app = typer.Typer()
