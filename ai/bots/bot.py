"""The class that bot authors extend, and the driver that feeds it a game's frames."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from random import Random
from typing import TYPE_CHECKING, Any, TypeVar

from nightmarket.ai.bots.context import BotContext, start_frame_for
from nightmarket.games.errors import BadInput, quoted
from nightmarket.net.protocol.frames import Frame

if TYPE_CHECKING:
    from nightmarket.games.new_game import PackArgument
    from nightmarket.games.position import Position


class Bot:
    """A player for one game. Override `decide`; the other methods are optional."""

    rng: Random
    """The bot's own randomness, seeded from `start`. Use it, and the same game can be played again."""

    ms: int | None = None
    """The milliseconds left for this decision, or None when there is no clock."""

    # With defaults here and mangled names, these need no call of `super()` and meet no attribute of an author's.
    __context: BotContext | None = None
    __advisers: dict[str, Bot] | None = None

    def start(self, info: dict[str, Any]) -> None:
        """The game begins. `info` has `game`, `seat`, `names`, `variants`, `pack` and `seed`."""

    def observe(self, events: list[dict[str, Any]]) -> None:
        """What the seat has seen since the last call, told before each decision and before the result."""

    def decide(self, view: Any, legal: list[str]) -> str:
        """Return one of `legal`. Annotate `view` with the game's view type, and an editor completes its keys."""
        raise NotImplementedError(f"{type(self).__name__} needs a decide(self, view, legal) method")

    def finish(self, result: dict[str, Any]) -> None:
        """The game is over. `result` has `seat`, `places` and `view`."""

    def sample(self, view: Any) -> Position:
        """A position that agrees with the view, its hidden cards drawn with `self.rng`. The view's seat is to move."""
        from nightmarket.games.position import sampled_position  # a bot that does not search starts sooner without it

        return sampled_position(self.__context_for(view).setup, view, self.rng)

    def builtin(self, name: str) -> Bot:
        """A built-in bot, such as "steady" or "expert:iterations=50", whose `decide(view, legal)` can be asked.

        It is told this game's start and events for you. The same name gives the same bot.
        """
        if self.__advisers is None:
            self.__advisers = {}
        if name not in self.__advisers:
            from nightmarket.ai.bots.adviser import Adviser  # it extends this class

            self.__advisers[name] = Adviser(name, self, self.__context_for)
        return self.__advisers[name]

    def note(self, text: object) -> None:
        """Tie a line of text to this decision. The replay viewer shows it at that move, and no rival sees it."""
        if self.__context is not None:
            self.__context.notes.append(str(text))

    def _join_game(self, context: BotContext) -> None:
        self.__context = context
        self.rng = Random(context.start["seed"])

    def __context_for(self, view: Any) -> BotContext:
        """A bot that nothing has started, as in a short test, takes its game from the view, with the house pack."""
        if not hasattr(self, "rng"):
            self.rng = Random(0)
        return self.__context or BotContext(start_frame_for(view, self.rng.getrandbits(32)))


OwnBot = TypeVar("OwnBot", bound=Bot)
BotFactory = Callable[[str], Bot]
"""Makes a new bot for the game of that name."""


class BotDriver:
    """Runs one new bot through one game."""

    def __init__(self, factory: BotFactory, start: Frame) -> None:
        self.context = BotContext(start)
        self.notes = self.context.notes
        self.bot = factory(start["game"])
        self.bot._join_game(self.context)
        self.bot.start(start)

    def observe(self, events: list[dict[str, Any]]) -> None:
        self.context.events += events
        self.bot.observe(events)

    def answer(self, ask: Frame) -> str:
        self.bot.ms = ask.get("ms")
        self.observe(ask["events"])
        return self.bot.decide(ask["view"], ask["legal"])

    def take_notes(self) -> list[str]:
        """What the bot has noted since the last call. Call it after `answer`, also when that raised."""
        notes = self.notes.copy()
        self.notes.clear()
        return notes

    def finish(self, result: Frame) -> None:
        self.bot.observe(result["events"])
        self.bot.finish(result)


def start_bot(
    bot: OwnBot, view: Any, *, seed: int = 0, pack: PackArgument = None, events: Iterable[dict[str, Any]] = ()
) -> OwnBot:
    """Start a bot outside a tournament, in the game and seat of a view, and return it ready for `decide`.

    `seed` seeds its `rng`, `pack` is as for `new_game`, and `events` are what the seat has seen so far.
    """
    if not isinstance(bot, Bot):
        raise BadInput(f"start_bot takes a bot, as in start_bot(MyBot(), view), not {quoted(bot)}")
    BotDriver(lambda game: bot, start_frame_for(view, seed, pack)).observe(list(events))
    return bot
