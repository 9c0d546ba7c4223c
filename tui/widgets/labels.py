"""Labels for games, bots and tables, and fitting a label to a width."""

from __future__ import annotations

import time
from collections.abc import Collection

from textual.content import Content

from nightmarket.games.base import Game
from nightmarket.games.catalogue import find_plugin, installed_games
from nightmarket.net.protocol.client_frames import LEAGUE_PREFIX
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.i18n.game_text import game_text
from nightmarket.tui.i18n.language import _, named, pgettext
from nightmarket.tui.i18n.prose import wrap

NAME_WIDTH = 14


def full_title(game: Game, is_ascii: bool = False) -> Content:
    """The title in the player's language, then in the others that the terminal can show."""
    title = named(game.title)
    others = [
        other for other in map(plain, game.title.values()) if other != title and (other.isascii() or not is_ascii)
    ]
    return Content("  ").join([Content.styled(title, "bold"), *(Content.styled(other, "$accent") for other in others)])


def short_title(name: str) -> str:
    """A host or a stored game may name one that is not installed here."""
    return named(installed_games()[name].title) if name in installed_games() else plain(name)


def playable_games(at_host: Collection[str]) -> list[Game]:
    """The installed games that a host has too, or all of them if it has named none of those."""
    games = installed_games().values()
    return [game for game in games if game.name in at_host] or list(games)


def summary_of(game: Game) -> str:
    return plain(game_text(game.name, game.summary))


def not_installed(game: str) -> str:
    text = _("The game {game} is not installed here. Install its plug-in package with pip, and start again.")
    return text.format(game=plain(game))


def bot_label(name: str) -> str:
    """A built-in bot's strength. A host may offer bots that have no label here."""
    if name.startswith(LEAGUE_PREFIX):
        return pgettext("kind of bot", "League")
    labels = {"random": _("Random"), "steady": _("Steady"), "easy": _("Easy"), "normal": _("Normal"), "hard": _("Hard")}
    labels |= {"expert": _("Expert"), "champion": _("Champion"), "master": _("Master")}
    return labels.get(name, plain(name))


def bot_note(name: str, game: str, has_network: bool | None = True) -> str:
    """`has_network` is whether the champion can read the cards, or None where only a host knows them."""
    from nightmarket.ai.bots.registry import plays_at_random  # the menu opens sooner without the bots

    if plays_at_random(name, game):
        return _("plays at random here")
    notes = {
        "random": _("plays any legal move"),
        "steady": _("plays by rules of thumb"),
        "expert": _("searches, so it is slow"),
        "champion": _("the strongest"),
        "easy": _("good for a first game"),
        "normal": _("beats Easy 2 games in 3"),
        "hard": _("beats Normal 2 games in 3"),
        "master": _("beats Hard 2 games in 3"),
    }
    if (has_network := find_plugin(game).network is not None and has_network) is not True:
        stand_in = _("may play as Expert here") if has_network is None else _("plays as Expert here")
        notes |= {
            "normal": _("a step up from Easy"),
            "hard": _("plays to win"),
            "master": stand_in,
            "champion": stand_in,
        }
    return notes.get(name, "")


def short_age(then: float) -> str:
    """How long ago a Unix time was, in five cells. An SSH visitor's time zone is unknown, so no hour is named."""
    seconds = time.time() - then
    for length, words in ((86400, _("{count}d")), (3600, _("{count}h")), (60, _("{count}m"))):
        if seconds >= length:
            return words.format(count=int(min(seconds / length, 999)))
    return pgettext("under a minute ago", "now")


def clock_label(seconds: float) -> str:
    return _("{seconds:g} s a move").format(seconds=seconds)


def table_options(game: str, pack: str, variants: list[str], clock: float | None = None) -> list[str]:
    """What sets a table apart from the plain game."""
    cards = [] if pack == "house" else [_("{pack} cards").format(pack=plain(pack))]
    return (
        cards
        + [f"+{game_text(game, plain(variant))}" for variant in variants]
        + ([clock_label(clock)] if clock else [])
    )


def pad_or_cut(content: Content | str, width: int) -> Content:
    """Cut or padded to exactly `width` cells."""
    kept = cut(Content(content) if isinstance(content, str) else content, width)
    return kept.pad_right(max(0, width - kept.cell_length))


def cut(content: Content, width: int) -> Content:
    """At most `width` cells. The ellipsis follows the last whole character, even if that leaves a cell over."""
    if content.cell_length <= width:
        return content
    kept = content.truncate(width, ellipsis=True)
    return kept[:-2] + kept[-1:] if kept.plain.endswith(" …") else kept


def centred(content: Content, width: int) -> Content:
    return pad_or_cut(content.pad_left(max(0, width - content.cell_length) // 2), width)


def quiet_lines(text: str, width: int) -> list[Content]:
    return [Content.styled(line.strip(), "$ink-quiet") for line in wrap(text, width)]
