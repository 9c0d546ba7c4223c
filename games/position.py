"""A game in progress as a bot author gets it, to search in: move strings, checked moves, and playouts."""

from __future__ import annotations

from collections.abc import Callable
from operator import index
from random import Random
from typing import Any, Final

from nightmarket.games.base import NOBODY, PASS, State, View, not_legal
from nightmarket.games.catalogue import Setup, find_plugin
from nightmarket.games.chance import QuickChance
from nightmarket.games.errors import BadInput, IllegalMove, quoted
from nightmarket.games.event_log import SPECTATOR

MOST_PLAYOUT_MOVES: Final = 100_000
_SEEDS: Final = (1 << 60) - 1

RulesOfThumb = Callable[[Any, QuickChance], None]
"""Plays a state towards its end. What it leaves unplayed is played at random."""

_rules_of_thumb: Final[dict[str, RulesOfThumb | None]] = {}


class PlayoutSeeds:
    """Shared by a position and its copies, so that a new copy does not repeat the playouts of earlier ones."""

    def __init__(self, unused: int) -> None:
        self.unused = unused  # this seed and those above it


class Position:
    """A game with every card dealt. Get one from `new_game` or `Bot.sample`."""

    def __init__(self, game: str, state: State, seeds: PlayoutSeeds) -> None:
        self._game = game
        self._state = state
        self._seeds = seeds
        self._playout_seed = seeds.unused
        self._actions: list[int] | None = None  # the legal ones, once listed; never changed in place

    @property
    def seat(self) -> int | None:
        """The seat to move, or None once the game is over."""
        actor = self._state.actor
        return None if actor == NOBODY else actor

    def legal(self) -> list[str]:
        """The moves of the seat to move, in a new list. It is empty once the game is over."""
        return self._state.move_texts(self._legal_actions())

    def _legal_actions(self) -> list[int]:
        actions = self._actions
        if actions is None:
            self._actions = actions = self._state.actions()
        return actions

    def apply(self, move: object) -> None:
        """Play one of `legal()`. Anything else raises `IllegalMove` and changes nothing."""
        state, actions = self._state, self._legal_actions()
        found = state.find_move(actions, move) if isinstance(move, str) else -1
        if found < 0:
            raise IllegalMove("the game is over") if state.is_over() else not_legal(move, self.legal())
        self._actions = None
        state.step(actions[found])

    def copy(self) -> Position:
        """An independent position with the same luck to come."""
        self._playout_seed = self._seeds.unused
        twin = Position(self._game, self._state.copy(), self._seeds)
        twin._actions = self._actions
        return twin

    def view(self, seat: object) -> Any:
        """All that a seat may know, as in the protocol. None is a spectator."""
        if seat is None:
            return self._state.view(SPECTATOR)
        number = whole_number(seat)
        if number is None or not 0 <= number < self._state.players:
            last = self._state.players - 1
            raise BadInput(f"there is no seat {quoted(seat)}; give 0 to {last}, or None for a spectator")
        return self._state.view(number)

    def places(self) -> list[int]:
        """Each seat's place from 1, once the game is over. Equals share the better place."""
        if not self._state.is_over():
            raise BadInput("the game is not over, so there are no places yet; playout() plays a copy to its end")
        return self._state.places()

    def playout(self, policy: object = None) -> list[int]:
        """The places after a copy is played to its end by quick rules of thumb, or with "random" at random.

        Each call draws new luck, repeatably, and leaves the position's own luck as it was.
        """
        if policy is not None and policy != "random":
            raise BadInput(f'there is no playout {quoted(policy)}; give "random", or nothing for rules of thumb')
        state, chance = self._state.copy(), QuickChance(self._playout_seed)
        state.replace_chance(chance)
        self._playout_seed += 1
        self._seeds.unused = max(self._seeds.unused, self._playout_seed)
        if policy is None and (play := _find_rules_of_thumb(self._game)) is not None:
            play(state, chance)
        for _ in range(MOST_PLAYOUT_MOVES):
            if state.is_over():
                return state.places()
            state.step_at_random(chance)
        raise BadInput(f"a playout of {self._game} has not ended after {MOST_PLAYOUT_MOVES} random moves")

    def __copy__(self) -> Position:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Position:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._game, self._state, self._playout_seed, self._seeds.unused)

    def __repr__(self) -> str:
        turn = "over" if self._state.is_over() else f"seat {self._state.actor} to move"
        return f"<Position of {self._game}, {self._state.players} players, {turn}>"


def _unpickle(game: str, state: State, playout_seed: int, unused_seed: int) -> Position:
    position = Position(game, state, PlayoutSeeds(unused_seed))
    position._playout_seed = playout_seed
    return position


def _find_rules_of_thumb(game: str) -> RulesOfThumb | None:
    if game not in _rules_of_thumb:
        plugin = find_plugin(game)
        _rules_of_thumb[game] = None if plugin.playout is None else plugin.load(plugin.playout)
    return _rules_of_thumb[game]


def whole_number(value: Any) -> int | None:
    """The value as an `int`, if it is one or one of NumPy's."""
    return None if isinstance(value, bool) or not hasattr(value, "__index__") else index(value)


def opening_position(setup: Setup, seed: int) -> Position:
    # Spread out, or the playouts of one seed would have the luck of the next seeds' games.
    seeds = PlayoutSeeds((seed + 1) * 0x9E3779B97F4A7C15 & _SEEDS)
    return Position(setup.game.name, setup.start(QuickChance(seed)), seeds)


def sampled_position(setup: Setup, view: View, rng: Random) -> Position:
    """If the view's seat is asked in a window, those before it have passed, since only then does its answer count."""
    try:
        state, seat = setup.sample(view, rng), view["seat"]
    except (LookupError, TypeError, ValueError) as error:
        pack = f"the pack {quoted(setup.pack_name())}"
        raise BadInput(f"this is not a view of {setup.game.name} with {pack}: {quoted(error, 80)}") from error
    if seat in state.asked():
        while state.actor != seat:
            state.apply(state.actor, PASS)
    return Position(setup.game.name, state, PlayoutSeeds(rng.getrandbits(60)))
