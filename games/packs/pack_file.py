"""Loading a card pack from a file, and writing one to start from."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from nightmarket.games.base import Game, Pack
from nightmarket.games.catalogue import Setup, find_game, find_plugin, house_pack_text, installed_games
from nightmarket.games.chance import SeededChance
from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.event_log import Event, EventLog
from nightmarket.games.files.checking import suggestion, value_of
from nightmarket.games.files.reading import parse_toml, read_toml
from nightmarket.games.files.writing import with_value

MAX_PACK_BYTES = 256 * 1024
MAX_TRIAL_MOVES = 200_000


@dataclass(frozen=True)
class RandomGame:
    """One random game."""

    setup: Setup
    moves: int
    events: list[Event]

    @property
    def ending(self) -> str:
        return str(self.events[-1]["reason"])


@dataclass(frozen=True)
class PackFile:
    game: Game
    pack: Pack
    trials: list[RandomGame]

    @property
    def content(self) -> dict[str, Any]:
        return self.pack.content


def load_pack(path: Path, game: str | None = None, rounds: int = 1) -> PackFile:
    """Read and check a pack, for `game` if one is named, then play `rounds` of random games with it."""
    content = read_toml(path, MAX_PACK_BYTES)
    try:
        rules = _game_of(content)
        if game is not None and find_game(game) is not rules:
            raise BadInput(f"this pack is for {rules.name}, not {find_game(game).name}")
        pack = rules.read_pack(content)
        setups = [Setup(rules, pack, rules.min_players, ()), Setup(rules, pack, rules.max_players, (*rules.variants,))]
        return PackFile(rules, pack, [play_at_random(setup, seed) for seed in range(rounds) for setup in setups])
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def starter_pack(game: Game, pack_id: str) -> str:
    """The house pack under a new id, with the game's guide to each section, if it has one, for comments."""
    plugin, house = find_plugin(game.name), house_pack_text(game.name)
    if "id" in parse_toml(house, str(plugin.house_pack)):
        house = with_value(house, "id", pack_id)
    if plugin.pack_guide is None:
        return house
    guides = parse_toml(plugin.read(plugin.pack_guide), plugin.pack_guide)
    lines = []
    for line in house.splitlines():
        section = re.match(r"\[?(\w+)", line)
        if section and section[1] in guides:
            lines += [f"# {note}".rstrip() for note in guides[section[1]].splitlines()]
        if not line.startswith("#"):
            lines.append(line)
    return "\n".join(lines) + "\n"


def _game_of(content: dict[str, Any]) -> Game:
    named = value_of(content, "game")
    if named is None:
        raise BadInput(
            f"game: is missing; at the top, write game = {' or '.join(f'{name!r}' for name in installed_games())}"
        )
    name = str(named).strip().lower()
    if name not in installed_games():
        raise BadInput(f"game: unknown game {quoted(named)}; {suggestion(name, installed_games())}")
    return installed_games()[name]


def play_at_random(setup: Setup, seed: int) -> RandomGame:
    rng, log = Random(seed), EventLog()
    state = setup.start(SeededChance(seed), log)
    for moves in range(MAX_TRIAL_MOVES):
        if state.is_over():
            return RandomGame(setup, moves, log.with_secrets())
        actions = state.actions()
        if not actions:
            break
        state.step(rng.choice(actions))
    raise BadInput(f"a random game of {setup.players} players with these cards did not come to an end")
