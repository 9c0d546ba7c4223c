"""Trying a bot as a tournament would, and explaining the first thing that goes wrong in each game."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path
from textwrap import indent
from threading import Event
from time import monotonic

from nightmarket import ai, games, net
from nightmarket.ai.bots.bot import BotDriver
from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.programs.build import BuildFailed
from nightmarket.games.base import not_legal
from nightmarket.games.catalogue import Setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.errors import quoted, seat_both_ways
from nightmarket.games.match import Match
from nightmarket.net.protocol.frames import BadFrame
from nightmarket.net.protocol.game_frames import SeatFrames
from nightmarket.net.protocol.host_frames import AskFrame
from nightmarket.tournaments.config.definition import Entrant, Tournament
from nightmarket.tournaments.config.launch import launch_of
from nightmarket.tournaments.entrants.channel import Channel
from nightmarket.tournaments.entrants.entrant_seat import move_text
from nightmarket.tournaments.entrants.frame_problems import not_a_frame, unfinished_frame
from nightmarket.tournaments.entrants.local_process import EntrantUnavailable, LocalProcess, frames_within
from nightmarket.tournaments.entrants.machine_limits import raise_limits
from nightmarket.tournaments.reasons import TroubleReason

GRACE_SECONDS = 2  # past the limit, to tell a slow bot from a stuck one
SUBMISSION_SECONDS = 10  # of play, after which a slow bot that has done nothing wrong passes
RIVALS = ("steady", "random")
USE_LESS_MEMORY = (
    "Use less memory, or ask the organiser to raise `memory_mb`. Tell a runtime that collects garbage late "
    "to stay under it, as with `java -Xmx1g`."
)
TO_STANDARD_ERROR = "Standard output is for frames alone. Print everything else to standard error."


class BotCheckFailed(Exception):
    def __init__(self, what: str, fix: str, ask: AskFrame | None = None, output: str = "") -> None:
        lines = [what]
        if output:
            lines += ["Its error output:", indent(output, "  ")]
        if ask is not None:
            lines += [f"The position: {seat_both_ways(ask['seat'])}, its decision {ask['ask']}."]
            lines += [f"  {key} = {json.dumps(ask[key], ensure_ascii=False)}" for key in ("legal", "view")]
        super().__init__("\n".join([*lines, f"Fix: {fix}"]))


class CannotStart(BotCheckFailed):
    """No game would go any better."""


@dataclass(frozen=True)
class CheckGame:
    setup: Setup
    number: int

    def __str__(self) -> str:
        return ", ".join([self.setup.game.name, f"{self.setup.players} seats", *self.setup.variants])


def check_bot(entrant: Entrant, by_game: list[list[Setup]], move_ms: int, tell: Callable[[str], None]) -> list[str]:
    """Play each game's setups, `tell` the findings as they come, and return the names of the games that it passes."""
    raise_limits()
    passed = []
    is_command = not launch_of(entrant, ".").is_python
    for setups in by_game:
        game = setups[0].game
        tournament = Tournament(
            name="check", game=game.name, players=game.default_players, entrants=(entrant,), move_ms=move_ms
        )
        with closing(LocalProcess(tournament, entrant)) as connection:
            checker = _BotChecker(connection, move_ms, is_command)
            try:
                checker.check([CheckGame(setup, number) for number, setup in enumerate(setups)], tell)
                passed.append(game.name)
                connection.say_done()
            except CannotStart as failure:
                tell(f"FAIL  {failure}")
                break
            except BotCheckFailed as failure:
                tell(f"FAIL  {checker.game}: " + indent(str(failure), " " * 6).lstrip())
    return passed


def check_submission(tournament: Tournament, entrant: Entrant) -> Iterator[str]:
    """A short check under the tournament's own limits, in which a bot need not be repeatable.

    It gives the findings, or raises `BotCheckFailed`. The entrant must be a folder, and this reads its `bot.toml`.
    """
    raise_limits()
    is_command = not launch_of(entrant, tournament.folder).is_python
    with closing(LocalProcess(tournament, entrant)) as connection:
        checker = _BotChecker(connection, tournament.move_ms, is_command)
        yield from checker.play_briefly([CheckGame(tournament.setup(), n) for n in range(tournament.players)])
        connection.say_done()


def setups_to_check(chosen: Setup, every_size: bool = True, every_variant: bool = True) -> list[Setup]:
    """Every number of seats and every variant, alone and together, or else those of `chosen`."""
    game = chosen.game
    sizes = range(game.min_players, game.max_players + 1) if every_size else [chosen.players]
    tables = [(size, chosen.variants) for size in sizes]
    if every_variant:
        tables += [(chosen.players, (variant,)) for variant in game.variants]
        tables += [(sizes[-1], tuple(game.variants))]
    tables = list(dict.fromkeys(tables))
    if not every_size:  # the bot moves on a seat with each game, and should sit in every one
        tables += tables[:1] * (chosen.players - len(tables))
    return [replace(chosen, players=size, variants=tuple(sorted(variants))) for size, variants in tables]


class _BotChecker:
    def __init__(self, connection: LocalProcess, move_ms: int, is_command: bool) -> None:
        self.game: CheckGame | None = None
        self._connection = connection
        self._move_ms = move_ms
        self._is_command = is_command
        self._slowest = 0.0
        self._deadline = inf

    def play_briefly(self, games: list[CheckGame]) -> Iterator[str]:
        channel = self._start()
        self._deadline = monotonic() + SUBMISSION_SECONDS
        decisions = sum(len(self._play(channel, game, None)) for game in games if monotonic() < self._deadline)
        yield f"ok    {games[0]}: {decisions} decisions, the slowest in {self._slowest * 1000:.0f} ms"

    def check(self, games: list[CheckGame], tell: Callable[[str], None]) -> None:
        channel = self._start()
        played = []
        for game in games:
            self._slowest = 0.0
            played.append(self._play(channel, game, None))
            tell(f"ok    {game}: {len(played[-1])} decisions, the slowest in {self._slowest * 1000:.0f} ms")
        # A new process and another order also bring out what a bot keeps between games.
        self._connection.reset()
        channel = self._start()
        for game, moves in reversed(list(zip(games, played, strict=True))):
            self._play(channel, game, moves)
        tell(f"ok    {games[0].setup.game.name}: the same seeds give the same moves")

    def _start(self) -> Channel:
        try:
            return self._connection.open()
        except BuildFailed as failed:
            fix = "Mend that, then check again. The command is `build` in bot.toml."
            raise CannotStart(f"The bot cannot be built: {failed.cause}.", fix, output=failed.output) from None
        except EntrantUnavailable as absent:
            output = self._connection.take_output()
            if self._was_over_memory():
                raise CannotStart(f"The bot {absent}.", USE_LESS_MEMORY, output=output) from None
            if absent.why.reason is TroubleReason.CANNOT_RUN:
                fix = "Mend the command or its file, until it starts from this folder."
                raise CannotStart(f"The bot did not start: {absent}.", fix, output=output) from None
            if not self._is_command:
                fix = "The file must run to its end, and hold the class and the settings that you name."
                # Status 2 is the loader's own refusal, and its output says all that there is to say.
                how = (
                    ""
                    if output and self._connection.child is not None and self._connection.child.end() == 2
                    else f": it {absent}"
                )
                raise CannotStart(f"The bot cannot be loaded{how}.", fix, output=output) from None
            fix = f"The program must first send a `hello` frame with protocol 1, and flush it. {TO_STANDARD_ERROR}"
            raise CannotStart(f"The bot did not start: {absent}.", fix, output=output) from None

    def _was_over_memory(self) -> bool:
        return self._connection.child is not None and self._connection.child.memory_cap.was_exceeded

    def _play(self, channel: Channel, game: CheckGame, before: list[str] | None) -> list[str]:
        self.game = game
        players = game.setup.players
        own = game.number % players
        match = Match(game.setup, SeededChance(f"check/{game.number}"))
        feeds = [SeatFrames(match, f"check{game.number}", seat) for seat in range(players)]
        names = [f"seat {seat + 1}" for seat in range(players)]
        starts = [feed.start(names, 100 * game.number + seat) for seat, feed in enumerate(feeds)]
        rivals = {
            seat: BotDriver(load_bot(RIVALS[seat % 2]), dict(starts[seat])) for seat in range(players) if seat != own
        }
        channel.send(starts[own])
        moves: list[str] = []
        while asked := match.state.asked():
            if monotonic() > self._deadline:
                return moves
            answers = {seat: rivals[seat].answer(dict(feeds[seat].ask(0, None))) for seat in asked if seat != own}
            if own in asked:
                ask = feeds[own].ask(len(moves) + 1, self._move_ms)
                answers[own] = self._ask(channel, ask)
                if before is not None and answers[own] != before[len(moves)]:
                    raise self._not_repeatable(ask, before[len(moves)], answers[own])
                moves.append(answers[own])
            for seat in asked:
                if match.answer(seat, answers[seat]):
                    break
        channel.send(feeds[own].result(match.state.places()))
        return moves

    def _ask(self, channel: Channel, ask: AskFrame) -> str:
        watch = self._connection.stopwatch()  # which leaves out the time that a busy machine keeps the bot waiting
        channel.send(ask)
        patience = self._move_ms / 1000 + GRACE_SECONDS
        try:
            frame = next(each for each in frames_within(channel, patience, watch, Event()) if each["type"] == "move")
        except BadFrame:
            raise BotCheckFailed(f"The bot {not_a_frame(channel)}.", TO_STANDARD_ERROR) from None
        except EOFError:
            raise self._crash(ask) from None
        except TimeoutError:
            if unfinished := unfinished_frame(channel):
                raise BotCheckFailed(f"The bot {unfinished}.", "Send each frame whole, and flush it.") from None
            fix = "Look for an endless loop or a wait for input."
            if self._is_command:
                fix += " Answer every `ask` with a whole `move` frame, and flush it."
            raise BotCheckFailed(
                f"No move came in {patience:g} seconds.", fix, ask, self._connection.take_output()
            ) from None
        seconds = watch.likely_seconds()
        self._slowest = max(self._slowest, seconds)
        if (frame.get("table"), frame.get("ask")) != (ask["table"], ask["ask"]):
            sent = f"table {quoted(frame.get('table'))} and ask {quoted(frame.get('ask'))}"
            raise BotCheckFailed(
                f"The move names {sent}, not {ask['table']!r} and {ask['ask']}.",
                "Send one `move` for each `ask`, and copy `table` and `ask` from it.",
            )
        move = frame.get("move")
        if not isinstance(move, str) or move not in ask["legal"]:
            fix = "Answer with one string from `legal`, exactly as it is written there."
            if move == "None":
                fix = "Some path through `decide` ends without `return`."
            raise BotCheckFailed(f"Illegal move: {not_legal(move_text(move), ask['legal'])}.", fix, ask)
        if seconds * 1000 > self._move_ms:
            raise BotCheckFailed(
                f"Too slow: a decision took {seconds * 1000:,.0f} ms, and the limit is {self._move_ms:,}.",
                "Stop thinking before `ms` (in Python, self.ms) runs out, or give your own limit as --move-ms.",
                ask,
            )
        return move

    def _crash(self, ask: AskFrame) -> BotCheckFailed:
        how = self._connection.drop()
        output = self._connection.take_output()
        if self._was_over_memory():
            return BotCheckFailed(f"The bot {how}.", USE_LESS_MEMORY, ask, output)
        if place := _own_line(output):
            fix = "Mend that line, then check again."
            if "object has no attribute 'rng'" in output:
                fix = "`self.rng` is seeded after `__init__`. Use it in `start` or later."
            return BotCheckFailed(f"The bot crashed at {place}.", fix, ask, output)
        fix = "Go on reading frames, game after game, until `done` or the end of the input."
        if not self._is_command:
            fix = "Return a move from `decide`, and never end the process: it plays game after game."
        return BotCheckFailed(f"The bot {how} during a game.", fix, ask, output)

    def _not_repeatable(self, ask: AskFrame, first: str, second: str) -> BotCheckFailed:
        source = "a generator seeded with the `seed` in `start`" if self._is_command else "self.rng"
        return BotCheckFailed(
            f"Not repeatable: in the same game with the same seed, it played {first!r}, then {second!r}.",
            f"Take all chance from {source}. Keep nothing between games, "
            "and limit a search by a count, not by the clock.",
            ask,
        )


def _own_line(output: str) -> str | None:
    """The last step of a Python traceback that is in neither a library nor Night Market."""
    ours = [Path(package.__path__[0]).resolve() for package in (ai, games, net)]
    steps = [
        f"{file}, line {line}"
        for file, line in re.findall(r'File "([^<].*)", line (\d+)', output)
        # Compiled modules give the relative paths at which they were built.
        if not re.search(r"/lib(64)?/python3|^(?!/)(.*/)?nightmarket/", file)
        and not any(map(Path(file).resolve().is_relative_to, ours))
    ]
    return steps[-1] if steps else None
