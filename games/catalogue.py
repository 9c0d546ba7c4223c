"""The games on offer, and a checked choice of game, cards, seats and variants."""

from __future__ import annotations

import inspect
import logging
import os
import re
import sys
import tomllib
from collections.abc import Iterable
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from random import Random
from typing import Any, NamedTuple

from nightmarket.games.base import Game, Pack, State, View, no_packs
from nightmarket.games.chance import Chance
from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.event_log import EventLog
from nightmarket.games.plugin import GamePlugin
from nightmarket.games.rules import Rules

ENTRY_POINT_GROUP = "nightmarket.games"
OWN_PACKAGE = "nightmarket"
NAME = re.compile(r"[a-z][a-z0-9_-]{0,31}")
FEWEST_SEATS, MOST_SEATS = 2, 10
FAILURES_REPORTED = "NIGHTMARKET_PLUGIN_FAILURES_REPORTED"
"""In the environment, so that worker processes do not name a broken plug-in again."""


class LoadFailure(NamedTuple):
    game: str
    package: str
    cause: str

    def __str__(self) -> str:
        return f"the game {quoted(self.game)} of the package {self.package} cannot be loaded: {self.cause}"


class Catalogue(NamedTuple):
    plugins: dict[str, GamePlugin]
    packages: dict[str, str]  # by game, the distribution that it came in
    failures: list[LoadFailure]


@cache
def load_catalogue() -> Catalogue:
    """Night Market's own games come first, so no other package can take their names."""
    found = Catalogue({}, {}, [])
    entries = [(entry.dist.name if entry.dist else "", entry) for entry in entry_points(group=ENTRY_POINT_GROUP)]
    for package, entry in sorted(entries, key=lambda pair: (pair[0] != OWN_PACKAGE, pair[1].name, pair[0])):
        try:
            if entry.name in found.plugins:
                raise BadInput(f"the package {found.packages[entry.name]} has a game of that name")
            found.plugins[entry.name], found.packages[entry.name] = _load_plugin(entry), package
        except (Exception, SystemExit) as error:  # anything at all, since it is another package's code
            cause = str(error) if isinstance(error, BadInput) else f"{type(error).__name__}: {error}"
            found.failures.append(LoadFailure(entry.name, package, cause))
    if found.failures and FAILURES_REPORTED not in os.environ:
        os.environ[FAILURES_REPORTED] = "1"
        for failure in found.failures:
            logging.getLogger(__name__).warning("nightmarket: %s", failure)
    return found


def _load_plugin(entry: EntryPoint) -> GamePlugin:
    if not NAME.fullmatch(entry.name):
        raise BadInput("a name is up to 32 lower-case letters, digits and hyphens, and starts with a letter")
    with redirect_stdout(sys.stderr):  # standard output may be carrying JSON or frames
        plugin = entry.load()
    if not isinstance(plugin, GamePlugin):
        raise BadInput(f"{entry.value} is not a nightmarket.GamePlugin")
    if not isinstance(plugin.rules, Game):
        _check_rules_class(plugin.rules)
    game = plugin.game
    if game.name != entry.name:
        raise BadInput(f"its rules are named {quoted(game.name)}; give the entry point the same name")
    if not FEWEST_SEATS <= game.min_players <= game.default_players <= game.max_players <= MOST_SEATS:
        raise BadInput(f"seats must be a range within {FEWEST_SEATS} to {MOST_SEATS} that has default_players in it")
    if not isinstance(game.title.get("en"), str):
        raise BadInput('its title needs an "en" entry')
    if not isinstance(game.version, int) or game.version < 1:
        raise BadInput("its version must be a whole number from 1")
    if not all(map(NAME.fullmatch, game.variants)):
        raise BadInput("a variant's name is up to 32 lower-case letters, digits and hyphens")
    if isinstance(plugin.rules, type):  # a host reads every house pack as it starts
        _read_house_pack(plugin)
    return plugin


def _check_rules_class(rules: object) -> None:
    if not isinstance(rules, type) or not issubclass(rules, Rules):
        raise BadInput("GamePlugin takes a subclass of nightmarket.Rules: the class, not an instance")
    missing = [name for name in ("name", "title", "seats", "version") if not hasattr(rules, name)]
    if missing or inspect.isabstract(rules):
        raise BadInput(f"{rules.__name__} must define {', '.join(missing + sorted(rules.__abstractmethods__))}")


def installed_plugins() -> dict[str, GamePlugin]:
    return load_catalogue().plugins


def installed_games() -> dict[str, Game]:
    return {name: plugin.game for name, plugin in installed_plugins().items()}


def find_plugin(name: str, package: str | None = None) -> GamePlugin:
    """`package` is the one that a stored game says it came from, for the message if the game is missing."""
    catalogue, wanted = load_catalogue(), name.strip().lower()
    if wanted in catalogue.plugins:
        return catalogue.plugins[wanted]
    if broken := find_failure(name):
        raise BadInput(f"there is no game {quoted(name)}, since it failed to load; mend or upgrade {broken.package}")
    if package is not None:
        raise BadInput(f"the game {quoted(name)} is not installed; install the package {quoted(package)}")
    raise BadInput(
        f"there is no game {quoted(name)}; choose from: {', '.join(catalogue.plugins)}, or install its package"
    )


def find_failure(name: str) -> LoadFailure | None:
    """Why a game of this name is installed and yet cannot be played."""
    catalogue, wanted = load_catalogue(), name.strip().lower()
    failures = (failure for failure in catalogue.failures if failure.game.lower() == wanted)
    return None if wanted in catalogue.plugins else next(failures, None)


def find_game(name: str) -> Game:
    return find_plugin(name).game


def package_of(game: str) -> str:
    return load_catalogue().packages[game]


def check_stored_game(game: str, rules_version: int = 1, package: str | None = None) -> None:
    """Raise `BadInput` unless a stored game's own rules are installed, since others would replay it wrongly."""
    installed = find_plugin(game, package).game
    if installed.version != rules_version:
        release = "a newer" if rules_version > installed.version else "an older"
        raise BadInput(
            f"this game was played by version {quoted(rules_version)} of the rules of {installed.name}, and version "
            f"{installed.version} is installed; install {release} release of {package_of(installed.name)}"
        )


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


def need_packs(game: str) -> None:
    plugin = find_plugin(game)
    if plugin.house_pack is None:
        raise no_packs(plugin.game.name)


def house_pack_text(game: str) -> str:
    plugin = find_plugin(game)
    if plugin.house_pack is None:
        raise no_packs(plugin.game.name)
    return plugin.read(plugin.house_pack)


@cache
def house_pack(game: str) -> Pack:
    return _read_house_pack(find_plugin(game))


def _read_house_pack(plugin: GamePlugin) -> Pack:
    """A game without packs gets an empty one, so that frames and stored games have one shape."""
    if plugin.house_pack is None:
        return Pack({"game": plugin.game.name, "id": "house"})
    return plugin.game.read_pack(tomllib.loads(plugin.read(plugin.house_pack)))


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
            offer = f"choose from: {', '.join(rules.variants)}" if rules.variants else "it has none"
            raise BadInput(f"{rules.name} has no variant {quoted(variant)}; {offer}")
    cards = house_pack(rules.name)
    if pack is not None and pack != cards.content:
        cards = rules.read_pack(pack)
    return Setup(rules, cards, players, chosen)
