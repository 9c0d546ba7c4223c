"""The packs that a host offers. A client picks one by name, and can send none of its own."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from nightmarket.games.base import Pack
from nightmarket.games.catalogue import Setup, house_pack, installed_games, make_setup
from nightmarket.games.errors import BadInput, quoted


def name_of(pack: Pack) -> str:
    return replace(make_setup(pack.content["game"]), pack=pack).pack_name()


class PackLibrary:
    def __init__(self, packs: Iterable[Pack] = ()) -> None:
        self._packs: dict[str, dict[str, Pack]] = {game: {} for game in installed_games()}
        for pack in [*packs, *map(house_pack, installed_games())]:
            game, name = pack.content["game"], name_of(pack)
            if self._packs[game].setdefault(name, pack).content != pack.content:
                raise BadInput(f"two {game} packs have the id {quoted(name)}; give each its own")
        self._given = self._packs

    def offer_too(self, packs: Iterable[Pack]) -> None:
        """These take the place of the last call's. They come after the house packs, so no default changes."""
        self._packs = {game: dict(given) for game, given in self._given.items()}
        for pack in packs:
            self._packs[pack.content["game"]].setdefault(name_of(pack), pack)

    def names(self) -> dict[str, list[str]]:
        """Each game's packs, its default first."""
        return {game: list(packs) for game, packs in self._packs.items()}

    def setup(self, game: str, players: int | None, variants: Iterable[str], pack: str | None) -> Setup:
        setup = make_setup(game, players, variants)
        offered = self._packs[setup.game.name]
        name = next(iter(offered)) if pack is None else pack
        if name not in offered:
            raise BadInput(f"there is no pack {quoted(name)} here; choose from: {', '.join(offered)}")
        return replace(setup, pack=offered[name])
