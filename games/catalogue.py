"""The games on offer, and a checked choice of game, cards, seats and variants."""

from __future__ import annotations

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from random import Random
from typing import Any

from nightmarket.games.base import Game, Pack, State, View
from nightmarket.games.chance import Chance
from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.event_log import EventLog
from nightmarket.games.plugin import GamePlugin

ENTRY_POINT_GROUP = "nightmarket.games"


@cache
def installed_plugins() -> dict[str, GamePlugin]:
    plugins: list[GamePlugin] = [entry.load() for entry in entry_points(group=ENTRY_POINT_GROUP)]
    return {plugin.game.name: plugin for plugin in plugins}


def installed_games() -> dict[str, Game]:
    return {name: plugin.game for name, plugin in installed_plugins().items()}


def find_plugin(name: str) -> GamePlugin:
    return installed_plugins()[find_game(name).name]


@dataclass(frozen=True)
class Setup:
    game: Game
    pack: Pack
    players: int
    variants: tuple[str, ...]

    def start(self, chance: Chance, log: EventLog | None = None) -> State:
        state = self.game.new_state(self.pack, self.players, self.variants, chance, log)
        self.game.deal(state)
        return state

    def sample(self, view: View, rng: Random) -> State:
        return self.game.sample(self.pack, view, rng)

    def has_house_pack(self) -> bool:
        return self.pack.content == house_pack(self.game.name).content

    def pack_name(self) -> str:
        """The pack's id. Only the house cards go by `house`, even if an edited copy has kept that id."""
        name: str = self.pack.content["id"]
        return "custom" if name == "house" and not self.has_house_pack() else name


def find_game(name: str) -> Game:
    game = installed_games().get(name.strip().lower())
    if game is None:
        raise BadInput(f"there is no game {quoted(name)}; choose from: {', '.join(installed_games())}")
    return game


def house_pack_text(game: str) -> str:
    from importlib.resources import files  # the menu needs only the games' titles

    return files(f"nightmarket.games.{game}").joinpath("house.toml").read_text(encoding="utf-8")


@cache
def house_pack(game: str) -> Pack:
    return installed_games()[game].read_pack(tomllib.loads(house_pack_text(game)))


def make_setup(
    game: str, players: int | None = None, variants: Iterable[str] = (), pack: dict[str, Any] | None = None
) -> Setup:
    """Check the choices, or raise `BadInput`. `pack` is a pack's content; the default is the house pack."""
    rules = find_game(game)
    if players is None:
        players = rules.default_players
    if not rules.min_players <= players <= rules.max_players:
        raise BadInput(f"{rules.name} takes {rules.min_players} to {rules.max_players} players, not {players}")
    chosen = tuple(sorted({variant.strip().lower() for variant in variants}))
    for variant in chosen:
        if variant not in rules.variants:
            raise BadInput(f"{rules.name} has no variant {quoted(variant)}; choose from: {', '.join(rules.variants)}")
    cards = house_pack(rules.name)
    if pack is not None and pack != cards.content:
        cards = rules.read_pack(pack)
    return Setup(rules, cards, players, chosen)
