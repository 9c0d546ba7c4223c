"""`mypyc_attr` lets plain Python extend a compiled class. Only the compiler reads it, so running needs no mypy."""

from typing import TYPE_CHECKING

__all__ = ["mypyc_attr"]

if TYPE_CHECKING:
    from mypy_extensions import mypyc_attr
else:

    def mypyc_attr(**options):
        return lambda decorated: decorated
