"""`nightmarket league submit`, `versions`, `rollback` and `remove`."""

from __future__ import annotations

from datetime import datetime
from typing import Annotated

import typer

from nightmarket.cli.league.options import EntrantName, LeagueFile, open_home
from nightmarket.cli.options import BOT_HELP
from nightmarket.cli.output import say, shell_word

app = typer.Typer()


@app.command()
def submit(
    file: LeagueFile, name: EntrantName, bot: Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP)]
) -> None:
    """Copy a bot, check it, and make it NAME's next version. A bot that fails gets status 1."""
    from nightmarket.tournaments.league import submission

    verdict = submission.submit(open_home(file), name, bot)
    say(verdict.report)
    if verdict.version is None:
        raise typer.Exit(1)


@app.command()
def versions(file: LeagueFile, name: EntrantName) -> None:
    """List an entrant's versions."""
    from nightmarket.tournaments.league.roster_changes import find_versions

    with open_home(file).read() as store:
        found = find_versions(store.roster, name)
    for version in found:
        state = f"set aside after {version.set_aside}" if version.set_aside else "plays" * version.is_current
        say(f"v{version.number:<3} {datetime.fromtimestamp(version.added):%Y-%m-%d %H:%M}  {state}")


@app.command()
def rollback(
    file: LeagueFile,
    name: EntrantName,
    version: Annotated[
        int | None, typer.Argument(metavar="[VERSION]", help="Its number.", show_default="the one before")
    ] = None,
) -> None:
    """Go back to an earlier version, or bring back one that was removed or set aside."""
    from nightmarket.tournaments.league.roster_changes import go_back

    chosen = go_back(open_home(file), name, version)
    say(f"Version {chosen.number} of {chosen.name} plays now.")


@app.command()
def remove(file: LeagueFile, name: EntrantName) -> None:
    """Take an entrant out of the standings and the games to come. Its past games are kept."""
    from nightmarket.tournaments.league.roster_changes import remove_entrant

    last = remove_entrant(open_home(file), name)
    undo = f"nightmarket league rollback {shell_word(file)} {shell_word(last.name)} {last.number}"
    say(f"{last.name} is removed. To undo that: {undo}")
