"""`nightmarket league submit`, `versions`, `rollback`, `rename` and `remove`."""

from __future__ import annotations

import re
from datetime import datetime
from typing import Annotated

import typer

from nightmarket.cli.league.options import EntrantName, LeagueFile, open_home
from nightmarket.cli.options import BOT_HELP
from nightmarket.cli.output import say, shell_word
from nightmarket.games.errors import BadInput, quoted

app = typer.Typer()


@app.command()
def submit(
    file: LeagueFile, name: EntrantName, bot: Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP)]
) -> None:
    """Copy a bot or its archive, check it, and make it NAME's next version. A bot that fails gets status 1."""
    from nightmarket.tournaments.league import submission
    from nightmarket.tournaments.league.members.upload import unpacked_if_archive

    home = open_home(file)
    with unpacked_if_archive(bot, home.league.limits) as (folder, unpacked):
        verdict = submission.submit(home, name, unpacked, folder)
    say(verdict.report)
    if verdict.version is None:
        raise typer.Exit(1)


@app.command()
def versions(file: LeagueFile, name: EntrantName) -> None:
    """List an entrant's versions."""
    from nightmarket.tournaments.league.roster_changes import find_versions
    from nightmarket.tournaments.league.standings import version_ratings

    with open_home(file).read() as store:
        found, ratings = find_versions(store.roster, name), version_ratings(store)
    for version in found:
        rated, first = ratings[version.id], next(each for each in found if each.digest == version.digest)
        facts = [f"{rated.games:,} games"]
        facts += [f"rated {rated.rating:+.0f} ({rated.low:+.0f} to {rated.high:+.0f})"] * bool(rated.games)
        facts += [f"the same as v{first.number}"] * (first != version)
        facts += [f"set aside after {version.set_aside}"] if version.set_aside else ["plays"] * version.is_current
        say(f"v{version.number:<3} {datetime.fromtimestamp(version.added):%Y-%m-%d %H:%M}  {', '.join(facts)}")


@app.command()
def rollback(
    file: LeagueFile,
    name: EntrantName,
    version: Annotated[
        str | None, typer.Argument(metavar="[VERSION]", help="Such as 2 or v2.", show_default="the one before")
    ] = None,
) -> None:
    """Go back to an earlier version, or bring back one that was removed or set aside."""
    from nightmarket.tournaments.league.roster_changes import go_back

    number = re.fullmatch(r"\s*[vV]?([0-9]{1,9})\s*", version or "")
    if version is not None and number is None:
        raise BadInput(f"{quoted(version)} is not a version; give its number, such as 2")
    chosen = go_back(open_home(file), name, int(number[1]) if number else None)
    say(f"Version {chosen.number} of {chosen.name} plays now.")


@app.command()
def rename(file: LeagueFile, name: EntrantName, new_name: Annotated[str, typer.Argument(metavar="NEW_NAME")]) -> None:
    """Give an entrant another name. It keeps its versions and games."""
    from nightmarket.tournaments.league.roster_changes import checked_name, rename_entrant

    rename_entrant(open_home(file), name, new_name := checked_name(new_name))
    say(f"It is now called {new_name}. If it is a member's, change the name beside their key too.")


@app.command()
def remove(file: LeagueFile, name: EntrantName) -> None:
    """Take an entrant out of the standings and the games to come. Its past games are kept."""
    from nightmarket.tournaments.league.roster_changes import remove_entrant

    last = remove_entrant(open_home(file), name)
    undo = f"nightmarket league rollback {shell_word(file)} {shell_word(last.name)} {last.number}"
    say(f"{last.name} is removed. To undo that: {undo}")
