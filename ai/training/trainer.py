"""A training run from start to end: play, learn, and save."""

from __future__ import annotations

import copy
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from hashlib import sha256
from math import nan
from pathlib import Path
from random import Random
from time import monotonic
from typing import Literal

import torch
from filelock import FileLock, Timeout
from pytorch_optimizer import SOAP

from nightmarket.ai.learning.network import Network
from nightmarket.ai.learning.table_encoding import TableEncoding
from nightmarket.ai.training.games import TrainingGames
from nightmarket.ai.training.model import Model, model_of
from nightmarket.ai.training.ppo import learn
from nightmarket.ai.training.run_folder import CHECKPOINT, TABLES, Checkpoint, CurvePoint, read_checkpoint, write_run
from nightmarket.ai.training.self_play import MIXED, ONLY_NETWORK, ONLY_STEADY, SelfPlay
from nightmarket.games.catalogue import Setup
from nightmarket.games.errors import BadInput

STEPS = 64  # of every game, between two passes of learning
LEARNING_RATE = 0.002  # it falls evenly to nothing
FIRST_ENTROPY_BONUS, LAST_ENTROPY_BONUS = 0.035, 0.008
NEAR_WINS_UNTIL = 0.85  # of the run; from then on only a win counts, so that the value ends as a chance of winning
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
    against: Network | Literal["steady"] | None = None
    """The one rival in all the other seats, in place of self-play."""


def train(training: Training, folder: Path, on_saved: Callable[[CurvePoint], None]) -> None:
    """Go on from the folder's checkpoint, if it has one."""
    encoding, against = TableEncoding(training.tables[0]), training.against
    recipe = {
        "game": encoding.name,
        "pack": encoding.setup.pack.content,
        TABLES: sorted({(table.players, table.variants) for table in training.tables}),
        "size of network": (training.width, training.blocks),
        "rival": sha256(against.layers[0][0].tobytes()).hexdigest() if isinstance(against, Network) else against,
    }
    read_checkpoint(folder, recipe)  # refuses another's folder before a lock is put in it
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / f"{CHECKPOINT}.lock", timeout=0):
            _Run(training, encoding, folder, read_checkpoint(folder, recipe)).go_on(on_saved)
    except Timeout:
        raise BadInput(f"another run is training in {folder}") from None


class _Run:
    def __init__(self, training: Training, encoding: TableEncoding, folder: Path, checkpoint: Checkpoint) -> None:
        self._training, self._encoding, self._folder, self._checkpoint = training, encoding, folder, checkpoint
        self._last = checkpoint.curve[-1] if checkpoint.curve else CurvePoint(0, 0, nan)
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        torch.manual_seed(self._last.steps)
        torch.set_float32_matmul_precision("high")
        torch.set_flush_denormal(True)  # the gradients of unlikely actions are that small, and slow a CPU down
        self._model = Model(encoding, training.width, training.blocks).to(self._device)
        self._optimiser = SOAP(self._model.parameters(), LEARNING_RATE, (0.9, 0.99), precondition_frequency=50)
        if checkpoint.model:
            self._model.load_state_dict(checkpoint.model)
        if checkpoint.optimiser:
            self._optimiser.load_state_dict(checkpoint.optimiser)

    def go_on(self, on_saved: Callable[[CurvePoint], None]) -> None:
        training, model, (minutes, steps, _) = self._training, self._model, self._last
        if minutes >= training.minutes:
            return
        rivals, other = MIXED if training.against is None else ONLY_STEADY, copy.deepcopy(model)
        if isinstance(training.against, Network):
            rivals, other = ONLY_NETWORK, model_of(training.against, self._encoding).to(self._device)
        pool, rng = [copy.deepcopy(model.state_dict())], Random(steps)
        each = max(1, training.games // training.workers)
        with closing(TrainingGames(self._encoding, training.tables, training.workers, each, str(steps))) as games:
            self_play, began = SelfPlay(games, rivals, STEPS, self._device, steps), monotonic() - 60 * minutes
            saved_at = monotonic()
            while minutes < training.minutes:
                if training.against is None:
                    other.load_state_dict(rng.choice(pool))
                self._play_and_learn(self_play, other, minutes / training.minutes)
                minutes, steps = (monotonic() - began) / 60, steps + STEPS * len(games.players)
                if minutes >= training.minutes or monotonic() - saved_at > SAVE_SECONDS:
                    share = self_play.lone_wins / self_play.fair_wins if self_play.fair_wins else nan
                    self_play.lone_wins = self_play.fair_wins = 0
                    self._save(point := CurvePoint(minutes, steps, share))
                    on_saved(point)
                    pool, saved_at = [*pool[1 - EARLIER_NETWORKS :], copy.deepcopy(model.state_dict())], monotonic()

    def _play_and_learn(self, self_play: SelfPlay, other: Model, done: float) -> None:
        """`done` is the share of the run's time that has passed."""
        self._optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - done)
        with torch.no_grad():
            played = self_play.play(self._model, other, max(0, 1 - done / NEAR_WINS_UNTIL))
        entropy_bonus = FIRST_ENTROPY_BONUS + done * (LAST_ENTROPY_BONUS - FIRST_ENTROPY_BONUS)
        learn(self._model, self._optimiser, played, entropy_bonus)

    def _save(self, point: CurvePoint) -> None:
        checkpoint = self._checkpoint
        checkpoint.model, checkpoint.optimiser = self._model.state_dict(), self._optimiser.state_dict()
        checkpoint.curve.append(point)
        write_run(self._folder, checkpoint, self._model.network())
