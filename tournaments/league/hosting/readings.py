"""A host's short readings of its league. Each blocks, and sees the league as it stands."""

from __future__ import annotations

from contextlib import suppress

from nightmarket.games.errors import BadInput
from nightmarket.net.host.storage.saved import LeagueBot
from nightmarket.net.protocol.host_frames import GameRecord
from nightmarket.tournaments.formats.game_key import GameKey, parse_game
from nightmarket.tournaments.league.home import LeagueHome
from nightmarket.tournaments.report.export import exported_record
from nightmarket.tournaments.storage.roster import Version
from nightmarket.tournaments.storage.store import NoTournamentYet


def read_playing(home: LeagueHome) -> list[LeagueBot]:
    with suppress(NoTournamentYet), home.read() as store:
        league = home.league.tournament.name
        return [LeagueBot(league, version.name, version.id, version.title) for version in store.roster.playing()]
    return []


def read_version(home: LeagueHome, bot: LeagueBot) -> Version | None:
    """A version that has been replaced still finishes its game. None if it is set aside, or its entrant removed."""
    with home.read() as store:
        versions = store.roster.versions_of(bot.name)
    if not any(version.is_current for version in versions):
        return None
    return next((each for each in versions if each.id == bot.version and each.set_aside is None), None)


def read_record(home: LeagueHome, game: str) -> GameRecord | None:
    if not isinstance(key := parse_game(game), GameKey):
        return None
    with home.read() as store:
        try:
            found = store.game(key)
        except BadInput:
            return None
        return exported_record(found, store.tournament().names(tuple(seat.entrant for seat in found.seats)))
