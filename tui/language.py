"""The one door for the words that people read, so that they can be translated."""

import gettext
from collections.abc import Mapping

from nightmarket.net.text import plain

__all__ = ["_", "named", "ngettext"]

# Looked up once: the module's own functions search the disk at each call, and one redraw makes hundreds.
_catalogue = gettext.translation("nightmarket", fallback=True)
_ = _catalogue.gettext
ngettext = _catalogue.ngettext


def named(names: Mapping[str, str]) -> str:
    """A card's or a game's name, from its names by language."""
    return plain(names.get("en") or next(iter(names.values()), "?"))
