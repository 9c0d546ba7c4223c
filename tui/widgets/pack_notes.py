"""What the forms say about the player's own folder of packs. A visitor's forms have no folder."""

from __future__ import annotations

from pathlib import Path

from textual.content import Content

from nightmarket.games.packs.folder import BrokenPack, PackFolder
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.i18n.language import _, ngettext
from nightmarket.tui.i18n.prose import labelled
from nightmarket.tui.widgets.labels import cut
from nightmarket.tui.widgets.panels import lines

MOST_LISTED = 3
LISTED_WIDTH = 200


def folder_note(folder: PackFolder, width: int) -> Content:
    """One line: the first broken pack or, if there is none, where packs go."""
    if folder.broken:
        return cut(Content.styled(f"✗ {_mistake(folder.broken[0])}", "$ink-bad"), width)
    text, place = _("Your packs go in {folder}"), _place(folder.path)
    while len(place) > 2 and Content(text.format(folder=place)).cell_length > width:
        place = "…" + place[2:]
    return Content.styled(text.format(folder=place), "$ink-quiet")


def folder_help(folder: PackFolder) -> Content:
    rows: list[Content | str] = [
        _("To play with your own cards, put a pack in this folder:"),
        Content.styled(_place(folder.path), "bold $accent"),
        _("This command writes one to start from: {command}").format(command="nightmarket pack new GAME"),
    ]
    if broken := folder.broken:
        count = ngettext("{count} pack is not offered:", "{count} packs are not offered:", len(broken))
        rows += ["", count.format(count=len(broken))]
        rows += [cut(Content.styled(_mistake(each), "$ink-bad"), LISTED_WIDTH) for each in broken[:MOST_LISTED]]
        rows += [_("This command lists every mistake: {command}").format(command="nightmarket pack list")]
    return lines(rows)


def broken_notice(broken: list[BrokenPack]) -> str:
    text = ngettext("{count} pack is not offered: {mistake}", "{count} packs are not offered. {mistake}", len(broken))
    return text.format(count=len(broken), mistake=cut(Content(_mistake(broken[0])), LISTED_WIDTH).plain)


def _mistake(broken: BrokenPack) -> str:
    """The first. Where there are several lines, the one above it only counts them."""
    return labelled(plain(broken.path.name), plain(broken.mistakes.split("\n")[:2][-1]))


def _place(path: Path) -> str:
    return plain(str(path))
