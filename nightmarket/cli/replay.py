"""`nightmarket replay`."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from nightmarket.games.errors import BadInput


def replay(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    as_json: Annotated[bool, typer.Option("--json", help="Print each final position as one line of JSON.")] = False,
) -> None:
    """Replay game records, checking every move, and show where each ends."""
    from nightmarket.games.records import replay_file

    failed = False
    for path in files:
        try:
            match = replay_file(path)
        except BadInput as error:
            print(f"nightmarket: {error}", file=sys.stderr)
            failed = True
            continue
        summary = match.state.summary()
        if as_json:
            print(json.dumps(summary))
        else:
            ending = "finished" if summary["over"] else f"seat {summary['next']} to move"
            print(f"{path}: {match.setup.game.title['en']}, {len(match.moves)} moves, {ending}")
            _print_seats(summary)
    if failed:
        raise typer.Exit(2)


def _print_seats(summary: dict[str, Any]) -> None:
    for seat, facts in enumerate(summary["seats"]):
        shown = ({"place": summary["places"][seat]} if summary["over"] else {}) | facts
        parts = [
            key if value is True else f"{key} {' '.join(map(str, value)) if isinstance(value, list) else value}"
            for key, value in shown.items()
            if value is not False and value != []
        ]
        print(f"  seat {seat}: {', '.join(parts)}")
