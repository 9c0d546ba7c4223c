"""The games of a training run, shared out among processes that pass arrays in shared memory and load no PyTorch."""

from __future__ import annotations

import gc
import multiprocessing
import signal
from contextlib import suppress
from itertools import combinations
from multiprocessing.connection import Connection
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.state_bot import StateBot
from nightmarket.ai.learning.encoded_games import GameBatch, Starter
from nightmarket.ai.learning.table_encoding import TableEncoding
from nightmarket.games.catalogue import Setup
from nightmarket.games.errors import BadInput

SMALL_TABLE, SMALL_TABLE_WEIGHT = 4, 3  # most people play the basic rules, with up to so many seats


class Arrays(NamedTuple):
    """A row for each game. The trainer writes the first two, and the processes the rest."""

    action: NDArray[Any]
    steady_plays: NDArray[Any]
    counts: NDArray[Any]
    mask: NDArray[Any]
    seat: NDArray[Any]
    reward: NDArray[Any]
    near_win: NDArray[Any]
    """Like `reward`, but shared out by the final scores, so that a narrow loss is worth more than a wide one."""


def tables_to_train(setup: Setup, has_players: bool, has_variants: bool) -> list[Setup]:
    """Every table, unless the seats or the variants were chosen. One that is listed again gets more of the games."""
    game = setup.game
    seats = [setup.players] if has_players else range(game.min_players, game.max_players + 1)
    varied = [chosen for size in range(len(game.variants)) for chosen in combinations(sorted(game.variants), size + 1)]
    tables = []
    for players in seats:
        basic = max(1, len(varied)) * (SMALL_TABLE_WEIGHT if players <= SMALL_TABLE else 1)
        rules = [setup.variants] if has_variants else varied + [()] * basic
        tables += [Setup(game, setup.pack, players, variants) for variants in rules]
    return tables


class TrainingGames:
    def __init__(self, encoding: TableEncoding, tables: list[Setup], workers: int, each: int, seed: str) -> None:
        """`each` is the games of one worker."""
        rows, context = workers * each, multiprocessing.get_context("spawn")
        self.most_seats = encoding.setup.game.max_players
        self.players = np.tile([tables[row % len(tables)].players for row in range(each)], workers)
        layout = [
            ((rows,), "u2"),
            ((rows,), "?"),
            ((rows, len(encoding.feature_names)), "u1"),
            ((rows, len(encoding.action_names)), "?"),
            ((rows,), "u1"),
            ((rows, self.most_seats), "f4"),
            ((rows, self.most_seats), "f4"),
        ]
        shared = [
            (context.RawArray("B", int(np.prod(shape)) * np.dtype(kind).itemsize), shape, kind)
            for shape, kind in layout
        ]
        self.arrays = _arrays(shared, slice(None))
        self._pipes: list[Connection] = []
        self._processes = []
        choices = [(table.players, table.variants) for table in tables]
        for number in range(workers):
            ours, theirs = context.Pipe()
            arguments = (
                theirs,
                shared,
                slice(number * each, (number + 1) * each),
                encoding,
                choices,
                f"{seed}/{number}",
            )
            self._processes.append(context.Process(target=_serve, args=arguments, daemon=True))
            self._processes[-1].start()
            theirs.close()
            self._pipes.append(ours)
        self._await_workers()

    def step(self) -> None:
        for pipe in self._pipes:
            with suppress(BrokenPipeError):  # reading finds that it has ended
                pipe.send_bytes(b"")
        self._await_workers()

    def _await_workers(self) -> None:
        try:
            for pipe in self._pipes:
                pipe.recv_bytes()
        except (EOFError, ConnectionError):
            raise BadInput("a worker has ended, perhaps for lack of memory; the same command goes on") from None

    def close(self) -> None:
        for pipe in self._pipes:
            pipe.close()
        for process in self._processes:
            process.join()


def _arrays(shared: list[Any], rows: slice) -> Arrays:
    return Arrays(*(np.frombuffer(memory, kind).reshape(shape)[rows] for memory, shape, kind in shared))


def _serve(
    pipe: Connection,
    shared: list[Any],
    rows: slice,
    encoding: TableEncoding,
    tables: list[tuple[int, tuple[str, ...]]],
    seed: str,
) -> None:
    """Ends when the trainer's end of the pipe closes, however the trainer ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    arrays, setup = _arrays(shared, rows), encoding.setup
    starters: list[Starter] = [Setup(setup.game, setup.pack, *table).start for table in tables]
    batch, steady = GameBatch(encoding.encoder, starters, Random(seed)), load_bot("steady")(setup.game.name)
    steady.rng = Random(f"{seed}/steady")
    step, games = batch.reset(len(arrays.seat)), batch.games
    gc.disable()  # the games make no cycles, and looking for some takes time
    with suppress(EOFError, ConnectionError):
        while True:
            counts = np.frombuffer(step.features.counts, np.uint8).reshape(arrays.counts.shape)
            np.minimum(counts, encoding.most, out=arrays.counts)
            arrays.mask[:] = np.frombuffer(step.masks, np.bool_).reshape(arrays.mask.shape)
            arrays.seat[:] = np.frombuffer(step.seats, np.uint8)
            arrays.reward[:] = arrays.near_win[:] = 0
            for row, rewards in step.rewards.items():
                arrays.reward[row, : len(rewards)] = rewards
                shares = np.exp(scores) if (scores := encoding.encoder.final_scores(games[row].state)) else rewards
                arrays.near_win[row, : len(rewards)] = shares / np.sum(shares)
            pipe.send_bytes(b"")
            pipe.recv_bytes()
            actions, games = arrays.action.tolist(), batch.games.copy()
            for row in np.flatnonzero(arrays.steady_plays).tolist() if isinstance(steady, StateBot) else ():
                state, choices = games[row].state, games[row].choices
                move = steady.choose_action(state, state.actor, state.actions())  # type: ignore[attr-defined]
                if move in choices.moves:  # else no action stands for it, and the network's choice is played
                    actions[row] = choices.numbers[choices.moves.index(move)]
            step = batch.step(actions)
