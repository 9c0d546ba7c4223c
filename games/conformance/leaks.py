"""Two games that differ only in what a viewer may not know must look the same to it, from the first card dealt."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from nightmarket.games.catalogue import Setup
from nightmarket.games.chance import ReplayChance
from nightmarket.games.conformance.contents import first_difference
from nightmarket.games.conformance.game_checks import checks_for
from nightmarket.games.conformance.seeded_games import CheckFailed, SeededGames
from nightmarket.games.conformance.twins import RecordData
from nightmarket.games.errors import seat_both_ways
from nightmarket.games.event_log import SPECTATOR, Event
from nightmarket.games.match import Match
from nightmarket.games.records import split_move

Look = Callable[[Match, bool], Any]
"""Given a match, and whether it is at an event rather than at a decision."""


def watch(setup: Setup, record: RecordData, look: Look) -> Iterator[list[Any]]:
    """What `look` gives at each event and at the next decision: one list for the deal, then one for each move."""
    seen: list[Any] = []
    match = Match(setup, ReplayChance(record["chance"]), lambda match: seen.append(look(match, True)))
    yield [*seen, look(match, False)]
    for entry in record["moves"]:
        seen.clear()
        match.play(*split_move(entry))
        yield [*seen, look(match, False)]


def events_by_move(played: Match) -> list[list[Event]]:
    """With their secrets. The first list is the deal's."""
    events = played.log.with_secrets()
    counts = watch(played.setup, played.record(), lambda match, _: len(match.log.events))
    return [[events[count - 1] for count in move[:-1]] for move in counts]


def find_leak(
    games: SeededGames,
    seed: int,
    viewer: int,
    most_twins: int | None = None,
    also_sees: Callable[[Match, int], Any] | None = None,
) -> str | None:
    """The first thing that tells a game from one of its twins, or None. `also_sees` plants a leak, to test this."""

    def look(match: Match, at_event: bool) -> dict[str, Any]:
        state, log = match.state, match.log
        told = {"event": log.seen_by(viewer, len(log.events) - 1)[0]} if at_event else {"legal": state.legal(viewer)}
        return {**told, "view": state.view(viewer), "planted": also_sees and also_sees(match, viewer)}

    setup, played, rng = games.setup, games.finished(seed), Random(seed)
    record, twins = played.record(), checks_for(setup).twins(played, viewer)
    cuts = twins.cuts()
    if not cuts:
        _check_that_nothing_is_hidden(games, seed, viewer)
        return None
    if most_twins is not None:
        cuts = rng.sample(cuts, min(most_twins, len(cuts)))
    truth = list(watch(setup, record | {"moves": played.moves[: max(cuts)]}, look))
    any_differs = False
    for cut in cuts:
        twin = twins.twin(cut, rng)
        for _ in range(20):  # a secret as small as one coin often comes out the same
            if twin["chance"] != record["chance"] or twin["moves"] != played.moves[:cut]:
                any_differs = True
                break
            twin = twins.twin(cut, rng)
        for count, sights in enumerate(watch(setup, twin, look)):
            games.reach(seed, played.moves, count)
            for real, other in zip(truth[count], sights, strict=False):
                if real != other:
                    is_in_event = real.get("event") != other.get("event")
                    kind = f"at the event {real['event']['kind']!r}, " if is_in_event and "event" in real else ""
                    return kind + first_difference(real, other).replace(".", "", 1)
    if not any_differs:
        raise CheckFailed(
            f"No game with other secrets could be made for {_who(viewer)}, so leaks were not tested.",
            "In `hidden_from`, list only what could have been otherwise, for all that the seat has seen.",
        )
    return None


def _check_that_nothing_is_hidden(games: SeededGames, seed: int, viewer: int) -> None:
    """Without this, a game could pass by declaring no secrets."""
    rng = Random(seed)
    for state in games.states(seed):
        sample = games.setup.sample(state.view(viewer), rng)
        for seat in range(state.players):
            if sample.view(seat) != state.view(seat):
                difference = first_difference(sample.view(seat), state.view(seat), "view")
                raise CheckFailed(
                    f"Nothing is declared hidden from {_who(viewer)}, yet a sample of its view differs from the game "
                    f"for {seat_both_ways(seat)}: {difference}.",
                    "List every secret in `hidden_from` or `moves_hidden_from`, or leaks cannot be tested.",
                )


def _who(viewer: int) -> str:
    return "a spectator" if viewer == SPECTATOR else seat_both_ways(viewer)


def _refuse_leak(games: SeededGames, seed: int, viewer: int, most_twins: int) -> None:
    if leak := find_leak(games, seed, viewer, most_twins):
        raise CheckFailed(
            f"A leak: {_who(viewer)} can tell this game from one that differs only in what it may not know: {leak}.",
            "Leave it out of that view, or put it in the event's `secret`. If it may be known, mend `hidden_from`.",
        )


def check_every_viewer(games: SeededGames) -> None:
    for viewer in range(SPECTATOR, games.setup.players):
        _refuse_leak(games, 1, viewer, most_twins=2)


def check_every_secret(games: SeededGames) -> None:
    """A twin for the whole hidden life of each secret. That is slow, so only the usual table gets it."""
    setup = games.setup
    if setup.players == setup.game.default_players and len(setup.variants) == len(setup.game.variants):
        for viewer in (SPECTATOR, 0):
            _refuse_leak(games, 3, viewer, most_twins=300)
