"""What a worker process does for a member. Each answer is ready for them to read."""

from __future__ import annotations

import json
from pathlib import Path
from typing import NamedTuple

from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.league.entrant_logs import entrant_logs
from nightmarket.tournaments.league.home import LeagueHome
from nightmarket.tournaments.league.members.host_paths import without_host_paths
from nightmarket.tournaments.league.submission import submit


class MemberVerdict(NamedTuple):
    has_passed: bool
    text: str
    summary: str
    """For the host's log."""


def check(home: LeagueHome, name: str, bot: str, folder: Path) -> MemberVerdict:
    version, report = submit(home, name, bot, folder, by_member=True)
    text = without_host_paths(report, home)
    if version is not None:
        return MemberVerdict(True, text, f"version {version.number}, which plays now")
    cause = next((line.removeprefix("FAIL") for line in text.splitlines() if line.startswith("FAIL")), "")
    return MemberVerdict(False, text, f"a bot that failed: {plain(cause)[:200]}")


def results(home: LeagueHome, as_json: bool) -> str:
    # The host imports this module too, and has no use for SciPy.
    from nightmarket.tournaments.league.standings import league_standings, standings_text

    with home.read() as store:
        standings = league_standings(store)
    return json.dumps(standings.as_json()) if as_json else standings_text(standings).rstrip()


def own_logs(home: LeagueHome, name: str, games: int, version: int | None) -> str:
    with home.read() as store:
        versions = store.roster.versions_of(name)
        if not versions or versions[0].is_anchor:
            return f"{name} has no bot in the league yet. Send one with `league submit < my_bot.py`."
        return without_host_paths("\n".join(entrant_logs(store, versions, games, version)), home)
