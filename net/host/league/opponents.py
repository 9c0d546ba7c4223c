"""A league's bots as opponents: which may be chosen for a table, and how many may run at once."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import replace

from nightmarket.games.catalogue import Setup, make_setup
from nightmarket.games.errors import quoted
from nightmarket.games.names import typed_form
from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.host.league.source import League, Opponent, OpponentFailed, OpponentSeat
from nightmarket.net.host.storage.saved import LeagueBot
from nightmarket.net.protocol.client_frames import LEAGUE_PREFIX
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal


def names_league_bot(names: Iterable[str | None]) -> bool:
    return any(name is not None and name.startswith(LEAGUE_PREFIX) for name in names)


class LeagueOpponents:
    def __init__(self, league: League | None, settings: HostSettings) -> None:
        self.tasks: set[asyncio.Task[None]] = set()
        """One for each seat of a league's bot, until its processes have ended."""
        self.ending: set[asyncio.Task[None]] = set()
        """Those that have been told to end."""
        self._league = league if league is not None and league.has_opponents else None
        self._settings = settings
        self._playing: dict[str, LeagueBot] = {}
        self._refusal: Refusal | None = Refusal(ErrorReason.NO_OPPONENTS)
        self._reading: asyncio.Task[None] | None = None
        self._running: set[object] = set()  # the tasks whose bots have processes

    def fits(self, setup: Setup) -> bool:
        """Whether the league's bots may sit at such a table."""
        return self._league is not None and _rules(setup) == _rules(self._league.setup)

    def setup(self, game: str, players: int, variants: list[str] | None, pack: str | None) -> Setup:
        """For a new table with the league's bots. Its variants and cards are the league's, even if left out."""
        if self._league is None:
            raise Refusal(ErrorReason.NO_OPPONENTS)
        own = self._league.setup
        wanted = replace(make_setup(game, players, own.variants if variants is None else variants), pack=own.pack)
        if pack not in (None, own.pack_name()) or not self.fits(wanted):
            raise Refusal(ErrorReason.NOT_LEAGUES_TABLE)
        return own

    async def look_up(self) -> None:
        """Learn who is playing now, for `choose` and `latest`. Those who ask together share one reading."""
        if self._league is not None:
            if self._reading is None or self._reading.done():
                self._reading = asyncio.create_task(self._read(self._league))
            await asyncio.wait([self._reading])

    def choose(self, name: str, setup: Setup) -> LeagueBot:
        if self._refusal is not None:
            raise self._refusal.with_traceback(None)
        if not self.fits(setup):
            raise Refusal(ErrorReason.NOT_LEAGUES_TABLE)
        name = name.removeprefix(LEAGUE_PREFIX)
        if (bot := self._playing.get(typed_form(name))) is None:
            raise Refusal(ErrorReason.UNKNOWN_LEAGUE_BOT, name=quoted(name))
        return bot

    def latest(self, bot: LeagueBot) -> LeagueBot:
        """One that no longer plays stays as it is, so that its table is told why another stands in."""
        return self._playing.get(typed_form(bot.name), bot)

    def check_room(self, count: int) -> None:
        if count and len(self._running - self.ending) + count > (most := self._settings.limits.league_bots):
            raise Refusal(ErrorReason.LEAGUE_BOTS_BUSY, most=most)

    @asynccontextmanager
    async def started(self, bot: LeagueBot, setup: Setup, seat: int, seed: int, deal: str) -> AsyncIterator[Opponent]:
        """Raises `OpponentFailed`."""
        league, limits, task = self._league, self._settings.limits, asyncio.current_task()
        if league is None or league.name != bot.league or not self.fits(setup):
            raise OpponentFailed("no_league")
        while len(self._running) >= limits.league_bots:
            if not (ending := self.ending & self._running):
                raise OpponentFailed("busy")
            await asyncio.wait(ending, return_when=asyncio.FIRST_COMPLETED)
        opponent = league.opponent(OpponentSeat(bot, seat, seed, deal, limits.league_bot_seconds, limits.league_bot_mb))
        self._running.add(task)
        try:
            await opponent.start()
            yield opponent
        finally:
            try:
                await opponent.close()
            finally:
                self._running.remove(task)

    async def close(self) -> None:
        tasks = [task for task in (self._reading, *self.tasks) if task is not None]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _read(self, league: League) -> None:
        try:
            self._playing, self._refusal = {typed_form(bot.name): bot for bot in await league.playing()}, None
        except Refusal as refusal:
            self._playing, self._refusal = {}, refusal


def _rules(setup: Setup) -> object:
    return setup.game.name, setup.players, sorted(setup.variants), setup.pack.content
