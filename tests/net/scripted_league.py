"""A league for tests of the host and the interface. Its bots run in this process, and fail when a test says so."""

import asyncio

from nightmarket.games.catalogue import make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.match import Match
from nightmarket.games.records import split_move
from nightmarket.net.host.league.source import OpponentFailed
from nightmarket.net.host.storage.saved import LeagueBot


class ScriptedLeague:
    name = "autumn"

    def __init__(self, has_opponents=True, names=("mei", "[red]bo", "steady")):
        self.setup = make_setup("merchants", 3)
        self.has_opponents = has_opponents
        self.versions = dict.fromkeys(names, 1)
        self.failures = {}  # by name: why it fails at its next decision
        self.started, self.running = [], set()
        self.readings, self.game_count = 0, 120 * bool(names)
        self.may_read = asyncio.Event()
        self.may_read.set()
        self.refusal = None

    async def standings(self):
        self.readings += 1
        await self.may_read.wait()
        if self.refusal is not None:
            raise self.refusal
        rows = [
            {"rank": rank, "name": name, "version": version, "anchor": name == "steady", "set_aside": False}
            | {"games": 120, "wins": 40.0, "tied_with_next": False}
            | {"rating": 300.0 - 100 * rank, "low": 270.0 - 100 * rank, "high": 330.0 - 100 * rank}
            for rank, (name, version) in enumerate(self.versions.items(), 1)
        ]
        games = [
            {"id": f"game{number}", "number": number, "names": list(self.versions), "places": [2, 1, 3]}
            for number in range(self.game_count, max(0, self.game_count - 5), -1)
        ]
        table = {"game": "merchants", "players": 3, "variants": [], "pack": "house", "opponents": self.has_opponents}
        counts = {"game_count": self.game_count, "entrant_count": len(rows)}
        return {"type": "league", "name": self.name, "rows": rows, "games": games} | table | counts

    async def record(self, game):
        match = Match(self.setup, SeededChance(game))
        while asked := match.state.asked():
            match.play(asked[0], match.state.default_move(asked[0]))
        return match.record() | {"names": list(self.versions), "places": match.state.places()}

    async def playing(self):
        return [LeagueBot(self.name, name, version, f"{name} v{version}") for name, version in self.versions.items()]

    def opponent(self, seat):
        return _Opponent(self, seat)

    async def close(self):
        pass


class _Opponent:
    def __init__(self, league, seat):
        self.league, self.seat = league, seat
        self.match = Match(league.setup, SeededChance(seat.deal))

    async def start(self):
        self.league.started.append(self.seat.bot.title)
        self.league.running.add(self)

    async def answer(self, moves):
        if reason := self.league.failures.get(self.seat.bot.name):
            raise OpponentFailed(reason)
        for move in moves[len(self.match.moves) :]:
            self.match.play(*split_move(move))
        return self.match.state.default_move(self.seat.seat)

    async def finish(self, moves):
        pass

    async def close(self):
        self.league.running.discard(self)
