"""Pawnshop's moves in words, for a bot's author."""

from __future__ import annotations

from collections import Counter
from typing import cast

from nightmarket.games.base import View
from nightmarket.games.move_words import MoveWords
from nightmarket.games.pawnshop.pack import PawnshopPack

# What a turn with more of that verb did, and one with fewer. The first that tells two turns apart names the mistake.
_MORE_AND_FEWER = {
    "coins": ("took coins when trading was better", "traded when taking coins was better"),
    "claim": ("claimed a quest when waiting was better", "left a quest unclaimed when claiming was better"),
    "serve": ("served a customer when waiting was better", "left a customer unserved when serving was better"),
    "play": ("played a card when keeping it was better", "kept a card when playing it was better"),
    "buy": ("bought more goods when fewer were better", "bought fewer goods when more were better"),
}
_OTHERS = {
    "claim": "claimed one quest when another was better",
    "serve": "served one customer when another was better",
    "play": "played one card, or played it one way, when another was better",
    "buy": "bought some goods when others were better",
    "clue": "put a clue marker in one place when another was better",
}


class PawnshopMoveWords(MoveWords):
    def seat_named(self, move: str) -> int | None:
        pack, (verb, *rest) = cast(PawnshopPack, self.setup.pack), move.split()
        return int(rest[1]) if verb == "play" and pack.cards[pack.card_names.index(rest[0])].picks_rival else None

    def contrast(self, view: View, played: list[str], better: list[str]) -> str:
        own, other = (Counter(move.partition(" ")[0] for move in plan) for plan in (played, better))
        for verb, (more, fewer) in _MORE_AND_FEWER.items():
            if own[verb] != other[verb]:
                return more if own[verb] > other[verb] else fewer
        differing = {move.partition(" ")[0] for move in set(played) ^ set(better)}
        return next(
            (words for verb, words in _OTHERS.items() if verb in differing),
            "made a turn's moves in one order when another was better",
        )
