"""A league's standings as CSV."""

from __future__ import annotations

from msgspec.structs import astuple

from nightmarket.tournaments.league.standings import LeagueStanding, LeagueStandings
from nightmarket.tournaments.report.csv_file import csv_bytes


def league_csv(standings: LeagueStandings) -> bytes:
    """Has the columns of `--json`."""
    return csv_bytes(LeagueStanding.__struct_fields__, map(astuple, standings.standings))
