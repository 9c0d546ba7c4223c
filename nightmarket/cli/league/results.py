"""`nightmarket league results`."""

from __future__ import annotations

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nightmarket.cli.league.options import LeagueFile, open_home
from nightmarket.cli.output import say

if TYPE_CHECKING:
    from nightmarket.tournaments.config.league_file import League
    from nightmarket.tournaments.storage.roster import Roster

app = typer.Typer()


@app.command()
def results(
    file: LeagueFile,
    as_json: Annotated[bool, typer.Option("--json", help="Print the standings as one JSON object.")] = False,
    csv: Annotated[Path | None, typer.Option("--csv", metavar="OUT", help="Also write the standings as CSV.")] = None,
) -> None:
    """Print the standings, also during a run."""
    from nightmarket.tournaments.league.site.sheet import league_csv
    from nightmarket.tournaments.league.standings import league_standings, standings_text
    from nightmarket.tournaments.report.files import write_sheet
    from nightmarket.tournaments.report.terminal import plain_console

    home = open_home(file)
    with home.read() as store:
        absent = _members_without_bots(home.league, store.roster)
        standings = league_standings(store)
        sheet = write_sheet(store, csv, league_csv(standings)) if csv else None
    if as_json:
        say(json.dumps(standings.as_json()))
    else:
        console = plain_console()
        styled = console.is_terminal and not console.options.ascii_only
        sys.stdout.write(standings_text(standings, console.width, styled))  # `say` would spell out its colours
        if absent:
            say(f"\nMembers with no bot yet: {', '.join(absent)}")
        if sheet:
            say(f"\nWrote the standings to {sheet}")


def _members_without_bots(league: League, roster: Roster) -> list[str]:
    if league.members is None:
        return []
    from nightmarket.games.names import typed_form
    from nightmarket.tournaments.league.members.keys import parse_members

    entered = {typed_form(version.name) for version in roster.versions()}
    with suppress(OSError):  # the host says so
        members = parse_members(league.members.read_bytes(), league.anchors).names()
        return sorted(name for name in members if typed_form(name) not in entered)
    return []
