"""The interface's words, remembered: gettext searches the disk at each call, and one redraw makes hundreds."""

from functools import cache, lru_cache

from nightmarket.tui import language
from nightmarket.tui.language import named

__all__ = ["_", "named", "ngettext"]

_ = cache(language._)
ngettext = lru_cache(maxsize=512)(language.ngettext)
