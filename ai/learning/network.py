"""A trained network's file, and the network in NumPy. The file holds only arrays, so it can run no code."""

from __future__ import annotations

import io
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile
from zlib import error as BadCompression

import numpy as np
from numpy.typing import NDArray

from nightmarket.ai.learning.table_encoding import TableEncoding
from nightmarket.games.errors import BadInput

NETWORK_FORMAT = 1
NORMALISING_FLOOR = 1e-5
TEMPERATURE = 0.5  # in play, since training rewards a policy for trying things

Vector = NDArray[np.float32]
Layer = tuple[Vector, Vector]


@dataclass(frozen=True)
class Network:
    """`layers` are the input's, two for each residual block, the policy's and the value's."""

    encoding: str
    feature_names: list[str]
    action_names: list[str]
    layers: list[Layer]

    def can_read(self, encoding: TableEncoding) -> bool:
        theirs = (encoding.name, encoding.feature_names, encoding.action_names)
        return (self.encoding, self.feature_names, self.action_names) == theirs

    def scores(self, observation: Vector) -> tuple[Vector, Vector]:
        """The logits of the actions, and of who will win, with seats counted from the observer's. It takes rows too."""
        first, *blocks, policy, value = self.layers
        hidden = _through(first, observation)
        for inner, outer in zip(blocks[::2], blocks[1::2], strict=True):
            hidden += _through(outer, np.maximum(_through(inner, _normalised(hidden)), 0))
        hidden = np.maximum(_normalised(hidden), 0)
        return _through(policy, hidden), _through(value, hidden)

    def to_bytes(self) -> bytes:
        arrays: dict[str, Any] = {
            "format": NETWORK_FORMAT,
            "encoding": self.encoding,
            "feature_names": self.feature_names,
            "action_names": self.action_names,
        }
        for number, (weights, bias) in enumerate(self.layers):
            arrays |= {f"weights{number}": weights.astype(np.float16), f"bias{number}": bias.astype(np.float16)}
        np.savez_compressed(file := io.BytesIO(), **arrays)
        return file.getvalue()


@lru_cache(maxsize=8)
def cached_network(path: Path) -> Network:
    return read_network(path)


def read_network(path: Path) -> Network:
    """Raises `BadInput`."""
    try:
        with np.load(io.BytesIO(path.read_bytes()), allow_pickle=False) as saved:
            if (version := int(saved["format"])) != NETWORK_FORMAT:
                raise BadInput(f"{path}: it is in format {version}; upgrade Night Market to play it")
            count = sum(name.startswith("weights") for name in saved.files)
            layers = [  # by columns, which multiplies a fifth faster
                (saved[f"weights{n}"].astype(np.float32, "F"), saved[f"bias{n}"].astype(np.float32))
                for n in range(count)
            ]
            names = saved["feature_names"].tolist(), saved["action_names"].tolist()
            network = Network(str(saved["encoding"]), *names, layers)
        if network.scores(np.zeros(len(network.feature_names), np.float32))[0].shape != (len(network.action_names),):
            raise ValueError("its layers do not fit its actions")
    except BadInput:
        raise
    except OSError as error:
        raise BadInput(f"{path}: cannot read it: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, EOFError, BadZipFile, BadCompression):
        raise BadInput(f"{path}: it is damaged, or is not a network that `nightmarket train` wrote") from None
    return network


def _through(layer: Layer, values: Vector) -> Vector:
    result = values @ layer[0].T
    result += layer[1]
    return result


def _normalised(values: Vector) -> Vector:
    width = values.shape[-1]
    centred: Vector = values - np.add.reduce(values, -1, keepdims=True) / width
    centred *= ((np.vecdot(centred, centred) / width + NORMALISING_FLOOR) ** -0.5)[..., None]
    return centred
