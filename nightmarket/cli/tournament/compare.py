"""`nightmarket tournament compare`."""

import typer

app = typer.Typer()
