"""What an organiser does to an entrant. No game or version is ever deleted."""

from __future__ import annotations

from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.files.checking import BadValue
from nightmarket.games.names import look_alike
from nightmarket.tournaments.config.play_keys import read_entrant_name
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
            if not number and versions[0].set_aside is None:
                raise BadInput(f"{versions[0].name} is at version 1, so there is none to go back to")
            number = number or 1
        if not 1 <= number <= len(versions):
            raise BadInput(f"{versions[0].name} has no version {number}; its latest is {len(versions)}")
        store.roster.make_current(versions[number - 1])
    return versions[number - 1]


def rename_entrant(home: LeagueHome, name: str, new_name: str) -> None:
    """Its versions and games go with it."""
    with home.write() as store, store.transaction():
        entrant = _changeable(store.roster, name)[0].entrant
        for other in store.roster.versions():
            if other.entrant != entrant and look_alike(other.name, new_name):
                raise BadInput(f"{quoted(other.name)} has entered already; choose another name")
        store.roster.rename(entrant, new_name)


def checked_name(name: str) -> str:
    try:
        return read_entrant_name(name)
    except BadValue as error:
        raise BadInput(f"the name {quoted(name)}: {error}") from None


def _changeable(roster: Roster, name: str) -> list[Version]:
    versions = find_versions(roster, name)
    if versions[0].is_anchor:
        raise BadInput(f"{versions[0].name} is an anchor; change `anchors` in the league's file")
    return versions
