"""A game being played: the state with its history, and the gathering of a window's answers."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from nightmarket.games.base import PASS, State, not_legal
from nightmarket.games.catalogue import Setup
from nightmarket.games.chance import Chance
from nightmarket.games.errors import IllegalMove
from nightmarket.games.event_log import EventLog

RECORD_FORMAT = 1


class Match:
    """The host and the tournament runner both referee through this, so a bot plays the same game in either."""

    def __init__(self, setup: Setup, chance: Chance, on_event: Callable[[Match], None] | None = None) -> None:
        """`on_event` is called as each event happens, while the state still shows that moment."""
        self.setup = setup
        self.log = EventLog()
        self.moves: list[str] = []
        self.state: State = setup.game.new_state(setup.pack, setup.players, setup.variants, chance, self.log)
        self._answers: dict[int, str] = {}
        if on_event is not None:
            self.log.listener = partial(on_event, self)
        setup.game.deal(self.state)

    def play(self, seat: int, move: str) -> None:
        """Play the next move in the rulebook's order."""
        self.state.apply(seat, move)
        self.moves.append(f"{seat} {move}")

    def play_listed(self, action: int, move: str) -> None:
        """`play` for a caller that has just listed the actor's actions, which saves listing them again."""
        self.moves.append(f"{self.state.actor} {move}")
        self.state.step(action)

    def answer(self, seat: int, move: str) -> bool:
        """Take an asked seat's answer, in any order. True if that settles the decision: other answers are void."""
        asked = self.state.asked()
        if seat not in asked or seat in self._answers:
            raise IllegalMove(f"seat {seat} is not being asked")
        if len(asked) == 1:
            self.play(seat, move)
            return True
        legal = self.state.legal(seat)
        if move not in legal:
            raise not_legal(move, legal)
        self._answers[seat] = move
        counted = []
        for answering in asked:
            if answering not in self._answers:
                return False
            counted.append((answering, self._answers[answering]))
            if self._answers[answering] != PASS:
                break
        self._answers.clear()
        for answering, answer in counted:
            self.play(answering, answer)
        return True

    def figures(self) -> list[dict[str, int]]:
        return self.setup.game.figures(self.setup.players, self.log.all_told())

    def record(self) -> dict[str, Any]:
        setup = self.setup
        return {
            "format": RECORD_FORMAT,
            "game": setup.game.name,
            "pack": "house" if setup.has_house_pack() else setup.pack.content,
            "players": setup.players,
            "variants": list(setup.variants),
            "chance": {stream: outcomes.copy() for stream, outcomes in self.log.outcomes.items()},
            "moves": self.moves.copy(),
        }
