"""What the host calls: it passes arrivals, departures and requests on to the parts of this package."""

from __future__ import annotations

from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.host.company.invitations import InvitationRate, Invitations
from nightmarket.net.host.company.offers import Offers
from nightmarket.net.host.company.recent import RecentActivity
from nightmarket.net.host.company.slow_invitations import SlowInvitations
from nightmarket.net.host.players import Player, Players
from nightmarket.net.host.session import Session
from nightmarket.net.host.storage.store import HostStore
from nightmarket.net.host.table_manager import TableManager
from nightmarket.net.protocol import client_frames


class CompanyService:
    def __init__(self, manager: TableManager, players: Players, store: HostStore, settings: HostSettings) -> None:
        self._manager = manager
        self._rate = InvitationRate(settings)
        self.slow_invitations = SlowInvitations(manager, players, store)
        self._invitations = Invitations(manager, players, store, self._rate, self.slow_invitations)
        self._offers = Offers(manager, store, self._rate)
        self._recent = RecentActivity(store, players)
        self._subscribers: set[Player] = set()  # who said `company` in `hello`

    def arrived(self, player: Player, session: Session, hello: client_frames.HelloRequest) -> None:
        self._recent.changed()
        self.slow_invitations.tell(player)
        if hello.company and player.kind == "human":
            self._subscribers.add(player)
            self._offers.arrived(player, session)

    def dropped(self, player: Player) -> None:
        self._subscribers.discard(player)
        self._recent.dropped(player)
        self._offers.dropped(player)
        self.slow_invitations.dropped(player)
        self._invitations.keep_up()

    def keep_up(self) -> None:
        if not self._manager.is_frozen:
            self._rate.forget_old()
            self._invitations.keep_up()
            self.slow_invitations.keep_up()
            self._offers.keep_up()
            self._recent.keep_up()

    def lobby_shown(self, player: Player, watch: bool) -> None:
        self._recent.show(player, watch and player in self._subscribers)

    def renamed(self, player: Player) -> None:
        self._offers.renamed(player)

    def mutes_changed(self) -> None:
        self._recent.changed()  # for the next round of `keep_up`

    async def carry_out(self, player: Player, session: Session, request: client_frames.Request) -> bool:
        """False if the request is for another part of the host."""
        match request:
            case client_frames.InviteRequest():
                self._invitations.invite(player, session, request.table, request.name)
            case client_frames.DeclineInvitationRequest():
                self._invitations.decline(player, request.table)
            case client_frames.JoinRequest():
                return await self._invitations.accept(player, session, request.table)
            case client_frames.WantCompanyRequest():
                self._offers.want(player, session, request)
            case client_frames.AnswerOfferRequest():
                await self._offers.answer(player, request.id, request.accept)
            case _:
                return False
        return True
