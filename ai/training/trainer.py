"""A training run from start to end: play, learn, and save."""

from __future__ import annotations

import copy
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from math import inf, nan
from pathlib import Path
from random import Random
from time import monotonic

import torch
from filelock import FileLock, Timeout

from nightmarket.ai.learning.table_encoding import TableEncoding
from nightmarket.ai.training.games import TrainingGames
from nightmarket.ai.training.model import Model
from nightmarket.ai.training.ppo import learn
from nightmarket.ai.training.run_folder import CHECKPOINT, Checkpoint, CurvePoint, read_checkpoint, write_run
from nightmarket.ai.training.self_play import SelfPlay
from nightmarket.games.catalogue import Setup
from nightmarket.games.errors import BadInput

STEPS = 48  # of every game, between two passes of learning
LEARNING_RATE = 0.001  # it falls evenly to nothing
FIRST_ENTROPY_BONUS, LAST_ENTROPY_BONUS = 0.04, 0.008
SAVE_SECONDS = 30
EARLIER_NETWORKS = 20  # one is kept at each save


@dataclass(frozen=True)
class Training:
    tables: list[Setup]
    minutes: float
    """In all, with those of earlier sittings."""
    workers: int
    games: int
    """At once, among all the workers."""
    width: int
    blocks: int


def train(training: Training, folder: Path, on_saved: Callable[[CurvePoint], None], stop_after: float = inf) -> None:
    """Go on from the folder's checkpoint, if it has one, for `stop_after` minutes at most."""
    encoding = TableEncoding(training.tables[0])
    recipe = {
        "game": encoding.name,
        "pack": encoding.setup.pack.content,
        "choice of seats or variants": [(table.players, table.variants) for table in training.tables],
        "size of network": (training.width, training.blocks),
    }
    read_checkpoint(folder, recipe)  # refuses another's folder before a lock is put in it
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / f"{CHECKPOINT}.lock", timeout=0):
            _Run(training, encoding, folder, read_checkpoint(folder, recipe)).go_on(on_saved, stop_after)
    except Timeout:
        raise BadInput(f"another run is training in {folder}") from None


class _Run:
    def __init__(self, training: Training, encoding: TableEncoding, folder: Path, checkpoint: Checkpoint) -> None:
        self._training, self._encoding, self._folder, self._checkpoint = training, encoding, folder, checkpoint
        self._last = checkpoint.curve[-1] if checkpoint.curve else CurvePoint(0, 0, nan)
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        torch.manual_seed(self._last.steps)
        torch.set_float32_matmul_precision("high")
        self._model = Model(encoding, training.width, training.blocks).to(self._device)
        self._optimiser = torch.optim.Adam(self._model.parameters(), LEARNING_RATE, (0.9, 0.99), fused=True)
        if checkpoint.curve:
            self._model.load_state_dict(checkpoint.model)
            self._optimiser.load_state_dict(checkpoint.optimiser)

    def go_on(self, on_saved: Callable[[CurvePoint], None], stop_after: float) -> None:
        training, model, (minutes, steps, _) = self._training, self._model, self._last
        end, each = min(training.minutes, minutes + stop_after), max(1, training.games // training.workers)
        if minutes >= end:
            return
        earlier, pool, rng = copy.deepcopy(model), [copy.deepcopy(model.state_dict())], Random(steps)
        with closing(TrainingGames(self._encoding, training.tables, training.workers, each, str(steps))) as games:
            self_play, began = SelfPlay(games, self._device, steps), monotonic() - 60 * minutes
            saved_at = monotonic()
            while minutes < end:
                left = 1 - minutes / training.minutes
                self._optimiser.param_groups[0]["lr"] = LEARNING_RATE * left
                earlier.load_state_dict(rng.choice(pool))
                with torch.no_grad():
                    played = self_play.play(model, earlier, STEPS)
                learn(
                    model,
                    self._optimiser,
                    played,
                    LAST_ENTROPY_BONUS + left * (FIRST_ENTROPY_BONUS - LAST_ENTROPY_BONUS),
                )
                minutes, steps = (monotonic() - began) / 60, steps + STEPS * len(games.players)
                if minutes >= end or monotonic() - saved_at > SAVE_SECONDS:
                    share = self_play.wins_among_steady / self_play.fair_wins if self_play.fair_wins else nan
                    self_play.wins_among_steady = self_play.fair_wins = 0
                    self._save(point := CurvePoint(minutes, steps, share))
                    on_saved(point)
                    pool, saved_at = [*pool[1 - EARLIER_NETWORKS :], copy.deepcopy(model.state_dict())], monotonic()

    def _save(self, point: CurvePoint) -> None:
        checkpoint = self._checkpoint
        checkpoint.model, checkpoint.optimiser = self._model.state_dict(), self._optimiser.state_dict()
        checkpoint.curve.append(point)
        write_run(self._folder, checkpoint, self._model.network())
