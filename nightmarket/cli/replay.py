"""`nightmarket replay`."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nightmarket.cli.options import data_folder
from nightmarket.cli.output import say, say_error
from nightmarket.games.errors import BadInput
from nightmarket.net.protocol.plain_text import plain

if TYPE_CHECKING:
    from nightmarket.games.match import Match


def replay(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    as_json: Annotated[bool, typer.Option("--json", help="Print each final position as one line of JSON.")] = False,
) -> None:
    """Watch game records, or a folder of them. Without a terminal, check every move and print where each game ends."""
    watches = not as_json and sys.stdin.isatty() and sys.stdout.isatty()
    to_watch: list[tuple[str, dict[str, Any]]] = []
    failed = 0

    def report(error: BadInput) -> None:
        nonlocal failed
        failed += 1
        say_error(error)

    for path in (path for given in files for path in _records_at(given, report)):
        try:
            match, record = _load(path)
        except BadInput as error:
            report(error)
            continue
        summary = match.state.summary()
        if watches:
            to_watch.append((plain(path.name), record | {"game": match.setup.game.name}))
        elif as_json:
            say(json.dumps(summary))
        else:
            seats = _seat_labels(record.get("names"), match.setup.players)
            ending = "finished" if summary["over"] else f"{seats[summary['next']]} to move"
            say(f"{path}: {match.setup.game.title['en']}, {len(match.moves)} moves, {ending}")
            _print_seats(summary, seats)
    if to_watch:
        from nightmarket.tui.apps.launch import run_replays

        run_replays(to_watch, data_folder(), failed)
    if failed:
        raise typer.Exit(2)


def _records_at(path: Path, report: Callable[[BadInput], None]) -> list[Path]:
    from nightmarket.games.records import records_in

    if not os.path.isdir(path):
        return [path]
    try:
        if found := records_in(path):
            return found
        report(BadInput(f"{path}: this folder has no records, which are files that end in .json"))
    except BadInput as error:
        report(error)
    return []


def _load(path: Path) -> tuple[Match, dict[str, Any]]:
    """The game and its record, from one reading, since the file may be a pipe."""
    from nightmarket.games import records

    content = records.read_record(path)
    try:
        return records.replay(content), content
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def _seat_labels(names: Any, players: int) -> list[str]:
    """Seats count from 1, as at the table. A record need not have names."""
    labels = [f"seat {seat + 1}" for seat in range(players)]
    if not isinstance(names, list) or len(names) != players:
        return labels
    return [f"{plain(str(name))} ({label})" for name, label in zip(names, labels, strict=True)]


def _print_seats(summary: dict[str, Any], labels: list[str]) -> None:
    places = summary["places"]
    for seat in sorted(range(len(labels)), key=lambda seat: places[seat] if places else seat):
        parts = [
            key if value is True else f"{key} {' '.join(map(str, value)) if isinstance(value, list) else value}"
            for key, value in summary["seats"][seat].items()
            if value is not False and value != []
        ]
        place = f"{places[seat]}. " if places else ""
        say(f"  {place}{labels[seat]}: {', '.join(parts)}".removesuffix(": "))
