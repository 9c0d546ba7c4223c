"""The best rated players of a game."""

from __future__ import annotations

from nightmarket.games.catalogue import find_game
from nightmarket.games.errors import BadInput
from nightmarket.net.host.storage.queries import ReadQueries
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal
from nightmarket.net.protocol.host_frames import LeaderboardFrame, RatedRow

MOST_ROWS = 100
PROVISIONAL_GAMES = 10  # a rating is provisional until it has this many
_ROWS = "SELECT name, rating, games FROM ratings JOIN players ON id = player WHERE game = ? AND games AND NOT guest"


def game_named(name: str) -> str:
    try:
        return find_game(name).name
    except BadInput as error:
        raise Refusal(ErrorReason.BAD_TABLE, detail=str(error)) from None


def leaderboard(reads: ReadQueries, player: int, game: str) -> LeaderboardFrame:
    game = game_named(game)
    best = reads.rows(f"{_ROWS} ORDER BY rating DESC, player LIMIT ?", game, MOST_ROWS)
    own = reads.rows(f"{_ROWS} AND player = ?", game, player)
    return {
        "type": "leaderboard",
        "game": game,
        "daily": [],
        "rated": [_row(*row) for row in best],
        "you": _row(*own[0]) if own else None,
    }


def _row(name: str, rating: float, games: int) -> RatedRow:
    return {"name": name, "rating": round(rating), "games": games, "provisional": games < PROVISIONAL_GAMES}
