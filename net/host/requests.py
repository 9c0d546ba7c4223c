"""Handing each request, bar a move, to the part of the host that deals with it."""

from __future__ import annotations

from collections.abc import Callable

import msgspec

from nightmarket.net.admission.control import AdmissionControl
from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.host.bots import Bots
from nightmarket.net.host.company.service import CompanyService
from nightmarket.net.host.daily_deals import DailyDeals
from nightmarket.net.host.league.opponents import names_league_bot
from nightmarket.net.host.league.standings import LeagueStandings
from nightmarket.net.host.players import Player, Players
from nightmarket.net.host.ratings.leaderboard import leaderboard
from nightmarket.net.host.ratings.profile import stored_profile
from nightmarket.net.host.rematch import Rematches
from nightmarket.net.host.scoreboard import Scoreboard
from nightmarket.net.host.seat_requests import SeatRequests
from nightmarket.net.host.session import Session
from nightmarket.net.host.storage.store import HostStore
from nightmarket.net.host.table_manager import TableManager
from nightmarket.net.host.tables.rated_game import take_hint
from nightmarket.net.host.waiting.endings import add_endings
from nightmarket.net.host.waiting.seat_codes import SeatCodes, is_seat_code
from nightmarket.net.protocol import client_frames
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal
from nightmarket.net.protocol.host_frames import HistoryFrame

HISTORY_SHOWN = 50


class Requests:
    def __init__(
        self,
        table_manager: TableManager,
        store: HostStore,
        players: Players,
        settings: HostSettings,
        admission: AdmissionControl,
        bots: Bots,
        company: CompanyService,
        scoreboard: Scoreboard,
        standings: LeagueStandings,
        welcome: Callable[[Player, Session], None],
    ) -> None:
        self._table_manager = table_manager
        self._store = store
        self._players = players
        self._company = company
        self._scoreboard = scoreboard
        self._standings = standings
        self._welcome = welcome
        self._seat_requests = SeatRequests(table_manager, settings)
        self._daily_deals = DailyDeals(table_manager, store, bots)
        self._seat_codes = SeatCodes(table_manager, players, admission, company.dropped)
        self._rematches = Rematches(table_manager, company.slow_invitations)

    async def carry_out(self, player: Player, session: Session, request: client_frames.Request) -> None:
        table_manager = self._table_manager
        if self._seats_league_bots(request):
            await table_manager.opponents.look_up()
            if session.ended or table_manager.is_frozen:
                return
        if await self._company.carry_out(player, session, request):
            return
        match request:
            case client_frames.PingRequest():
                session.send({"type": "pong"})
            case client_frames.CreateRequest(daily=True):
                self._daily_deals.begin(player, session, request)
            case client_frames.DailyRequest():
                session.send(self._daily_deals.frame(player))
            case client_frames.CreateRequest():
                table_manager.create(player, session, request)
            case client_frames.JoinRequest() if is_seat_code(request.table):
                self._seat_codes.regain(player, session, request.table, lambda: self._welcome(player, session))
            case client_frames.JoinRequest():
                table_manager.join(player, session, request.table)
            case client_frames.WatchRequest():
                table_manager.watch(player, session, request.table)
            case client_frames.AddBotRequest() | client_frames.BeginRequest():
                table_manager.add_bots(
                    player, request.table, request.bot, fill=isinstance(request, client_frames.BeginRequest)
                )
            case client_frames.RemoveRequest():
                table_manager.remove(player, request.table, request.name)
            case client_frames.LeaveRequest():
                table_manager.leave(player, request.table)
            case client_frames.PutAsideRequest():
                table_manager.put_aside(player, request.table)
            case client_frames.WaitingGamesRequest():
                table_manager.waiting.show(player, session)
            case client_frames.BackRequest():
                table_manager.take_back(player, request.table)
            case client_frames.RequestSeatRequest():
                self._seat_requests.request_seat(player, session, request)
            case client_frames.GiveSeatRequest():
                self._seat_requests.give_seat(player, request)
            case client_frames.DeclineSeatRequest():
                self._seat_requests.decline_seat(player, request)
            case client_frames.NextGameRequest():
                self._seat_requests.next_game(player, session, request)
            case client_frames.NudgeRequest():
                self._seat_requests.nudge(player, request)
            case client_frames.LendSeatRequest():
                self._seat_requests.lend_seat(player, request)
            case client_frames.SetClockRequest():
                self._seat_requests.set_clock(player, request)
            case client_frames.RematchRequest():
                self._rematches.ask(player, session, request)
            case client_frames.LobbyRequest():
                table_manager.lobby.show(player, session, request.watch)
                self._company.lobby_shown(player, request.watch)
            case client_frames.ChatRequest():
                at_table = [] if request.table is None else table_manager.listeners(player, request.table)
                table_manager.lobby.say(player, session, request.text, request.table, at_table)
            case client_frames.MuteRequest():
                await self._players.mute(player, request.name, request.on)
                self._company.mutes_changed()
                session.send({"type": "muted", "names": list(player.muted.values())})
            case client_frames.SettingsRequest():
                settings = request.settings
                await self._store.writer.commit(lambda db: db.keep_settings(player.id, settings))
            case client_frames.HistoryRequest():
                history = {"type": "history", **self._store.history(player.id, HISTORY_SHOWN)}
                add_endings(history, self._store, player.id, table_manager.suspended.has_rules, HISTORY_SHOWN)
                session.send(msgspec.convert(history, HistoryFrame))
            case client_frames.ScoreboardRequest():
                self._scoreboard.show(session, request.watch)
            case client_frames.LeaderboardRequest():
                session.send(self._daily_deals.added_to(leaderboard(self._store, player.id, request.game)))
            case client_frames.ProfileRequest():
                session.send(stored_profile(self._store, player.id, request.game))
            case client_frames.HintedRequest():
                take_hint(self._store, table_manager.seated_at(player, request.table), player)
            case client_frames.LeagueRequest():
                self._standings.show(session, request.watch)
            case client_frames.LeagueRecordRequest():
                self._standings.send_record(session, request.id)
            case client_frames.RecordRequest():
                seat, record = table_manager.past_game(player, request.table)
                session.send({"type": "record", "table": request.table, "seat": seat, "record": record})
            case client_frames.RenameRequest():
                if any(table_manager.tables[table].game_runner for table in player.tables):
                    raise Refusal(ErrorReason.RENAME_WHILE_SEATED)
                await self._players.rename(player, request.name)
                self._welcome(player, session)
                table_manager.renamed(player)
                self._company.renamed(player)
                table_manager.latecomer_changed(player)
                table_manager.lobby.changed()
            case client_frames.EnterRequest():
                raise Refusal(ErrorReason.NOT_A_TOURNAMENT)
            case _:
                raise Refusal(ErrorReason.HELLO_AGAIN)

    def _seats_league_bots(self, request: client_frames.Request) -> bool:
        match request:
            case client_frames.CreateRequest():
                return names_league_bot(request.bots or ())
            case client_frames.AddBotRequest() | client_frames.BeginRequest():
                return names_league_bot([request.bot])
            case client_frames.RematchRequest():
                return names_league_bot(request.bots or ()) or self._rematches.had_league_bots(request.table)
        return False
