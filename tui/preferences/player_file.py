"""`player.json`: what the interface remembers of its player. That is a name, the last host, and a match's ports."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec

from nightmarket.games.errors import BadInput
from nightmarket.games.files.private import make_private_folder
from nightmarket.games.files.reading import read_text
from nightmarket.games.files.writing import write_whole
from nightmarket.net.protocol.plain_text import plain

NAME = "player.json"
VERSION = 1
MOST_BYTES = 16 * 1024

Port = Annotated[int, msgspec.Meta(ge=1, le=65535)]


class LastHost(msgspec.Struct, frozen=True, omit_defaults=True):
    """All that it takes to be the same player at that host again."""

    address: str
    name: str = ""  # the one given with `--name`
    fingerprint: str | None = None
    allows_plain_tcp: bool = False
    match_id: str | None = None  # of a match that was found on the LAN
    title: str = ""
    has_seat: bool = False

    @property
    def label(self) -> str:
        return plain(self.title or self.address)


class Ports(msgspec.Struct, frozen=True):
    """None is the usual port or, if that is taken, the next that is free."""

    ssh: Port | None = None
    tcp: Port | None = None


class PlayerFile(msgspec.Struct, frozen=True, omit_defaults=True):
    version: int
    nickname: str = ""  # drawn once, and kept in English
    name: str = ""  # chosen by the player
    last_host: LastHost | None = None
    ports: Ports = Ports()


class _Versioned(msgspec.Struct):
    version: int


def read_player_file(data: Path) -> PlayerFile:
    """The file holds only conveniences, so one that cannot be read counts as empty."""
    with suppress(BadInput, msgspec.MsgspecError):
        text = read_text(data / NAME, MOST_BYTES)
        version = msgspec.json.decode(text, type=_Versioned).version
        return msgspec.json.decode(text, type=PlayerFile) if version <= VERSION else PlayerFile(version)
    return PlayerFile(VERSION)


def remember(data: Path, **changes: object) -> None:
    """Change some keys, if the folder can be written. A later release's file is left as it is."""
    before = read_player_file(data)
    after = msgspec.structs.replace(before, **changes)
    if after != before and before.version <= VERSION:
        with suppress(OSError):
            make_private_folder(data)
            write_whole(data / NAME, msgspec.json.encode(after), private=True)
