"""One entrant at one game: asking it, and counting its faults."""

from __future__ import annotations

import traceback
from functools import partial
from time import monotonic

from nightmarket.ai.bots.bot import Bot, BotDriver, BotFactory
from nightmarket.ai.bots.registry import load_bot
from nightmarket.games.errors import quoted
from nightmarket.games.match import Match
from nightmarket.games.messages import Message
from nightmarket.net.protocol.frames import Frame
from nightmarket.net.protocol.game_frames import SeatFeed
from nightmarket.tournaments.entrants.child_process import shown_output
from nightmarket.tournaments.formats.schedule import Fixture
from nightmarket.tournaments.reasons import TroubleReason

FAULTS_TO_FORFEIT = 3
STAND_IN = "steady"
LEGAL_MOVES_SHOWN = 12


def move_text(move: object) -> str:
    """A frame's `move` may be anything, even too deeply nested to print."""
    return move if isinstance(move, str) else f"<{type(move).__name__}>"


def illegal_move(move: object, legal: list[str]) -> Message:
    shown = ", ".join(legal[:LEGAL_MOVES_SHOWN]) + (", …" if len(legal) > LEGAL_MOVES_SHOWN else "")
    return TroubleReason.ILLEGAL_MOVE(move=quoted(move), moves=shown)


class EntrantSeat:
    """Calls a built-in bot directly, with no clock, so that the machine's load never changes its play.

    `ProtocolSeat` extends it for other entrants, and falls back on it after a forfeit.
    """

    notes: bytes | None = None
    """Packed, once the game is over. The built-in bots write none."""

    def __init__(self, match: Match, fixture: Fixture, seat: int, names: list[str]) -> None:
        self.match = match
        self.fixture = fixture
        self.seat = seat
        self.names = names
        self.feed = SeatFeed(match, fixture.table, seat)
        self.decisions = self.late = self.illegal = 0
        self.seconds = self.slowest = 0.0
        self.forfeited = False
        self.trouble: Message | None = None
        self.output: str | None = None
        self.action: int | None = None
        """The action of the move that `decide` last returned, if it was listed on the way."""
        self._driver: BotDriver | None = None
        self._observes = self._finishes = True

    def start_frame(self, feed: SeatFeed) -> Frame:
        return feed.start(self.names, self.fixture.bot_seeds[self.seat])

    def seat_bot(self, factory: BotFactory) -> None:
        try:
            self._driver = BotDriver(factory, self.start_frame(self.feed))
        except Exception as error:
            self.crash(error)
            return
        self._driver.context.read_events = partial(self.match.log.seen_by, self.seat)
        # Events and the last view are built only for a bot that looks at them.
        kind = type(self._driver.bot)
        self._observes = kind.observe is not Bot.observe
        self._finishes = self._observes or kind.finish is not Bot.finish

    def decide(self) -> str:
        """A legal move, whatever the entrant does."""
        assert self._driver is not None
        bot, state = self._driver.bot, self.match.state
        news = self.feed.update() if self._observes else None
        view = state.view(self.seat) if news is None else news["view"]
        actions = state.actions_of(self.seat)
        legal = state.move_texts(actions)
        self.action = None
        began = monotonic()
        try:
            if news is not None:
                bot.observe(news["events"])
            move = bot.decide(view, legal.copy())
        except Exception as error:
            self.crash(error)
            return self.decide()
        if self.forfeited:
            return move
        self.count_decision(monotonic() - began)
        if move in legal:
            self.action = actions[legal.index(move)]
            return move
        self.illegal += 1
        return self.fault(illegal_move(move, legal))

    def count_decision(self, seconds: float) -> None:
        self.decisions += 1
        self.seconds += seconds
        if seconds > self.slowest:
            self.slowest = seconds

    def fault(self, what: Message) -> str:
        """Note a fault that has been counted, and return the move played in its place."""
        self.trouble = what
        if self.late + self.illegal >= FAULTS_TO_FORFEIT:
            self.forfeit(TroubleReason.TOO_MANY_FAULTS(count=FAULTS_TO_FORFEIT, trouble=what))
        return self.match.state.default_move(self.seat)

    def crash(self, error: Exception, is_over: bool = False) -> None:
        if self.forfeited or isinstance(error, MemoryError):
            raise error  # the stand-in's bug is ours, and so is the memory that a built-in bot uses
        self.output = shown_output("".join(traceback.format_exception(error)))
        if is_over:
            self.trouble = TroubleReason.RAISED_AFTER_GAME()
        else:
            self.forfeit(TroubleReason.RAISED())

    def forfeit(self, why: Message) -> None:
        self.forfeited = True
        self.trouble = why
        self.seat_bot(load_bot(STAND_IN))

    def finish(self, places: list[int]) -> None:
        if self._driver is not None and self._finishes:
            try:
                self._driver.finish(self.feed.result(places))
            except Exception as error:
                self.crash(error, is_over=True)
