"""Games played by action number, singly or many in step. Every environment plays through these."""

from __future__ import annotations

from collections.abc import Callable
from random import Random

from nightmarket.ai.learning.encoder import Choices, Encoder, FeatureRows, PlayHistory
from nightmarket.games.base import State
from nightmarket.games.chance import Chance, QuickChance
from nightmarket.games.errors import IllegalMove
from nightmarket.games.primitives.native import i64

Starter = Callable[[Chance], State]


class EncodedGame:
    def __init__(self, encoder: Encoder, state: State, seed: int, history: PlayHistory | None = None) -> None:
        """A game dealt from `seed` is made again by playing its `moves`, which is how environments are copied."""
        self.encoder = encoder
        self.state = state
        self.seed = seed
        self.moves: list[int] = []
        self.history = encoder.new_history(state.players) if history is None else history
        self.choices = Choices()
        self._list_choices()

    def _list_choices(self) -> None:
        self.choices.clear()
        if not self.state.is_over():
            self.encoder.list_choices(self.state, self.state.actor, self.choices)

    def play(self, move: int) -> None:
        """Play one of the engine's own legal actions."""
        self.history.note_move(self.state, move)
        self.state.step(move)
        self.moves.append(move)
        self._list_choices()

    def branch(self, move: int) -> EncodedGame:
        """A copy in which that action has been played."""
        state, history = self.state.copy(), self.history.copy()
        history.note_move(state, move)
        state.step(move)
        twin = EncodedGame(self.encoder, state, self.seed, history)
        twin.moves = [*self.moves, move]
        return twin

    def choose(self, number: int) -> None:
        self.play(self.choices.moves[self.place_of(number)])

    def place_of(self, number: int) -> int:
        place = self.choices.find(number) if 0 <= number < len(self.encoder.action_names) else -1
        if place < 0:
            raise IllegalMove(f"action {number} is masked; choose from {sorted(self.choices.numbers)}")
        return place

    def is_forced(self) -> bool:
        return len(self.choices.moves) == 1

    def play_forced_moves(self) -> None:
        while self.is_forced():
            self.play(self.choices.moves[0])

    def rewards(self) -> list[float]:
        """First place is worth 1, shared among the seats that have it."""
        places = self.state.places()
        share = 1 / places.count(1)
        return [share if place == 1 else 0.0 for place in places]


class Step:
    """What the games await, a row a game, and the rewards of those that have just ended, by their rows."""

    def __init__(self, games: int, encoder: Encoder) -> None:
        self.features = FeatureRows(games, len(encoder.features.names))
        self.masks = bytearray(games * len(encoder.action_names))
        self.seats = bytearray(games)
        self.rewards: dict[int, list[float]] = {}


class GameBatch:
    """Games that each await a real choice. A game that ends is dealt again, by the same one of the `starters`."""

    def __init__(self, encoder: Encoder, starters: list[Starter], seeds: Random) -> None:
        self.encoder = encoder
        self.starters = starters
        self.seeds = seeds
        self.games: list[EncodedGame] = []

    def reset(self, size: int) -> Step:
        self.games = [self._deal(row) for row in range(size)]
        return describe_games(self.encoder, self.games)

    def restore(self, games: list[tuple[int, list[int]]]) -> None:
        """From each game's seed and moves."""
        self.games = []
        for row, (seed, moves) in enumerate(games):
            self.games.append(self._start(row, seed))
            for move in moves:
                self.games[row].play(move)

    def step(self, numbers: list[int]) -> Step:
        """Raises `IllegalMove`, and changes nothing, if any action is masked."""
        places: list[int] = []
        try:
            for game in self.games:
                places.append(game.place_of(numbers[len(places)]))
        except IllegalMove as error:
            raise IllegalMove(f"in game {len(places)}, {error}") from None
        step = Step(len(places), self.encoder)
        for row in range(len(places)):
            game = self.games[row]
            game.play(game.choices.moves[places[row]])
            game.play_forced_moves()
            if game.state.is_over():
                step.rewards[row] = game.rewards()
                self.games[row] = self._deal(row)
            _describe(self.games[row], row, step)
        return step

    def _start(self, row: int, seed: int) -> EncodedGame:
        return EncodedGame(self.encoder, self.starters[row % len(self.starters)](QuickChance(seed)), seed)

    def _deal(self, row: int) -> EncodedGame:
        while True:
            game = self._start(row, next_seed(self.seeds))
            game.play_forced_moves()
            if not game.state.is_over():
                return game


def describe_games(encoder: Encoder, games: list[EncodedGame]) -> Step:
    """None of them is over."""
    step = Step(len(games), encoder)
    for row in range(len(games)):
        _describe(games[row], row, step)
    return step


def _describe(game: EncodedGame, row: i64, step: Step) -> None:
    encoder = game.encoder
    step.features.start = row * i64(len(encoder.features.names))
    encoder.write(game.state, game.state.actor, game.history, step.features)
    step.seats[row] = game.state.actor
    first = row * i64(len(encoder.action_names))
    for number in game.choices.numbers:
        step.masks[first + number] = 1


def next_seed(seeds: Random) -> int:
    return seeds.getrandbits(60)
