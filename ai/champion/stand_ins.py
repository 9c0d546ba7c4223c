"""Telling the user when a built-in bot cannot be itself in some game, so that another plays in its place."""

from __future__ import annotations

from collections.abc import Iterable

from nightmarket.ai.bots.registry import CHAMPIONS, is_builtin, plays_at_random, short_name
from nightmarket.games.catalogue import Setup, find_plugin, house_pack


def network_fits(setup: Setup) -> bool:
    """Without loading NumPy: a network reads any pack that encodes as the house pack does."""
    plugin = find_plugin(setup.game.name)
    if plugin.network is None or plugin.encoder is None:
        return False
    if setup.has_house_pack():
        return True
    own, house = map(plugin.load(plugin.encoder), (setup.pack, house_pack(setup.game.name)))
    return (own.features.names, own.action_names) == (house.features.names, house.action_names)


def stand_in_note(specs: Iterable[str], setup: Setup) -> str | None:
    """A sentence or two, if any of these bots has a stand-in."""
    names, game = list(dict.fromkeys(short_name(spec) for spec in specs if is_builtin(spec))), setup.game.name
    notes = []
    if random := [name for name in names if plays_at_random(name, game)]:
        notes.append(f"{game} has no {' or '.join(random)} bot of its own, so {_they_play(random)} at random.")
    if experts := [name for name in names if name in CHAMPIONS and not network_fits(setup)]:
        cause = (
            "has no trained network" if find_plugin(game).network is None else "has no network for this pack's cards"
        )
        notes.append(f"{game} {cause}, so {' and '.join(experts)} {'play' if experts[1:] else 'plays'} as expert.")
    return " ".join(notes) or None


def _they_play(names: list[str]) -> str:
    return "they play" if names[1:] else "it plays"
