"""A game being played: the state with its history, and the gathering of a window's answers."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from nightmarket.games.base import PASS, State, not_legal
from nightmarket.games.catalogue import Setup, package_of
from nightmarket.games.chance import Chance
from nightmarket.games.errors import IllegalMove, seat_both_ways
from nightmarket.games.event_log import EventLog

RECORD_FORMAT = 1


class Match:
    """The host and the tournament runner both referee through this, so a bot plays the same game in either."""

    def __init__(
        self, setup: Setup, chance: Chance, on_event: Callable[[Match], None] | None = None, await_all: bool = False
    ) -> None:
        """`on_event` is called as each event happens, while the state still shows that moment.

        A window settles as soon as no missing answer could count. With `await_all` it waits for every answer,
        so that what a bot is asked never depends on who was quicker.
        """
        self.setup = setup
        self.log = EventLog()
        self.moves: list[str] = []
        self.state: State = setup.game.new_state(setup.pack, setup.players, setup.variants, chance, self.log)
        self._await_all = await_all
        self._answers: dict[int, tuple[str, int | None]] = {}
        if on_event is not None:
            self.log.listener = partial(on_event, self)
        setup.game.deal(self.state)

    def play(self, seat: int, move: str) -> None:
        """Play the next move in the rulebook's order."""
        self.state.apply(seat, move)
        self.moves.append(f"{seat} {move}")

    def answer(self, seat: int, move: str) -> bool:
        """Take an asked seat's answer, in any order. True if that settles the decision: other answers are void."""
        asked = self.state.asked()
        if seat not in asked or seat in self._answers:
            raise IllegalMove(f"{seat_both_ways(seat)} is not being asked")
        # In a window the move is played later, so it is checked now.
        if len(asked) > 1 and move not in (legal := self.state.legal(seat)):
            raise not_legal(move, legal)
        return self.answer_unchecked(asked, seat, move, None)

    def answer_unchecked(self, asked: list[int], seat: int, move: str, action: int | None) -> bool:
        """`answer` for a caller that already holds `state.asked()`, a legal move and perhaps that move's action."""
        if len(asked) == 1:
            self._play_answer(seat, move, action)
            return True
        answers = self._answers
        answers[seat] = (move, action)
        if self._await_all and len(answers) < len(asked):
            return False
        counted = 0
        for answering in asked:
            if answering not in answers:
                return False
            counted += 1
            if answers[answering][0] != PASS:
                break
        self._answers = {}
        for answering in asked[:counted]:
            move, action = answers[answering]
            self._play_answer(answering, move, action)
        return True

    def _play_answer(self, seat: int, move: str, action: int | None) -> None:
        if action is None:
            self.play(seat, move)
        else:
            self.state.step(action)
            self.moves.append(f"{seat} {move}")

    def figures(self) -> list[dict[str, int]]:
        return self.setup.game.figures(self.setup.players, self.log.with_secrets())

    def record(self) -> dict[str, Any]:
        setup = self.setup
        return {
            "format": RECORD_FORMAT,
            "game": setup.game.name,
            "rules_version": setup.game.version,
            "package": package_of(setup.game.name),
            "pack": "house" if setup.has_house_pack() else setup.pack.content,
            "players": setup.players,
            "variants": list(setup.variants),
            "chance": {stream: outcomes.copy() for stream, outcomes in self.log.outcomes.items()},
            "moves": self.moves.copy(),
        }
