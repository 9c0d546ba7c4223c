"""A game's twins: records that differ from it only in what one viewer may not know."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import Any, NamedTuple, Protocol

from nightmarket.games.base import RulesState
from nightmarket.games.chance import DIE_FACES, Chance, Outcome, ReplayChance, SeededChance, Stream
from nightmarket.games.conformance.seeded_games import CheckFailed
from nightmarket.games.errors import IllegalMove, quoted
from nightmarket.games.event_log import SPECTATOR, EventLog
from nightmarket.games.match import Match
from nightmarket.games.records import split_move

TRIES = 30  # for a twin in which the moves that the viewer saw are still legal

RecordData = dict[str, Any]


class Twins(Protocol):
    """Those of one finished game, for one viewer."""

    def cuts(self) -> list[int]:
        """The numbers of moves at which a twin should end: each just before the viewer learns a secret."""

    def twin(self, moves: int, rng: Random) -> RecordData:
        """A record of the first `moves` moves, with other secrets."""


class _Hidden(NamedTuple):
    outcomes: frozenset[tuple[str, int]]  # each a stream, and a position in it
    moves: frozenset[int]
    drawn: dict[str, int]  # how many outcomes each stream has given


class DeclaredTwins:
    """The twins of a `Rules` game, made from its `hidden_from` and `moves_hidden_from`."""

    def __init__(self, played: Match, viewer: int) -> None:
        self._played = played
        match = Match(played.setup, ReplayChance(played.log.outcomes))
        self._hidden = [_hidden_in(match, viewer)]
        for entry in played.moves:
            match.play(*split_move(entry))
            self._hidden.append(_hidden_in(match, viewer))

    def cuts(self) -> list[int]:
        return [
            count
            for count, (now, then) in enumerate(zip(self._hidden, [*self._hidden[1:], None], strict=True))
            if (now.outcomes or now.moves) and (then is None or now.outcomes - then.outcomes or now.moves - then.moves)
        ]

    def twin(self, moves: int, rng: Random) -> RecordData:
        record = self._played.record() | {"moves": self._played.moves[:moves]}
        for _ in range(TRIES):
            with suppress(IllegalMove):
                return record | self._play_twin(moves, rng)
        return record

    def _play_twin(self, count: int, rng: Random) -> RecordData:
        setup, hidden, log = self._played.setup, self._hidden[count], EventLog()
        state = setup.game.new_state(setup.pack, setup.players, setup.variants, SeededChance(0), log)
        state.replace_chance(_TwinChance(self._played.log.outcomes, hidden, rng))
        setup.game.deal(state)
        moves = []
        for number, (seat, move) in enumerate(map(split_move, self._played.moves[:count])):
            if state.actor != seat:  # the viewer can see that, so the comparison will report it
                break
            if number in hidden.moves:
                move = rng.choice([each for each in state.legal(seat) if each.split()[0] == move.split()[0]] or [move])
            state.apply(seat, move)
            moves.append(f"{seat} {move}")
        to_come = {
            stream: outcomes[len(log.outcomes.get(stream, ())) :]
            for stream, outcomes in self._played.log.outcomes.items()
        }
        chance = {stream: log.outcomes.get(stream, []) + to_come.get(stream, []) for stream in log.outcomes | to_come}
        return {"chance": chance, "moves": moves}


def _hidden_in(match: Match, viewer: int) -> _Hidden:
    assert isinstance(match.state, RulesState)
    rules, seat, outcomes = match.state.rules, None if viewer == SPECTATOR else viewer, match.log.outcomes
    hidden = [
        (stream, position)
        for stream, values in rules.hidden_from(seat).items()
        for position in _latest(values, outcomes.get(stream, []), "hidden_from", f"the stream {stream!r}")
    ]
    entries = [f"{mover} {move}" for mover, move in rules.moves_hidden_from(seat)]
    moves = _latest(entries, match.moves, "moves_hidden_from", "the moves played")
    return _Hidden(frozenset(hidden), frozenset(moves), {stream: len(given) for stream, given in outcomes.items()})


def _latest(values: Sequence[Outcome], history: Sequence[Outcome], method: str, source: str) -> list[int]:
    """The last positions in `history` that have these values."""
    wanted, positions = Counter(values), list[int]()
    for position in reversed(range(len(history))):
        if len(positions) == len(values):
            break
        if wanted[history[position]]:
            wanted[history[position]] -= 1
            positions.append(position)
    if missing := list(wanted.elements()):
        raise CheckFailed(
            f"`{method}` lists {quoted(missing[0])}, which is not from {source}.",
            "List each secret just as it was drawn, rolled or played.",
        )
    return positions


class _TwinChance(Chance):
    """Repeats the outcomes that the viewer may know, and draws the others anew."""

    def __init__(self, outcomes: dict[str, list[Outcome]], hidden: _Hidden, rng: Random) -> None:
        self._known = {
            (stream, position): outcomes[stream][position]
            for stream, count in hidden.drawn.items()
            for position in range(count)
            if (stream, position) not in hidden.outcomes
        }
        self._still_to_come = Counter(self._known.values())
        self._given = Counter[str]()
        self._rng = rng

    def _next_known(self, stream: str) -> Outcome | None:
        outcome = self._known.get((stream, self._given[stream]))
        self._given[stream] += 1
        if outcome is not None:
            self._still_to_come[outcome] -= 1
        return outcome

    def roll(self, stream: str, sides: int = DIE_FACES) -> int:
        return int(self._next_known(stream) or self._rng.randint(1, sides))

    def pick(self, stream: Stream, deck: list[int], names: tuple[str, ...]) -> int:
        card = self._next_known(stream[1])
        if card is None:
            spare = list((Counter[Outcome](names) - self._still_to_come).elements())
            card = self._rng.choice(spare or names)
        if card not in names:
            raise IllegalMove("a hidden draw took a card that the viewer sees later")
        return names.index(card)
