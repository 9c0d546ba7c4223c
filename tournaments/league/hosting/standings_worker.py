"""The worker process that builds a host's `league` frame."""

from __future__ import annotations

from contextlib import suppress
from itertools import islice

from nightmarket.ai.workers.worker import lower_priority, serve
from nightmarket.games.errors import BadInput
from nightmarket.net.protocol.league_frames import LeagueFrame, LeagueGame, LeagueRow
from nightmarket.tournaments.league.home import LeagueHome
from nightmarket.tournaments.league.standings import league_standings
from nightmarket.tournaments.storage.store import NoTournamentYet, TournamentStore

MOST_ROWS, MOST_GAMES = 500, 50


def league_frame(home: LeagueHome) -> LeagueFrame:
    tournament = home.league.tournament
    frame: LeagueFrame = {
        "type": "league",
        "name": tournament.name,
        "game": tournament.game,
        "players": tournament.players,
        "variants": list(tournament.variants),
        "pack": tournament.setup().pack_name(),
        "opponents": home.league.opponents,
        "game_count": 0,
        "entrant_count": 0,
        "rows": [],
        "games": [],
    }
    with suppress(NoTournamentYet), home.read() as store:
        rows = _rows(store)
        frame["game_count"], frame["entrant_count"] = store.count(), len(rows)
        frame["rows"], frame["games"] = rows[:MOST_ROWS], _recent_games(store)
    return frame


def _rows(store: TournamentStore) -> list[LeagueRow]:
    return [
        {
            "rank": row.rank,
            "name": row.name,
            "version": row.version,
            "anchor": row.anchor,
            "set_aside": row.set_aside is not None,
            "games": row.games,
            "wins": float(row.wins),
            "rating": float(row.rating),
            "low": float(row.low),
            "high": float(row.high),
            "tied_with_next": bool(row.tied_with_next),
        }
        for row in league_standings(store).standings
    ]


def _recent_games(store: TournamentStore) -> list[LeagueGame]:
    tournament, games = store.tournament(), list(islice(store.outcomes(backwards=True), MOST_GAMES))
    numbers = store.numbers_of(key for key, _ in games)
    listed: list[LeagueGame] = [
        {
            "id": str(key),
            "number": numbers[key],
            "names": tournament.names(tuple(seat.entrant for seat in seats)),
            "places": [seat.place for seat in seats],
        }
        for key, seats in games
        if key in numbers
    ]
    return sorted(listed, key=lambda game: -game["number"])


def _frame_or_cause(home: LeagueHome, _progress: object) -> LeagueFrame | str:
    try:
        return league_frame(home)
    except BadInput as error:
        return f"{error}"


if __name__ == "__main__":
    lower_priority()
    serve(_frame_or_cause)
