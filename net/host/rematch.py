"""The next game of a table's people: the same one, or another, with seats for those who waited for it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from msgspec import UNSET, UnsetType

from nightmarket.games.catalogue import Setup, find_game, find_plugin, make_setup
from nightmarket.games.errors import BadInput
from nightmarket.net.host.company.slow_invitations import SlowInvitations
from nightmarket.net.host.players import Player
from nightmarket.net.host.session import Session
from nightmarket.net.host.table_manager import TableManager
from nightmarket.net.host.tables.latecomers import has_room
from nightmarket.net.host.tables.seats import ChosenBot, TableOptions, new_code
from nightmarket.net.host.tables.table import Table
from nightmarket.net.protocol.client_frames import RematchRequest
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal
from nightmarket.net.protocol.host_frames import RematchFrame

Value = TypeVar("Value")


class Rematches:
    def __init__(self, manager: TableManager, slow_invitations: SlowInvitations) -> None:
        self._manager = manager
        self._slow_invitations = slow_invitations

    def ask(self, player: Player, session: Session, request: RematchRequest) -> None:
        """The first to ask opens the table and chooses what is played. The others are invited to it."""
        manager = self._manager
        finished = manager.finished.get(request.table)
        if finished is None or player.id not in finished.players:
            raise Refusal(ErrorReason.REMATCH_TOO_LATE)
        table = manager.tables.get(finished.rematch or "") or manager.slow.load(finished.rematch or "")
        if table is not None and not table.closed and table.free_seats():
            manager.sit(player, session, table, [])
            return
        invited = [other for other in self._free(finished.players) if other is not player]
        waiting = [other for other in self._free(finished.next_game) if other.id not in finished.players]
        people = 1 + len(invited) + len(waiting)
        options = self._options(finished.options, request, people)
        seats = options.setup.players
        if request.bots is not None:
            bots = [manager.chosen_bot(name, options.setup) for name in request.bots]
            if len(bots) >= seats:
                raise Refusal(ErrorReason.TOO_MANY_BOTS, seats=seats, bots=seats - 1)
        else:  # bots make room for people, and a seat that is added stays free
            bots = [self._again(bot, finished.options, options) for bot in finished.bots[: max(0, seats - people)]]
        table = manager.open_table(player, session, options, bots)
        # Whoever accepts too late opens one more of what they were invited to.
        finished.rematch, finished.options, finished.bots = table.id, options, bots
        self._seat_waiting(table, waiting, keep_free=len(invited))
        finished.next_game = []
        invitation = RematchFrame(
            type="rematch", table=request.table, name=player.name, game=options.setup.game.name, players=seats
        )
        for other in invited:
            if other.follows_updates():
                other.send(invitation)
        with table.outbox.step():
            table.rematch_invitations.invite(request.table, invited)
        if options.days is not None and table.free_seats():
            told = {other.id for other in invited if other.follows_updates()}
            self._slow_invitations.invite(table, player, told, tells_now=False)
            self._slow_invitations.invite(table, player, set(finished.players) - told)

    def had_league_bots(self, table_id: str) -> bool:
        finished = self._manager.finished.get(table_id)
        return finished is not None and not all(isinstance(bot, str) for bot in finished.bots)

    def _again(self, bot: ChosenBot, before: TableOptions, options: TableOptions) -> ChosenBot:
        if options.bot != before.bot:
            return options.bot
        if isinstance(bot, str):
            return bot
        opponents = self._manager.opponents
        return opponents.latest(bot) if opponents.fits(options.setup) else options.bot

    def _free(self, numbers: list[int]) -> list[Player]:
        """Those who are connected, and could take another seat."""
        return list(filter(has_room, self._manager.present(numbers)))

    def _seat_waiting(self, table: Table, waiting: list[Player], keep_free: int) -> None:
        """Whoever finds no room waits for the game after."""
        for player in waiting:
            if table.free_seats() > keep_free and player.session is not None:
                with suppress(Refusal):
                    self._manager.sit(player, player.session, table, [])
            else:
                with table.outbox.step():
                    table.latecomers.wait_for_next_game(player, True)

    def _options(self, before: TableOptions, request: RematchRequest, people: int) -> TableOptions:
        try:
            setup = self._setup(before.setup, request, people)
        except BadInput as error:
            raise Refusal(ErrorReason.BAD_TABLE, detail=str(error)) from None
        bot = self._manager.offered_bot(request.bot) if request.bot else before.bot
        is_private = _given(request.private, before.code is not None)
        clock = _given(request.clock, before.clock)
        days = _given(request.days, None if clock or find_plugin(setup.game.name).has_windows else before.days)
        return TableOptions(setup, bot, clock, new_code() if is_private else None, days=days)

    def _setup(self, before: Setup, request: RematchRequest, people: int) -> Setup:
        game = before.game if request.game is None else find_game(request.game)
        is_same = game.name == before.game.name
        seats = request.players
        if seats is None:
            seats = min(max(before.players, people, game.min_players), game.max_players)
        variants = before.variants if request.variants is None and is_same else request.variants or ()
        is_offered = request.pack in self._manager.pack_library.names().get(game.name, ())
        # The same cards, even if the host does not offer them: it no longer does, or they are its league's.
        if is_same and (request.pack is None or (request.pack == before.pack_name() and not is_offered)):
            return replace(make_setup(game.name, seats, variants), pack=before.pack)
        return self._manager.pack_library.setup(game.name, seats, variants, request.pack)


def _given(value: Value | UnsetType, otherwise: Value) -> Value:
    return otherwise if value is UNSET else value
