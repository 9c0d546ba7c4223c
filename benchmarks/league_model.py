"""A league whose games come from a model, and go through the real store, pairing and ratings."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from nightmarket.games.files.database import write_database
from nightmarket.tournaments.config.definition import FILL, LEAGUE, Score, Tournament
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.league.pairing import Pairing
from nightmarket.tournaments.stats.fit import ELO
from nightmarket.tournaments.storage.facts import as_json
from nightmarket.tournaments.storage.results import GameResult, SeatResult, pack_record
from nightmarket.tournaments.storage.roster import Version
from nightmarket.tournaments.storage.schema import TOURNAMENT_DATABASE
from nightmarket.tournaments.storage.store import TournamentStore

Table = tuple[int, ...]
RECORD = pack_record({"chance": {}, "moves": []})
FIGURES = msgspec.msgpack.encode({"turns": 20, "bluffs": 3})
ANCHORS = {"steady": 0.0, "expert": 250.0}
FIELD_MEAN, FIELD_DEVIATION = 100, 150
"""In Elo."""


class TotalsOnlyStore(TournamentStore):
    """Storing and packing the games would take most of a simulation's time."""

    games_added = 0

    def count(self) -> int:
        return self.games_added

    def _insert(self, games: list[GameResult]) -> None:
        self.games_added += len(games)


class UniformPairing(Pairing):
    """Everyone plays equally often, against opponents drawn by chance."""

    def draw(self, store: TournamentStore, playing: list[Version], rng: random.Random) -> list[Table]:
        tables = []
        for _ in range(4):
            ids = rng.sample([version.id for version in playing], len(playing))
            tables += zip(*[iter(ids)] * self._seats, strict=False)
        return tables


class ModelLeague:
    """A seat's showing is its strength plus Gumbel noise, so the odds of winning and of finishing above are Elo's."""

    def __init__(self, store: TournamentStore, seed: int) -> None:
        self.store, self.tournament = store, store.tournament()
        self.truth = {FILL: 0.0}
        """Each version's strength, in Elo."""
        self._field, self._luck = np.random.default_rng(seed).spawn(2)
        self._draws = random.Random(seed)
        self._rounds = 0

    def enter(self, name: str, elo: float | None = None, anchor: int = 0, gain: float = 0.0) -> Version:
        """Without `elo` its strength is drawn by chance, about a mean that is higher by `gain`."""
        with self.store.transaction():
            version = self.store.roster.add_version(name, "steady")
            self.store.roster.set_anchor(version.entrant, anchor)
        self.truth[version.id] = self._field.normal(FIELD_MEAN + gain, FIELD_DEVIATION) if elo is None else elo
        return version

    def enter_field(self, entrants: int) -> list[str]:
        """The anchors are among them. Gives the others' names."""
        for position, (name, elo) in enumerate(ANCHORS.items(), 1):
            self.enter(name, elo, position)
        return [self.enter(f"bot-{number}").name for number in range(entrants - len(ANCHORS))]

    @contextmanager
    def branch(self, score: Score) -> Iterator[ModelLeague]:
        """A copy in memory that goes on by itself, from the same luck."""
        with write_database(None, TOURNAMENT_DATABASE) as connection:
            self.store._db.backup(connection)
            store = TotalsOnlyStore(connection)
            store.games_added = self.store.count()
            other = deepcopy(self, {id(self.store): store})
            other.tournament = replace(self.tournament, score=score)
            store.set_facts(tournament=as_json(other.tournament))
            yield other

    def play(self, tables: Sequence[Table]) -> None:
        """Each once for every seat. No seat is better than another, so they need not turn."""
        seats, games = self.tournament.players, []
        filled = [(*table, *[FILL] * (seats - len(table))) for table in tables]
        strength = np.array([[self.truth[each] for each in table] for table in filled]) / ELO
        showing = strength[:, None, :] + self._luck.gumbel(size=(len(tables), seats, seats))
        for lineup, rotations in enumerate(((-showing).argsort().argsort() + 1).tolist()):
            for rotation, places in enumerate(rotations):
                results = [
                    SeatResult(version, place, float(place == 1), 20, 0.5, 0.25, 0, 0, False, None, None, FIGURES)
                    for version, place in zip(filled[lineup], places, strict=True)
                ]
                games.append(GameResult(GameKey(self._rounds, 0, lineup, rotation), tuple(results), RECORD))
        self._rounds += 1
        self.store.add(games)

    def rounds(self, kind: type[Pairing] = Pairing) -> Iterator[list[Table]]:
        """Plays and yields round after round. As in a run, the next is drawn before the last is stored."""
        pairing, playing = kind(self.tournament), self.store.roster.playing()
        tables = pairing.draw(self.store, playing, self._draws)
        while True:
            following = pairing.draw(self.store, playing, self._draws)
            self.play(tables)
            yield tables
            tables = following

    def run(self, games: int, kind: type[Pairing] = Pairing) -> list[list[Table]]:
        """Whole rounds, until it has played so many more."""
        end, rounds, played = self.store.count() + games, self.rounds(kind), []
        while self.store.count() < end:
            played.append(next(rounds))
        return played


@contextmanager
def model_league(
    seed: int = 1, seats: int = 4, score: Score = "wins", path: Path | None = None
) -> Iterator[ModelLeague]:
    """With no `path` it is in memory, and keeps only the totals."""
    with write_database(path, TOURNAMENT_DATABASE) as connection:
        store = TotalsOnlyStore(connection) if path is None else TournamentStore(connection, path)
        league = Tournament(name="autumn", game="merchants", players=seats, entrants=(), format=LEAGUE, score=score)
        store.set_facts(tournament=as_json(league), secret="0" * 32)
        yield ModelLeague(store, seed)
