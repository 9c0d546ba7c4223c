"""What only mypyc reads, so that running needs no mypy.

`i64` is an `int` that it keeps in a machine word, for numbers that are sure to be small. `mypyc_attr` lets plain Python
extend a compiled class.
"""

from typing import TYPE_CHECKING

__all__ = ["i64", "mypyc_attr"]

if TYPE_CHECKING:
    from mypy_extensions import i64, mypyc_attr
else:
    i64 = int

    def mypyc_attr(**options):
        return lambda decorated: decorated
