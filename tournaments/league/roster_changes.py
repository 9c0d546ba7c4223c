"""What an organiser does to an entrant. No game or version is ever deleted."""

from __future__ import annotations

from nightmarket.games.errors import BadInput, quoted
from nightmarket.tournaments.league.home import LeagueHome
from nightmarket.tournaments.storage.roster import Roster, Version


def find_versions(roster: Roster, name: str) -> list[Version]:
    if not (versions := roster.versions_of(name)):
        names = ", ".join(dict.fromkeys(each.name for each in roster.versions() if not each.is_anchor))
        raise BadInput(f"this league has no entrant {quoted(name)}" + (f"; choose from: {names}" if names else ""))
    return versions


def remove_entrant(home: LeagueHome, name: str) -> Version:
    """Returns the version that was current or, if none was, the latest."""
    with home.write() as store, store.transaction():
        versions = _changeable(store.roster, name)
        store.roster.remove(versions[0].entrant)
    return next((each for each in versions if each.is_current), versions[-1])


def go_back(home: LeagueHome, name: str, number: int | None) -> Version:
    """To that version, or else to the one before the current. It plays on from its own games."""
    with home.write() as store, store.transaction():
        versions = _changeable(store.roster, name)
        if number is None:
            number = next((each.number - 1 for each in versions if each.is_current), len(versions))
            if not number:
                raise BadInput(f"{versions[0].name} is at version 1, so there is none to go back to")
        if not 1 <= number <= len(versions):
            raise BadInput(f"{versions[0].name} has no version {number}; its latest is {len(versions)}")
        store.roster.make_current(versions[number - 1])
    return versions[number - 1]


def _changeable(roster: Roster, name: str) -> list[Version]:
    versions = find_versions(roster, name)
    if versions[0].is_anchor:
        raise BadInput(f"{versions[0].name} is an anchor; change `anchors` in the league's file")
    return versions
