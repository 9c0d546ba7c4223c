"""Translating the interface's words. Each interface has a process to itself, so the language is global."""

import gettext
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from nightmarket.net.protocol.plain_text import plain

__all__ = ["LANGUAGES", "N_", "_", "from_environment", "named", "ngettext", "pgettext", "speak", "spoken"]

LANGUAGES = {"en": "English", "zh-TW": "繁體中文"}
LOCALE_FOLDER = Path(__file__).parent / "locale"
DOMAIN = "nightmarket"

_spoken = "en"


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    return gettext.translation(DOMAIN, LOCALE_FOLDER, [language.replace("-", "_")], fallback=True)


def from_environment(environment: Mapping[str, str]) -> str:
    """The language that the locale variables name, whether or not that locale is installed."""
    locale = next(filter(None, (environment.get(name, "").strip() for name in ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return "zh-TW" if re.match(r"zh(?![a-z])", locale.lower()) else "en"


def speak(language: str) -> None:
    global _spoken
    _spoken = language


def spoken() -> str:
    return _spoken


def _(message: str) -> str:
    return message and _catalogue(_spoken).gettext(message)  # gettext keeps its own header under ""


def N_(message: str) -> str:
    """Marks words for the catalogue that are translated later, each time that they are drawn."""
    return message


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(_spoken).ngettext(singular, plural, count)


def pgettext(context: str, message: str) -> str:
    """For a word that English uses in two senses."""
    return _catalogue(_spoken).pgettext(context, message)


def named(names: Mapping[str, str]) -> str:
    """A card's or a game's name, from its names by language. One under `zh` or `zh-HK` will do for `zh-TW`."""
    related = (name for tag, name in names.items() if tag.split("-")[0] == _spoken.split("-")[0])
    return plain(names.get(_spoken) or next(related, "") or names.get("en") or next(iter(names.values()), "?"))
