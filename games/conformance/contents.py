"""Looking inside a state, to compare it with another and to find what the two share."""

from __future__ import annotations

from collections import deque
from enum import Enum
from numbers import Number
from typing import Any

from nightmarket.games.base import Pack, RulesState, State
from nightmarket.games.errors import quoted

_UNCHANGING = (int, str, type(None), Pack, Number, bytes, Enum, range, frozenset)
_SHOWN = 100  # characters of a value


def contents(state: State, mutables: dict[int, str] | None = None) -> Any:
    """All that a state holds, as plain data. `mutables` gets each part that can change: its id, and its attribute."""
    of_pack: dict[int, str] = {}
    if isinstance(state, RulesState):
        _unfold(state.rules.pack, "pack", of_pack, set())
    return _unfold(state, "state", {} if mutables is None else mutables, set(of_pack))


def _unfold(thing: Any, name: str, mutables: dict[int, str], skipped: set[int]) -> Any:
    if isinstance(thing, _UNCHANGING):
        return thing
    if callable(thing) or id(thing) in skipped:
        return None
    is_frozen = isinstance(thing, tuple) or getattr(getattr(thing, "__dataclass_params__", None), "frozen", False)
    if not is_frozen:
        mutables.setdefault(id(thing), name)
    if isinstance(thing, set | bytearray):
        return thing.copy()
    if hasattr(thing, "tolist"):  # an array
        return thing.tolist()
    skipped.add(id(thing))  # a part may point back at its owner
    unfolded: Any
    if isinstance(thing, list | tuple | deque):
        unfolded = [_unfold(item, name, mutables, skipped) for item in thing]
    elif isinstance(thing, dict):
        unfolded = {key: _unfold(value, name, mutables, skipped) for key, value in thing.items()}
    else:
        unfolded = {key: _unfold(value, key, mutables, skipped) for key, value in _attributes(thing).items()}
    skipped.remove(id(thing))
    return unfolded


def _attributes(thing: object) -> dict[str, Any]:
    if hasattr(thing, "__dict__"):
        return vars(thing)
    return {name: getattr(thing, name, None) for name in dir(thing) if not name.startswith("__")}


def first_difference(one: Any, other: Any, path: str = "") -> str:
    """Where two unequal pieces of plain data part, as in "view.hand[0] is 1 in one and 2 in the other"."""
    if isinstance(one, dict) and isinstance(other, dict):
        for key in one | other:
            if key not in one or key not in other:
                return f"only one has {path}.{key}"
            if one[key] != other[key]:
                return first_difference(one[key], other[key], f"{path}.{key}")
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        for index, (ours, theirs) in enumerate(zip(one, other, strict=True)):
            if ours != theirs:
                return first_difference(ours, theirs, f"{path}[{index}]")
    return f"{path} is {quoted(one, _SHOWN)} in one and {quoted(other, _SHOWN)} in the other"
