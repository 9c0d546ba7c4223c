"""A Python bot whose settings change from game to game, as they do while it is tuned."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from nightmarket.ai.bots.bot import Bot, BotFactory
from nightmarket.ai.bots.bot_file import load_class
from nightmarket.ai.bots.bot_spec import parse_bot
from nightmarket.ai.bots.registry import load_bot


class AdjustableBot:
    """Its file is run only once, since that may load a large model."""

    def __init__(self, spec: str) -> None:
        self._spec = spec
        self._folder = Path.cwd()
        self._class: type[Bot] | None = None
        self.factory = load_bot(spec, load=self._load_once)

    def factory_with(self, settings: Mapping[str, object]) -> BotFactory:
        return load_bot(str(parse_bot(self._spec).with_settings(settings)), self._folder, self._load_once)

    def _load_once(self, path: Path, class_name: str, start_folder: Path) -> type[Bot]:
        self._class = self._class or load_class(path, class_name, start_folder)
        return self._class
