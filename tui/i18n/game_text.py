"""The words that a game brings, in the player's language and safe to show."""

from __future__ import annotations

import gettext
from functools import cache
from pathlib import Path

from nightmarket.games.catalogue import installed_plugins
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.i18n.language import DOMAIN, _, spoken


def _catalogue(game: str) -> tuple[gettext.NullTranslations, str]:
    """A plug-in's own catalogue, or an empty one and why."""
    plugin = installed_plugins().get(game)
    if plugin is None or plugin.translations is None:
        return gettext.NullTranslations(), ""
    return _load(game, plugin.translations, spoken())


@cache
def _load(game: str, package: str, language: str) -> tuple[gettext.NullTranslations, str]:
    try:
        folder = Path(installed_plugins()[game].load(package).__file__).with_name("locale")
        return gettext.translation(DOMAIN, folder, [language.replace("-", "_")], fallback=True), ""
    except (Exception, SystemExit) as error:  # anything at all, since it is another package's code and files
        return gettext.NullTranslations(), f"{package}: {type(error.__cause__ or error).__name__}"


def translation_problem(game: str) -> str:
    return _catalogue(game)[1]


def plugin_text(game: str, message: str) -> str:
    """One line, translated by the plug-in alone: a lone word may mean something else in Night Market's catalogue."""
    return plain(message and _catalogue(game)[0].gettext(message))


def game_text(game: str, message: str) -> str:
    """A summary, a variant or a tutorial's text. Night Market's own catalogue has those of the built-in games."""
    own = message and _catalogue(game)[0].gettext(message)
    return "\n".join(map(plain, (_(message) if own == message else own).split("\n")))
