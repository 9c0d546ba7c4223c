"""`nightmarket tournament report`."""

import typer

app = typer.Typer()
