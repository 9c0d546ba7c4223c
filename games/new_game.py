"""A game set up from the arguments that a Python program gives."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from nightmarket.games.catalogue import Setup, make_setup, need_packs
from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.position import Position, opening_position, whole_number

PackArgument = str | PathLike[str] | Mapping[str, Any] | None
"""A pack's file, or its content as a bot gets it in `start`. None is the house pack."""


def new_game(
    game: str,
    players: int | None = None,
    variants: Iterable[str] = (),
    seed: int | None = None,
    pack: PackArgument = None,
) -> Position:
    """The opening position of a game. The same seed gives the same luck, and none gives a new game each time."""
    number = secrets.randbits(60) if seed is None else whole_number(seed)
    if number is None:
        raise BadInput(f"seed must be a whole number, not {quoted(seed)}")
    return opening_position(setup_from_arguments(game, players, variants, pack), number)


def setup_from_arguments(game: str, players: int | None, variants: Iterable[str], pack: PackArgument) -> Setup:
    """`make_setup` for arguments whose types nothing has checked."""
    if not isinstance(game, str):
        raise BadInput(f'game must be a name such as "merchants", not {quoted(game)}')
    seats = None if players is None else whole_number(players)
    if seats is None and players is not None:
        raise BadInput(f"players must be a whole number, not {quoted(players)}")
    chosen = [variants] if isinstance(variants, str) or not isinstance(variants, Iterable) else list(variants)
    if not all(isinstance(variant, str) for variant in chosen):
        raise BadInput(f"variants must be a list of names, not {quoted(variants)}")
    return make_setup(game, seats, chosen, None if pack is None else _pack_content(game, pack))


def _pack_content(game: str, pack: object) -> dict[str, Any]:
    if isinstance(pack, Mapping):
        return dict(pack)
    if not isinstance(pack, str | PathLike):
        raise BadInput(f"pack must be a pack's file or its content, not {quoted(pack)}")
    from nightmarket.games.packs.pack_file import load_pack  # a bot starts sooner without it

    need_packs(game)
    return load_pack(Path(pack), game, rounds=0).content
