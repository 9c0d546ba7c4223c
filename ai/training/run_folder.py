"""A training run's folder: its checkpoint, its learning curve, and the bot that it has made so far."""

from __future__ import annotations

import io
from dataclasses import dataclass, field
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, NamedTuple

import torch

from nightmarket.ai.learning.network import Network
from nightmarket.games.errors import BadInput
from nightmarket.games.files.writing import write_whole

CHECKPOINT_FORMAT = 2
TABLES = "choice of seats or variants"  # a key of the recipe
CHECKPOINT = "checkpoint.pt"
_BOT = """\
from pathlib import Path

from nightmarket import NetworkBot


class Trained(NetworkBot):
    weights = Path(__file__).with_name("weights.npz")
"""


class CurvePoint(NamedTuple):
    minutes: float
    steps: int
    times_fair_share: float
    """The wins of a lone learner among its rivals, since the last point. It is NaN if no such game has ended."""


@dataclass
class Checkpoint:
    recipe: dict[str, Any]
    """What a run cannot change as it goes on."""
    model: dict[str, Any] = field(default_factory=dict)
    optimiser: dict[str, Any] = field(default_factory=dict)
    curve: list[CurvePoint] = field(default_factory=list)


def read_checkpoint(folder: Path, recipe: dict[str, Any]) -> Checkpoint:
    """An empty one for a new or empty folder."""
    path = folder / CHECKPOINT
    if not path.exists():
        if folder.exists() and any(not each.name.endswith(".lock") for each in folder.iterdir()):
            raise BadInput(f"{folder} has other files in it; name a new folder")
        return Checkpoint(recipe)
    try:
        saved = torch.load(path, map_location="cpu", weights_only=True)
        if saved["format"] == 1:  # it has the state of another optimiser, and lists some tables twice
            saved["optimiser"], saved["recipe"][TABLES] = {}, sorted(set(saved["recipe"][TABLES]))
        elif saved["format"] != CHECKPOINT_FORMAT:
            raise BadInput(f"{path}: it is in format {saved['format']}; upgrade Night Market to go on with it")
        changed = [key for key in recipe if saved["recipe"].get(key) != recipe[key]]
        checkpoint = Checkpoint(
            recipe, saved["model"], saved["optimiser"], [CurvePoint(*row) for row in saved["curve"]]
        )
    except (RuntimeError, UnpicklingError, EOFError, LookupError, TypeError):
        raise BadInput(f"{path}: it is damaged; name a new folder") from None
    if changed:
        raise BadInput(
            f"{folder} holds a run with another {' and '.join(changed)}; give the same, or name a new folder"
        )
    return checkpoint


def write_run(folder: Path, checkpoint: Checkpoint, network: Network) -> None:
    saved = vars(checkpoint) | {"format": CHECKPOINT_FORMAT, "curve": list(map(tuple, checkpoint.curve))}
    torch.save(saved, file := io.BytesIO())
    write_whole(folder / CHECKPOINT, file.getvalue())
    write_whole(folder / "weights.npz", network.to_bytes())
    rows = [f"{point.minutes:.2f},{point.steps},{point.times_fair_share:.3f}" for point in checkpoint.curve]
    write_whole(folder / "curve.csv", "\n".join([",".join(CurvePoint._fields), *rows, ""]).encode())
    if not (folder / "bot.py").exists():
        write_whole(folder / "bot.py", _BOT.encode())
