"""A league whose games come from a model, played through the real store. The benchmarks use it too."""

import random
from contextlib import contextmanager

import numpy as np

from nightmarket.games.files.database import write_database
from nightmarket.tournaments.config.definition import FILL, LEAGUE, Tournament
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.league.pairing import Pairing
from nightmarket.tournaments.stats.fit import ELO
from nightmarket.tournaments.storage.facts import as_json
from nightmarket.tournaments.storage.results import GameResult, SeatResult, pack_record
from nightmarket.tournaments.storage.schema import TOURNAMENT_DATABASE
from nightmarket.tournaments.storage.store import TournamentStore

RECORD = pack_record({"chance": {}, "moves": []})
FIGURES = b"\x80"


class Simulated:
    """A seat's showing is its strength plus Gumbel noise, so the odds of winning and of finishing above are Elo's."""

    def __init__(self, store, seed):
        self.store, self.tournament = store, store.tournament()
        self.rng, self.draws = np.random.default_rng(seed), random.Random(seed)
        self.truth = {FILL: 0.0}
        self.rounds = 0

    def enter(self, name, elo, anchor=0):
        with self.store.transaction():
            version = self.store.roster.add_version(name, "steady")
            self.store.roster.set_anchor(version.entrant, anchor)
        self.truth[version.id] = elo
        return version

    def play(self, tables):
        seats, games = self.tournament.players, []
        filled = [(*table, *[FILL] * (seats - len(table))) for table in tables]
        strength = np.array([[self.truth[each] for each in table] for table in filled]) / ELO
        showing = strength[:, None, :] + self.rng.gumbel(size=(len(tables), seats, seats))
        for lineup, rotations in enumerate(((-showing).argsort().argsort() + 1).tolist()):
            for rotation, places in enumerate(rotations):
                results = tuple(
                    SeatResult(version, place, float(place == 1), 1, 0.0, 0.0, 0, 0, False, None, None, FIGURES)
                    for version, place in zip(filled[lineup], places, strict=True)
                )
                games.append(GameResult(GameKey(self.rounds, 0, lineup, rotation), results, RECORD))
        self.rounds += 1
        self.store.add(games)

    def rounds_of(self, pairing=None):
        """Plays and yields round after round. As in a run, the next is drawn before the last is stored."""
        pairing, playing = pairing or Pairing(self.tournament), self.store.roster.playing()
        tables = pairing.draw(self.store, playing, self.draws)
        while True:
            following = pairing.draw(self.store, playing, self.draws)
            self.play(tables)
            yield tables
            tables = following

    def run(self, games, pairing=None):
        end, played = self.store.count() + games, []
        rounds = self.rounds_of(pairing)
        while self.store.count() < end:
            played.append(next(rounds))
        return played


class Uniform:
    """Everyone plays equally often, against opponents drawn by chance."""

    def __init__(self, tournament):
        self.seats = tournament.players

    def draw(self, store, playing, rng):
        ids = rng.sample([version.id for version in playing], len(playing))
        return [tuple(ids[start : start + self.seats]) for start in range(0, len(ids) - self.seats + 1, self.seats)]


@contextmanager
def simulated(seed=1, seats=4, score="wins", path=None):
    with write_database(path, TOURNAMENT_DATABASE) as connection:
        store = TournamentStore(connection, *filter(None, [path]))
        league = Tournament(name="autumn", game="merchants", players=seats, entrants=(), format=LEAGUE, score=score)
        store.set_facts(tournament=as_json(league), secret="0" * 32)
        yield Simulated(store, seed)
