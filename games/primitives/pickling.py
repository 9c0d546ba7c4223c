"""Pickling for compiled classes, which can be made only through `__init__`."""

from typing import Any


def reduced(instance: Any, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """For `__reduce__`: a new instance is made with these arguments, and then given every attribute of this one."""
    return type(instance), arguments, instance.__getstate__()
