"""A player's profile in one game. Its cost does not grow with the games that they have played."""

from __future__ import annotations

from collections.abc import Mapping

from nightmarket.games.base import Rate
from nightmarket.games.catalogue import find_game, installed_games
from nightmarket.net.host.ratings.leaderboard import best_rated, game_named, rank_of
from nightmarket.net.host.ratings.model import PROVISIONAL_GAMES
from nightmarket.net.host.ratings.strengths import strengths_of
from nightmarket.net.host.storage import profiles
from nightmarket.net.host.storage.profiles import Standing, Totals
from nightmarket.net.host.storage.queries import ReadQueries
from nightmarket.net.protocol.rating_frames import ProfileFrame, RivalRow, StyleRow

CURVE_GAMES = 200


def usual_game(latest: str | None) -> str:
    """The one that a profile opens at."""
    return latest if latest is not None and latest in installed_games() else next(iter(installed_games()))


def stored_profile(reads: ReadQueries, player: int, game: str | None) -> ProfileFrame:
    game = usual_game(profiles.latest_game(reads, player)) if game is None else game_named(game)
    totals = profiles.totals_of(reads, player, game)
    ids = [each.rival.player for each in totals.rivals if each.rival.player]
    names = dict(reads.rows(f"SELECT id, name FROM players WHERE id IN ({','.join('?' * len(ids))})", *ids))
    curve = [rating for _ended, rating in profiles.curve_of(reads, player, game, CURVE_GAMES)]
    profile = build_profile(game, profiles.standing_of(reads, player, game), totals, curve, names)
    profile["leaders"], profile["rank"] = best_rated(reads, game), rank_of(reads, player, game)
    return profile


def build_profile(
    game: str, standing: Standing, totals: Totals, curve: list[int], names: Mapping[int, str]
) -> ProfileFrame:
    """With no leaderboard. `names` are those of the players among the rivals."""
    strengths = strengths_of(game)
    style = [
        StyleRow(
            label=rate.label,
            share=bool(rate.denominator),
            own=_value(rate, totals.figures, totals.figure_games),
            champion=_value(rate, strengths.champion_figures, strengths.champion_games),
        )
        for rate in find_game(game).rates()
    ]
    rivals = [
        RivalRow(
            name=names.get(each.rival.player, each.rival.name),
            kind=each.rival.kind,
            ahead=each.ahead,
            behind=each.behind,
            tied=each.tied,
        )
        for each in totals.rivals
    ]
    return {
        "type": "profile",
        "game": game,
        "rating": round(standing.rating),
        "rated_games": standing.games,
        "provisional": standing.games < PROVISIONAL_GAMES,
        "owed": round(standing.owed),
        "played": totals.played,
        "wins": totals.wins,
        "abandoned": totals.abandoned,
        "curve": [round(Standing().rating)] * (0 < len(curve) == standing.games) + curve,
        "rivals": rivals,
        "style": [row for row in style if row["own"] or row["champion"]],  # the others are of variants not played
        "ladder": [{"name": name, "rating": rating} for name, rating in strengths.levels().items()],
        "leaders": [],
        "rank": None,
    }


def _value(rate: Rate, figures: Mapping[str, int], games: int) -> float | None:
    whole = sum(figures.get(name, 0) for name in rate.denominator) if rate.denominator else games
    return figures.get(rate.numerator, 0) / whole if whole else None
