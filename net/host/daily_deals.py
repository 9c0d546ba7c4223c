"""The daily deal: dealing it from the host's secret, giving each player one try, and ranking the tries."""

from __future__ import annotations

import hmac
from functools import partial
from itertools import zip_longest

from nightmarket.games.catalogue import Setup, find_plugin, installed_games, make_setup
from nightmarket.games.errors import BadInput
from nightmarket.games.names import look_alike
from nightmarket.net.host import days
from nightmarket.net.host.bots import Bots
from nightmarket.net.host.players import Player
from nightmarket.net.host.session import Session
from nightmarket.net.host.storage.daily_tries import (
    DailyTry,
    begin_try,
    daily_secret,
    days_finished,
    has_tried,
    tries_at,
)
from nightmarket.net.host.storage.queries import ReadQueries
from nightmarket.net.host.table_manager import TableManager
from nightmarket.net.host.tables.seats import TableOptions, TableSeat
from nightmarket.net.protocol.client_frames import CreateRequest
from nightmarket.net.protocol.daily_frames import DailyFrame, DailyGame, DailyRow, OwnTry
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal
from nightmarket.net.protocol.host_frames import LeaderboardFrame

MOST_ROWS = 100


class DailyDeals:
    def __init__(self, manager: TableManager, store: ReadQueries, bots: Bots) -> None:
        self._manager = manager
        self._store = store
        self._bots = bots

    def begin(self, player: Player, session: Session, request: CreateRequest) -> None:
        """Of the request, only the game counts. The rest is the same for everyone."""
        setup, day = _setup(request.game), days.today()
        game = setup.game.name
        if self._is_at_a_try(player, day, game) or has_tried(self._store, day, game, player.id):
            raise Refusal(ErrorReason.ALREADY_PLAYED)
        if not (secret := daily_secret(self._store)):
            raise Refusal(ErrorReason.DAMAGED_DATABASE)
        key = _derived(secret, f"{day}/{game}/{'guests' if player.guest else 'ranked'}")
        options = TableOptions(setup, self._bots.repeatable_bot(game), daily=day)
        table = self._manager.new_table(player, session, options, [])
        self._manager.stop_watching(player)
        self._manager.tables[table.id] = table
        with table.outbox.step():
            table.outbox.write(partial(begin_try, day=day, game=game, player=player.id, table=table.id))
            table.sit_at_deal(player, self._seats(key, options, player), _derived(key, "deal"))
        self._manager.latecomer_changed(player)

    def frame(self, player: Player) -> DailyFrame:
        day = days.today()
        streak, best_streak = days.streaks(days_finished(self._store, player.id), day)
        return {
            "type": "daily",
            "day": day,
            "zone": days.zone(),
            "seconds_left": days.seconds_left(day),
            "ranked": not player.guest,
            "streak": streak,
            "best_streak": best_streak,
            "games": [self._describe(player, day, game) for game in installed_games()],
        }

    def added_to(self, leaderboard: LeaderboardFrame) -> LeaderboardFrame:
        day, game = days.today(), leaderboard["game"]
        seats = installed_games()[game].default_players
        leaderboard["daily"] = _rows(tries_at(self._store, day, game), seats)
        leaderboard["daily_yesterday"] = _rows(tries_at(self._store, days.day_before(day), game), seats)
        return leaderboard

    def _describe(self, player: Player, day: str, game: str) -> DailyGame:
        seats = installed_games()[game].default_players
        today, yesterday = (tries_at(self._store, each, game) for each in (day, days.day_before(day)))
        return {
            "game": game,
            "players": seats,
            "bot": self._bots.repeatable_bot(game),
            "has_score": find_plugin(game).score_key is not None,
            "daily": _rows(today, seats),
            "daily_yesterday": _rows(yesterday, seats),
            "you": _own_try(player, today, seats),
            "you_yesterday": _own_try(player, yesterday, seats),
        }

    def _is_at_a_try(self, player: Player, day: str, game: str) -> bool:
        """The store may not have it yet."""
        return any(
            seat.player is player or seat.left_by == player.id
            for table in self._manager.tables.values()
            if table.options.daily == day and table.options.setup.game.name == game
            for seat in table.seats
        )

    def _seats(self, key: str, options: TableOptions, player: Player) -> list[TableSeat]:
        def number(label: str) -> int:
            return int(_derived(key, label), 16)

        # A name brings its temper, so the groups take turns.
        groups = [sorted(group, key=number) for group in self._bots.nicknames()]
        groups.sort(key=lambda group: number(f"group of {group[0]}"))
        names = [name for row in zip_longest(*groups) for name in row if name]
        count = options.setup.players - 1
        chosen = names[:count] + [f"Bot {extra + 1}" for extra in range(len(names), count)]
        seats = [TableSeat(name, bot=options.bot, seed=number(f"seed of {name}") % 2**62) for name in chosen]
        # The bots keep their names whoever comes, so here it is the player who gives way.
        name = f"{player.name} #2" if any(look_alike(player.name, each) for each in chosen) else player.name
        seats.insert(number("seat") % (count + 1), TableSeat(name, player, seed=number("own seed") % 2**31))
        return seats


def _setup(game: str) -> Setup:
    """The house cards, since the host's own packs can be edited during the day."""
    try:
        return make_setup(game)
    except BadInput as error:
        raise Refusal(ErrorReason.BAD_TABLE, detail=str(error)) from None


def _derived(key: str, label: str) -> str:
    """One derived value tells nothing of the key, or of another."""
    return hmac.digest(key.encode(), label.encode(), "sha256").hex()


def _merit(each: DailyTry) -> tuple[int, int, int]:
    """The lower the better. With no score to go by, a win is better for being quick, and a loss for being put off."""
    if each.place is None:
        return 2, 0, 0
    if each.lead is not None:
        return each.is_late, each.place, -each.lead
    return each.is_late, each.place, each.turns if each.place == 1 else -each.turns


def _ranked(tries: list[DailyTry]) -> list[tuple[DailyTry, int | None]]:
    """Best first, each with its rank, which equal tries share. One that was late or given up has none."""
    listed = sorted((each for each in tries if not (each.is_guest or each.is_under_way)), key=_merit)
    ranks: dict[tuple[int, int, int], int] = {}
    return [
        (each, None if each.is_late or each.place is None else ranks.setdefault(_merit(each), position))
        for position, each in enumerate(listed, 1)
    ]


def _row(each: DailyTry, rank: int | None, seats: int) -> DailyRow:
    return {
        "name": each.name,
        "place": each.place or seats,
        "rank": rank,
        "turns": each.turns,
        "lead": each.lead,
        "left": each.place is None and not each.is_under_way,
        "late": bool(each.is_late),
        "bot": bool(each.is_bot),
    }


def _rows(tries: list[DailyTry], seats: int) -> list[DailyRow]:
    return [_row(each, rank, seats) for each, rank in _ranked(tries)[:MOST_ROWS]]


def _own_try(player: Player, tries: list[DailyTry], seats: int) -> OwnTry | None:
    own = next((each for each in tries if each.player == player.id), None)
    if own is None:
        return None
    ranked = _ranked(tries)
    row = None if own.is_under_way else _row(own, dict(ranked).get(own), seats)
    return {"table": own.table, "result": row, "tries": len(ranked)}
