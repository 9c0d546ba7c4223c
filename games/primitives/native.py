"""`i64` is an `int` that mypyc keeps in a machine word. It is for numbers that are sure to be small."""

from typing import TYPE_CHECKING

__all__ = ["i64"]

if TYPE_CHECKING:
    from mypy_extensions import i64
else:
    i64 = int
