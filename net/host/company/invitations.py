"""Asking a person to a table. At a live table nothing of this is saved, and it lasts a few minutes at most."""

from __future__ import annotations

from dataclasses import dataclass
from time import monotonic

from nightmarket.games.errors import quoted
from nightmarket.net.admission.control import RateLimit
from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.host.company.making_room import is_alone, make_room
from nightmarket.net.host.company.slow_invitations import SlowInvitations
from nightmarket.net.host.players import Player, Players
from nightmarket.net.host.session import Session
from nightmarket.net.host.storage.store import HostStore
from nightmarket.net.host.table_manager import TableManager
from nightmarket.net.host.tables.latecomers import has_room
from nightmarket.net.host.tables.table import Table
from nightmarket.net.protocol.company_frames import InviteOutcome
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal

INVITATION_SECONDS = 180.0


class InvitationRate:
    """Counted for each player. A guest is a new player at each visit, so guests are counted by their address."""

    def __init__(self, settings: HostSettings) -> None:
        self._settings = settings
        self._limits: dict[int | str, RateLimit] = {}

    def charge(self, player: Player, session: Session) -> None:
        limit = self._limits.setdefault(session.peer.origin() if player.guest else player.id, RateLimit(60))
        if not limit.take(self._per_second()):
            raise Refusal(ErrorReason.INVITING_TOO_FAST)

    def forget_old(self) -> None:
        self._limits = {who: limit for who, limit in self._limits.items() if limit.owed(self._per_second())}

    def _per_second(self) -> float:
        return self._settings.limits.invitations_per_minute / 60


@dataclass(eq=False)
class _Invitation:
    table: Table
    inviter: Player
    invitee: Player
    session: Session  # the invitee's
    is_told: bool  # false if they have muted the inviter, for whom it then looks just like one that is not answered
    sent_at: float


class Invitations:
    def __init__(
        self, manager: TableManager, players: Players, store: HostStore, rate: InvitationRate, slow: SlowInvitations
    ) -> None:
        self._manager = manager
        self._slow = slow
        self._players = players
        self._store = store
        self._rate = rate
        self._open: list[_Invitation] = []

    def invite(self, inviter: Player, session: Session, table_id: str, name: str) -> None:
        table = self._manager.seated_at(inviter, table_id)
        if not table.free_seats():
            raise Refusal(ErrorReason.TABLE_FULL)
        if table.options.days is not None:
            self._invite_to_slow_table(inviter, session, table, name)
            return
        invitee, their_session = self._person_called(name, inviter)
        if table.id in invitee.tables or invitee.id in table.barred:
            raise Refusal(ErrorReason.CANNOT_INVITE, name=invitee.name)
        self._rate.charge(inviter, session)
        self.keep_up()
        is_told = inviter.id not in invitee.muted
        for earlier in (each for each in self._to(invitee, table.id) if each.inviter is inviter):
            if earlier.is_told == is_told:
                return
            self._open.remove(earlier)  # it was hidden by a mute that has been lifted
        self._open.append(_Invitation(table, inviter, invitee, their_session, is_told, monotonic()))
        self._show_invitees(table)
        if is_told:
            game = table.options.setup.game.name
            invitee.send({"type": "invited", "table": table.id, "name": inviter.name, "game": game})

    def _invite_to_slow_table(self, inviter: Player, session: Session, table: Table, name: str) -> None:
        """They need not be here."""
        row = next(
            (row for row in self._store.players_called(name) if row.id != inviter.id and row.kind == "human"), None
        )
        if row is None:
            raise Refusal(ErrorReason.NO_OTHER_PLAYER, name=quoted(name))
        if row.guest:
            raise Refusal(ErrorReason.GUEST_INVITED_TO_SLOW_TABLE, name=row.name)
        if row.id in table.barred or any(player.id == row.id for player in table.players()):
            raise Refusal(ErrorReason.CANNOT_INVITE, name=row.name)
        self._rate.charge(inviter, session)
        self._slow.invite(table, inviter, [row.id])

    async def accept(self, player: Player, session: Session, table_id: str) -> bool:
        """False if they have no invitation to that table. With one, they need no code for a private table."""
        self.keep_up()
        table = next((each.table for each in self._to(player, table_id) if each.is_told), None)
        table = table or self._slow.table_for(player, table_id)
        if table is None:
            return False
        self._manager.check_allowed(player, table)
        if table.options.days is None or session.lists_waiting_games:  # else it takes no room
            if not has_room(player) and not is_alone(player, self._manager):
                raise Refusal(ErrorReason.SEATED_WITH_OTHERS)
            make_room(player, self._manager)
        await self._store.catch_up()
        table = self._slow.table_for(player, table_id) or table  # a slow one may have left memory meanwhile
        if table.closed:
            raise Refusal(ErrorReason.NO_TABLE, table=quoted(table_id))
        if player.session is session and not self._manager.is_frozen:
            self._manager.sit(player, session, table, [])
            self.keep_up()
        return True

    def decline(self, player: Player, table_id: str) -> None:
        self._slow.decline(player, table_id)
        for invitation in self._to(player, table_id):
            if invitation.is_told:
                self._end(invitation, "declined")

    def keep_up(self) -> None:
        for invitation in list(self._open):
            table, invitee = invitation.table, invitation.invitee
            is_open = not table.closed and table.free_seats() > 0 and table.id in invitation.inviter.tables
            if table.id in invitee.tables or not is_open:
                self._end(invitation, None)
            elif invitee.session is not invitation.session:
                self._end(invitation, "gone")
            elif monotonic() - invitation.sent_at >= INVITATION_SECONDS:
                self._end(invitation, "unanswered")
            elif invitation.is_told and invitation.inviter.id in invitee.muted:
                self._withdraw(invitation)

    def _person_called(self, name: str, inviter: Player) -> tuple[Player, Session]:
        for row in self._store.players_called(name):
            other = self._players.present.get(row.id)
            if other is not None and other is not inviter and other.session is not None and other.kind == "human":
                return other, other.session
        raise Refusal(ErrorReason.NOBODY_TO_INVITE, name=quoted(name))

    def _to(self, player: Player, table_id: str) -> list[_Invitation]:
        return [each for each in self._open if each.invitee is player and each.table.id == table_id]

    def _end(self, invitation: _Invitation, outcome: InviteOutcome | None) -> None:
        """The inviter is told the `outcome`. With none, they can see for themselves."""
        table, invitee = invitation.table, invitation.invitee
        self._open.remove(invitation)
        self._withdraw(invitation)
        self._show_invitees(table)
        if outcome is not None:
            invitation.inviter.send({"type": "not_coming", "table": table.id, "name": invitee.name, "reason": outcome})

    def _withdraw(self, invitation: _Invitation) -> None:
        was_told, invitation.is_told = invitation.is_told, False
        table, invitee = invitation.table, invitation.invitee
        has_another = any(each.is_told for each in self._to(invitee, table.id))
        if was_told and not has_another and table.id not in invitee.tables and invitee.follows_updates():
            invitee.send({"type": "uninvited", "table": table.id})

    def _show_invitees(self, table: Table) -> None:
        table.invitees = list(dict.fromkeys(each.invitee for each in self._open if each.table is table))
        if not table.closed and table.game_runner is None:
            with table.outbox.step():
                table.publish_description()
