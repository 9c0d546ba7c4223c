"""The one door for the words that people read, so that they can be translated."""

from collections.abc import Mapping
from gettext import gettext as _
from gettext import ngettext

from nightmarket.net.text import plain

__all__ = ["_", "named", "ngettext"]


def named(names: Mapping[str, str]) -> str:
    """A card's or a game's name, from its names by language."""
    return plain(names.get("en") or next(iter(names.values()), "?"))
