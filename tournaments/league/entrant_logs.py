"""One entrant's versions, and its latest faults, notes and output. Nothing of another seat is read out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from nightmarket.games.errors import BadInput
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.storage.blocks import Outcome
from nightmarket.tournaments.storage.results import SeatResult
from nightmarket.tournaments.storage.roster import Version
from nightmarket.tournaments.storage.running_totals import VersionTotals
from nightmarket.tournaments.storage.store import TournamentStore
from nightmarket.tournaments.tools.logs import seat_lines

VERSIONS_LISTED = 10
GAMES_SEARCHED = 10_000
"""Back from the version's last game, and from its last fault, so that a league's size does not matter."""


def entrant_logs(
    store: TournamentStore, versions: Sequence[Version], games: int, number: int | None = None
) -> Iterator[str]:
    """`versions` are all the entrant's. It shows so many games of each kind, for that version or else the current."""
    if number is not None and not 1 <= number <= len(versions):
        raise BadInput(f"{versions[0].name} has no version {number}; the latest is {len(versions)}")
    current = next((version for version in versions if version.is_current), None)
    shown = versions[number - 1] if number is not None else current or versions[-1]
    listed = sorted({*versions[-VERSIONS_LISTED:], shown})
    totals = store.running_totals([version.id for version in listed])
    if current is None:
        yield f"The organiser has removed {shown.name} from the league."
    for version in listed:
        yield _summary(version, totals.get(version.id, VersionTotals()))
    own = totals.get(shown.id, VersionTotals())
    faulty = _latest(store, shown, own.last_trouble, games, _has_fault)
    clean = _latest(store, shown, own.last_game, games, lambda seat: not _has_fault(seat))
    for kind, keys in (("with faults", faulty), ("without faults", clean)):
        if lines := [line for key in keys for line in _own_lines(store, key, shown)]:
            yield f"\nFrom the latest games of {shown.title} {kind}:"
            yield from lines
        elif keys:
            yield f"\nThere are no notes or output from the latest games of {shown.title} {kind}."
    yield from store.damage_notes()


def _summary(version: Version, totals: VersionTotals) -> str:
    state = ""
    if version.set_aside is not None:
        state = f", set aside after {plain(version.set_aside)}"
    elif version.is_current:
        state = ", playing"
    if not totals.games:
        return f"{version.title}{state}: no games yet"
    faults = f"forfeits: {totals.forfeits:,}, late moves: {totals.late:,}, illegal: {totals.illegal:,}"
    return f"{version.title}{state}: games: {totals.games:,}, {faults}"


def _has_fault(seat: Outcome | SeatResult) -> bool:
    return bool(seat.forfeit or seat.late or seat.illegal)


def _latest(
    store: TournamentStore,
    version: Version,
    last: GameKey | None,
    most: int,
    is_wanted: Callable[[Outcome | SeatResult], bool],
) -> list[GameKey]:
    """Oldest first."""
    games = () if last is None else islice(store.outcomes(last, backwards=True), GAMES_SEARCHED)
    keys = (key for key, seats in games if any(seat.entrant == version.id and is_wanted(seat) for seat in seats))
    return sorted(islice(keys, most))


def _own_lines(store: TournamentStore, wanted: GameKey, version: Version) -> Iterator[str]:
    for key, seats in islice(store.seats_by_game(wanted, with_notes=True), 1):
        for index, seat in enumerate(seats):
            if key == wanted and seat.entrant == version.id and (seat.trouble or seat.output or seat.notes):
                yield from seat_lines(key, version.title, seat, index)
