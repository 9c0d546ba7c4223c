"""A record as a row of steps, any of which can be reached at once.

A step ends with each event that is worth a sentence, and with each turn's beginning. Only a position every so many
moves is kept; the ones between are played again when they are wanted.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from functools import cache, lru_cache
from typing import Any, NamedTuple

from nightmarket.games.base import State
from nightmarket.games.chance import ReplayChance, SeededChance
from nightmarket.games.event_log import SPECTATOR, Event, EventLog
from nightmarket.games.match import Match
from nightmarket.games.records import replay, split_move
from nightmarket.net.protocol.game_frames import SeatFeed
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.games.loading import make_board, make_replay_adapter
from nightmarket.tui.games.replay_adapter import TimelineMark, Viewpoint
from nightmarket.tui.i18n.language import _
from nightmarket.tui.widgets.canvas import clip

MOVES_APART = 32
LONGEST_NAME = 40


class ReplayStep(NamedTuple):
    seen: int  # how many events have happened
    moves: int  # how many have been made, counting one whose events are still being told
    turn: int
    values: tuple[int, ...]


class _Checkpoint(NamedTuple):
    state: State
    seen: int
    drawn: dict[str, int]  # how many outcomes of each stream


def names_of(record: dict[str, Any], players: int) -> list[str]:
    """A record's `names` may be anything at all."""
    names = record.get("names")
    names = names if isinstance(names, list) and len(names) == players else [None] * players
    return [
        (clip(plain(name[: 10 * LONGEST_NAME]), LONGEST_NAME) if isinstance(name, str) else "")
        or _("Seat {number}").format(number=seat + 1)
        for seat, name in enumerate(names)
    ]


class ReplayTimeline:
    def __init__(self, record: dict[str, Any], seat: int | None, numbers_moves: bool = False) -> None:
        """Raises `BadInput` for a record that does not replay. `seat` is the player's own.

        With `numbers_moves`, for a bot's author, even a move that nothing tells of has a step.
        """
        self.numbers_moves = numbers_moves
        self.match = replay(record)
        self.setup = self.match.setup
        # With no stray keys or unused outcomes.
        self.record = self.match.record() | {"stood_in": record.get("stood_in", [])}
        self.moves = list(map(split_move, self.match.moves))
        self.seat = seat if seat in range(self.setup.players) else None
        self._given_names = {"names": record.get("names")}
        self.translate_again()
        self.steps: list[ReplayStep] = []
        self._kept: list[_Checkpoint] = []
        self._cut_into_steps()
        self._seen = [step.seen for step in self.steps]
        self._turns = [step.turn for step in self.steps]
        self.events = cache(self._events)
        self._stretch = lru_cache(maxsize=4)(self._play_stretch)
        self.marks: dict[int, TimelineMark] = {
            self.step_of(mark.n): mark for mark in self.replay_adapter.marks(self.events(Viewpoint(None, all_up=True)))
        }
        self.lowest = min(min(step.values) for step in self.steps)
        self.goal = self.replay_adapter.goal(self.match.state)
        self.highest = max(self.goal or 1, *(max(step.values) for step in self.steps))

    def translate_again(self) -> None:
        """Take up the language now spoken."""
        self.names = names_of(self._given_names, self.setup.players)
        feed = SeatFeed(self.match, "replay", SPECTATOR if self.seat is None else self.seat)
        self.board = make_board(feed.start(self.names, 0))
        self.board.teaches = False
        self.replay_adapter = make_replay_adapter(self.board)

    def numbered(self, seat: int) -> str:
        """Its number and name. A seat with no name is called by its number already."""
        name = self.board.who(seat)
        return name if name == _("Seat {number}").format(number=seat + 1) else f"{seat + 1} {name}"

    @property
    def last(self) -> int:
        return len(self.steps) - 1

    def step_of(self, seen: int) -> int:
        """The first step by which so many events have happened."""
        return min(self.last, bisect_left(self._seen, seen))

    def moment(self, step: int) -> str:
        """Its round or its turn, whichever the table counts."""
        if (number := self.replay_adapter.round_of(self.state(step))) is not None:
            return _("Round {number}").format(number=number)
        return _("Turn {number}").format(number=self.steps[step].turn)

    def step_before(self, move: int) -> int:
        """The position from which that move, counted from 1, was decided."""
        return max(0, bisect_left(self.steps, move, key=lambda each: each.moves) - 1)

    def move_ahead(self, step: int) -> int:
        """The move that leads to the next step, or the game's last."""
        return self.steps[min(step + 1, self.last)].moves

    def next_turn(self, step: int) -> int:
        return min(self.last, bisect_right(self._turns, self._turns[step]))

    def previous_turn(self, step: int) -> int:
        """The beginning of this turn or, from there, of the one before."""
        return bisect_left(self._turns, self._turns[max(0, step - 1)])

    def decision_after(self, step: int) -> int:
        """The last step of the same move, where somebody has to decide again or the game is over."""
        return bisect_right(self.steps, self.steps[step].moves, key=lambda each: each.moves) - 1

    def told(self, step: int, viewpoint: Viewpoint) -> list[Event]:
        """The events of one step."""
        return self.events(viewpoint)[self._seen[step - 1] if step else 0 : self._seen[step]]

    def state(self, step: int) -> State:
        """To be looked at, and not played on."""
        seen, moves, _turn, _values = self.steps[step]
        return self._stretch((moves - 1) // MOVES_APART)[moves, seen] if moves else self._kept[0].state

    def _events(self, viewpoint: Viewpoint) -> list[Event]:
        log = self.match.log
        return (
            log.with_secrets()
            if viewpoint.all_up
            else log.seen_by(SPECTATOR if viewpoint.seat is None else viewpoint.seat)
        )

    def _cut_into_steps(self) -> None:
        match = Match(self.setup, ReplayChance(self.match.log.outcomes))
        state, events, values = match.state, match.log.events, self.replay_adapter.values
        made, turn = 0, 1
        has_turns = any(event["kind"] == "turn" for event in self.match.log.events)
        self.steps.append(ReplayStep(len(events), made, turn, values(state)))

        def note_event() -> None:
            nonlocal turn
            begins_turn = events[-1]["kind"] == "turn"
            turn = turn + begins_turn if has_turns else made + 1  # without that event, each move is a turn
            has_words = bool(self.board.describe_event(events[-1]).text)
            if begins_turn and not has_words and self.steps[-1].moves == made:
                self.steps.pop()  # the new turn shares a step with the sentence that led to it
            if begins_turn or has_words:
                self.steps.append(ReplayStep(len(events), made, turn, values(state)))

        match.log.listener = note_event
        for seat, move in self.moves:
            if made % MOVES_APART == 0:
                self._keep(match)
            made += 1
            match.play(seat, move)
            if self.steps[-1].moves == made:  # a move's last step runs on to the next decision
                self.steps[-1] = ReplayStep(len(events), made, turn, values(state))
            elif self.numbers_moves:
                self.steps.append(ReplayStep(len(events), made, turn, values(state)))
        self._keep(match)
        if self.steps[-1].seen < len(events):
            self.steps.append(ReplayStep(len(events), made, turn, values(state)))

    def _keep(self, match: Match) -> None:
        drawn = {stream: len(outcomes) for stream, outcomes in match.log.outcomes.items()}
        self._kept.append(_Checkpoint(_copy_without_log(match.state), len(match.log.events), drawn))

    def _play_stretch(self, number: int) -> dict[tuple[int, int], State]:
        """The positions between two that are kept, by how many moves and events there have been."""
        kept, following = self._kept[number : number + 2]
        state, log, states = kept.state.copy(), EventLog(), {}
        outcomes = {
            stream: self.match.log.outcomes[stream][kept.drawn.get(stream, 0) : end]
            for stream, end in following.drawn.items()
        }
        state.replace_chance(ReplayChance(outcomes))
        state.replace_log(log)

        made = number * MOVES_APART

        def note() -> None:
            states[made, kept.seen + len(log.events)] = _copy_without_log(state)

        log.listener = note
        for seat, move in self.moves[number * MOVES_APART : (number + 1) * MOVES_APART]:
            made += 1
            state.apply(seat, move)
            note()
        return states


def _copy_without_log(state: State) -> State:
    """A copy without the log and the luck, which grow with the game."""
    log, chance, state.log, state.chance = state.log, state.chance, None, SeededChance(0)
    twin = state.copy()
    state.log, state.chance = log, chance
    return twin
