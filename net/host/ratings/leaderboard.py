"""The best rated players of a game."""

from __future__ import annotations

from nightmarket.games.catalogue import find_game
from nightmarket.games.errors import BadInput
from nightmarket.net.host.ratings.model import PROVISIONAL_GAMES
from nightmarket.net.host.storage.queries import ReadQueries
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal
from nightmarket.net.protocol.host_frames import LeaderboardFrame
from nightmarket.net.protocol.rating_frames import RatedRow

MOST_ROWS = 100
_RATED = "ratings JOIN players ON id = player WHERE game = ? AND games AND NOT guest"


def game_named(name: str) -> str:
    try:
        return find_game(name).name
    except BadInput as error:
        raise Refusal(ErrorReason.BAD_TABLE, detail=str(error)) from None


def leaderboard(reads: ReadQueries, player: int, game: str) -> LeaderboardFrame:
    game = game_named(game)
    own = reads.rows(f"SELECT name, rating, games FROM {_RATED} AND player = ?", game, player)
    return {
        "type": "leaderboard",
        "game": game,
        "daily": [],
        "rated": best_rated(reads, game),
        "you": _row(*own[0]) if own else None,
    }


def best_rated(reads: ReadQueries, game: str) -> list[RatedRow]:
    query = f"SELECT name, rating, games FROM {_RATED} ORDER BY rating DESC, player LIMIT ?"
    return [_row(*row) for row in reads.rows(query, game, MOST_ROWS)]


def rank_of(reads: ReadQueries, player: int, game: str) -> int | None:
    for (rating,) in reads.rows(f"SELECT rating FROM {_RATED} AND player = ?", game, player):
        query = f"SELECT count(*) FROM {_RATED} AND rating >= ? AND (rating > ? OR player <= ?)"
        return int(reads.rows(query, game, rating, rating, player)[0][0])
    return None


def _row(name: str, rating: float, games: int) -> RatedRow:
    return {"name": name, "rating": round(rating), "games": games, "provisional": games < PROVISIONAL_GAMES}
