"""Playing a game among Python bots in this process, each through its own view."""

from __future__ import annotations

from random import Random

from nightmarket.ai.bots.bot import BotDriver, BotFactory
from nightmarket.games.catalogue import Setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.match import Match
from nightmarket.net.protocol.game_frames import SeatFeed


def play(setup: Setup, factories: list[BotFactory], seed: str) -> Match:
    match = Match(setup, SeededChance(seed))
    feeds = [SeatFeed(match, "1", seat) for seat in range(setup.players)]
    names = [str(seat) for seat in range(setup.players)]
    seeds = Random(seed)
    drivers = [
        BotDriver(factory, feed.start(names, seeds.getrandbits(32)))
        for factory, feed in zip(factories, feeds, strict=True)
    ]
    while not match.state.is_over():
        seat = match.state.actor
        match.play(seat, drivers[seat].answer(feeds[seat].ask(len(match.moves), None)))
    for driver, feed in zip(drivers, feeds, strict=True):
        driver.finish(feed.result(match.state.places()))
    return match
