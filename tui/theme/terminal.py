"""What a terminal can show, as its environment tells it and as the player overrules it."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from nightmarket.tui.preferences.values import Preferences

Colours = Literal["true", "256", "16", "none"]

_ANCIENT = re.compile(r"dumb|unknown|vt\d+(-.*)?")
_OTHER_CHARSET = re.compile(r"\.(?!utf-?8)", re.IGNORECASE)
_MONOCHROME = re.compile(r".*-(m|mono)")
# SSH seldom passes COLORTERM on, so these are known by name.
_TRUE_COLOUR = re.compile(r".*-(direct|truecolor|kitty|ghostty)|alacritty|wezterm|foot(-.*)?|contour|rio")


class Look(NamedTuple):
    colours: Colours = "true"
    is_light: bool = False
    is_ascii: bool = False
    keeps_chinese: bool = False  # in ASCII, where it is the player's language
    is_narrow: bool = False  # any text is shown, but no character of ambiguous width

    @property
    def draws_in_ascii(self) -> bool:
        """Nearly all borders, blocks and shapes have ambiguous width."""
        return self.is_ascii or self.is_narrow

    @property
    def has_pixels(self) -> bool:
        """Whether a cell can be two pixels, each of its own colour."""
        return self.colours != "none" and not self.draws_in_ascii

    @property
    def rules_bands(self) -> bool:
        """Whether a raised background is shown by underlining, for want of a shade."""
        return self.colours == "none" or (self.colours == "16" and not self.is_light)


def look_of(app: object) -> Look:
    """A plain Textual app has the full look."""
    return getattr(app, "look", Look())


def choose_look(preferences: Preferences, environment: Mapping[str, str]) -> Look:
    colours = colours_of(environment) if preferences.colours == "auto" else preferences.colours
    is_ascii = lacks_unicode(environment) if preferences.symbols == "auto" else preferences.symbols == "ascii"
    keeps_chinese = preferences.language_in(environment) != "en"
    return Look(colours, preferences.theme == "light", is_ascii, keeps_chinese, preferences.symbols == "narrow")


def colours_of(environment: Mapping[str, str]) -> Colours:
    term = environment.get("TERM", "").lower()
    if environment.get("NO_COLOR") or _ANCIENT.fullmatch(term) or _MONOCHROME.fullmatch(term):
        return "none"
    if environment.get("COLORTERM", "").lower() in ("truecolor", "24bit") or _TRUE_COLOUR.fullmatch(term):
        return "true"
    if not term and sys.platform == "win32":
        return "true"
    return "256" if "256" in term else "16"


def lacks_unicode(environment: Mapping[str, str]) -> bool:
    """A locale that names no charset says nothing: that is how most visitors arrive by SSH."""
    # Python itself sets LC_CTYPE to this, where the locale that was asked for is not installed.
    own_type = environment.get("LC_CTYPE", "").replace("C.UTF-8", "")
    locale = environment.get("LC_ALL") or own_type or environment.get("LANG", "")
    return bool(_OTHER_CHARSET.search(locale) or _ANCIENT.fullmatch(environment.get("TERM", "").lower()))
