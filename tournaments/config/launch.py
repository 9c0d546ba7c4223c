"""How an entrant's process is started."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import NamedTuple

from nightmarket.ai.bots.bot_folder import MANIFEST, with_python
from nightmarket.ai.bots.bot_settings import SettingValue
from nightmarket.ai.bots.bot_spec import BotSpec, parse_bot
from nightmarket.ai.bots.registry import find_bot_folder
from nightmarket.net.protocol.framing import FramingName
from nightmarket.tournaments.config.definition import Entrant

_SERVE = (sys.executable, "-P", "-m", "nightmarket.ai.stdio")


class Launch(NamedTuple):
    command: list[str]
    folder: str
    frames: FramingName = "msgpack"
    settings: dict[str, SettingValue] | None = None
    """To be added to `start`."""
    build: tuple[str, ...] = ()

    @property
    def is_python(self) -> bool:
        """Whether it is a `Bot` class that we serve, as against a program that speaks the protocol itself."""
        return tuple(self.command[: len(_SERVE)]) == _SERVE


def launch_of(entrant: Entrant, folder: str) -> Launch:
    """`folder` is the tournament's. Raises `BadInput` if the entrant's folder no longer describes a bot."""
    if entrant.command is not None:
        return Launch(with_python(entrant.command), folder, entrant.frames)
    spec = str(entrant.bot)
    if (home := find_bot_folder(spec, Path(folder))) is None:
        return Launch([*_SERVE, spec], folder)
    if home.command is None:
        return Launch([*_SERVE, str(BotSpec(MANIFEST, settings=parse_bot(spec).settings))], str(home.path))
    build = tuple(with_python(home.build))
    return Launch(with_python(home.command), str(home.path), home.frames, home.settings, build)
