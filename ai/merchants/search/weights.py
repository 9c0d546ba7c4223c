"""The weights that benchmarks/train_merchants.py fits from self-play."""

import tomllib
from importlib.resources import files

_WEIGHTS = tomllib.loads(files("nightmarket.ai.merchants.search").joinpath("weights.toml").read_text(encoding="utf-8"))

CHALLENGES: list[float] = _WEIGHTS["challenges"]
FAKES: list[float] = _WEIGHTS["fakes"]
TAINTS: list[float] = _WEIGHTS["taints"]
NAMINGS: list[float] = _WEIGHTS["namings"]
EVALUATION: list[float] = _WEIGHTS["evaluation"]
