"""Offering a game together to someone who wants company and to the people who are free for one."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import chain
from time import monotonic

from nightmarket.games.catalogue import Setup
from nightmarket.games.errors import BadInput
from nightmarket.net.host.company.invitations import InvitationRate
from nightmarket.net.host.company.making_room import is_alone, make_room, tables_of
from nightmarket.net.host.players import Player
from nightmarket.net.host.session import Session
from nightmarket.net.host.storage.store import HostStore
from nightmarket.net.host.table_manager import TableManager
from nightmarket.net.host.tables.latecomers import has_room
from nightmarket.net.host.tables.seats import TableOptions
from nightmarket.net.protocol.client_frames import WantCompanyRequest
from nightmarket.net.protocol.company_frames import OfferOutcome
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal

ANSWER_SECONDS = 120.0
REST_SECONDS = 600.0  # after an offer that came to nothing, until the same people are asked again


@dataclass(eq=False)
class _Offer:
    number: int
    seeker: Player  # who wants company, and has chosen the game
    options: TableOptions
    asked_at: dict[Player, float] = field(default_factory=dict)  # everyone in it, the seeker first
    accepted: list[Player] = field(default_factory=list)


class Offers:
    """A person is in one offer at most. Its game begins once the seeker and one other have accepted."""

    def __init__(self, manager: TableManager, store: HostStore, rate: InvitationRate) -> None:
        self._manager = manager
        self._store = store
        self._rate = rate
        self._people: dict[Player, Session] = {}  # whose clients take offers, the latest to arrive last
        self._wanted: dict[Player, TableOptions] = {}  # by each seeker, the first to ask first
        self._offers: dict[Player, _Offer] = {}  # by everyone in them
        self._passed_at: dict[tuple[int, int], float] = {}  # who has passed over whom, by their ids
        self._left_in_peace_at: dict[int, float] = {}  # those who asked for nothing, and did not accept
        self._last_number = 0

    def arrived(self, player: Player, session: Session) -> None:
        self._people[player] = session
        self.keep_up()

    def dropped(self, player: Player) -> None:
        self._people.pop(player, None)
        self._stop_wanting(player)
        self._take_out(player, "gone")

    def renamed(self, player: Player) -> None:
        if (offer := self._offers.get(player)) is not None:
            self._describe(offer)

    def want(self, player: Player, session: Session, request: WantCompanyRequest) -> None:
        if not request.on:
            self._stop_wanting(player)
            self._take_out(player, "declined")
            return
        if player.kind != "human":
            raise Refusal(ErrorReason.COMPANY_IS_FOR_PEOPLE)
        if not is_alone(player, self._manager):
            raise Refusal(ErrorReason.SEATED_WITH_OTHERS)
        bot = self._manager.offered_bot(request.bot or self._manager.default_bot)
        options = TableOptions(self._setup(request), bot)
        self._rate.charge(player, session)
        self._people.setdefault(player, session)
        self._wanted[player], player.wants_company = options, True
        # They have changed their mind. Whoever passed them over has not.
        self._passed_at = {pair: at for pair, at in self._passed_at.items() if pair[0] != player.id}
        session.send({"type": "company_wanted", "on": True})
        self._manager.lobby.changed()
        self.keep_up()

    async def answer(self, player: Player, number: int, accepts: bool) -> None:
        self.keep_up()
        offer = self._offers.get(player)
        if offer is None or offer.number != number:  # it has just ended, and they have been told why
            return
        if not accepts:
            self._pass(player, offer, "declined")
        elif player not in offer.accepted:
            offer.accepted.append(player)
            if offer.seeker in offer.accepted and len(offer.accepted) > 1:
                await self._seat(offer)
            else:
                self._describe(offer)

    def keep_up(self) -> None:
        now = monotonic()
        self._passed_at = {pair: at for pair, at in self._passed_at.items() if now - at < REST_SECONDS}
        self._left_in_peace_at = {who: at for who, at in self._left_in_peace_at.items() if now - at < REST_SECONDS}
        for player in [player for player in self._wanted if self._plays_with_others(player)]:
            self._stop_wanting(player)
        for player in list(self._offers):
            if (offer := self._offers.get(player)) is not None:
                self._check(player, offer, now)
        for seeker in list(self._wanted):
            self._gather(seeker)

    def _setup(self, request: WantCompanyRequest) -> Setup:
        library = self._manager.pack_library
        try:
            setup = library.setup(request.game or next(iter(library.names())), request.players, (), None)
            return setup if setup.players > 1 else library.setup(setup.game.name, 2, (), None)
        except BadInput as error:
            raise Refusal(ErrorReason.BAD_TABLE, detail=str(error)) from None

    def _plays_with_others(self, player: Player) -> bool:
        tables = [table for table in tables_of(player, self._manager) if table.options.days is None]
        return any(table.game_runner is not None and len(table.players()) > 1 for table in tables)

    def _check(self, player: Player, offer: _Offer, now: float) -> None:
        if not is_alone(player, self._manager):
            self._take_out(player, "gone")
        elif any(other.id in player.muted for other in offer.asked_at):
            self._pass(player, offer, "declined")
        elif player not in offer.accepted and now - offer.asked_at[player] >= ANSWER_SECONDS:
            if player is offer.seeker and offer.accepted:  # they have kept somebody waiting, so they are not there
                self._stop_wanting(player)
            self._pass(player, offer, "unanswered")

    def _gather(self, seeker: Player) -> None:
        """Other seekers come first, and then the latest to arrive, who are the likeliest to be at their keyboards."""
        offer = self._offers.get(seeker)
        if (offer is not None and offer.seeker is not seeker) or not self._is_free(seeker):
            return
        members = list(offer.asked_at) if offer else [seeker]
        before, most = len(members), self._wanted[seeker].setup.game.max_players
        for other in chain(self._wanted, reversed(self._people)):
            if len(members) >= most:
                break
            if other not in members and other not in self._offers and self._suits(other, members):
                members.append(other)
        if len(members) == before:
            return
        if offer is None:
            self._last_number += 1
            offer = _Offer(self._last_number, seeker, self._wanted[seeker])
        for member in members:
            offer.asked_at.setdefault(member, monotonic())
            self._offers[member] = offer
        offer.asked_at[seeker] = monotonic()
        self._describe(offer)

    def _is_free(self, player: Player) -> bool:
        """Whoever waits at a table for particular people is not free, unless they say so."""
        waits_for_friends = player not in self._wanted and any(
            table.game_runner is None and (table.options.code or table.invitees)
            for table in tables_of(player, self._manager)
        )
        return is_alone(player, self._manager) and not waits_for_friends

    def _suits(self, player: Player, members: list[Player]) -> bool:
        if player.id in self._left_in_peace_at and player not in self._wanted:
            return False
        pairs = [pair for member in members for pair in ((player, member), (member, player))]
        is_unwelcome = any(other.id in one.muted or (one.id, other.id) in self._passed_at for one, other in pairs)
        return not is_unwelcome and self._is_free(player)

    def _describe(self, offer: _Offer) -> None:
        for member in offer.asked_at:
            member.send(
                {
                    "type": "offer",
                    "id": offer.number,
                    "game": offer.options.setup.game.name,
                    "names": [each.name for each in offer.asked_at],
                    "accepted": [each.name for each in offer.accepted],
                }
            )

    def _pass(self, player: Player, offer: _Offer, outcome: OfferOutcome) -> None:
        for other in offer.asked_at if player is offer.seeker else [offer.seeker]:
            self._passed_at[player.id, other.id] = monotonic()
        if player not in self._wanted:
            self._left_in_peace_at[player.id] = monotonic()
        self._take_out(player, outcome)

    def _take_out(self, player: Player, outcome: OfferOutcome) -> None:
        """The offer goes on without them, if it still has its seeker and somebody else."""
        offer = self._offers.get(player)
        if offer is None:
            return
        goes_on = player is not offer.seeker and len(offer.asked_at) > 2
        self._end(offer, [player] if goes_on else list(offer.asked_at), outcome, player)
        if goes_on:
            self._describe(offer)

    def _end(self, offer: _Offer, members: list[Player], outcome: OfferOutcome, cause: Player) -> None:
        for member in members:
            del self._offers[member], offer.asked_at[member]
            member.send({"type": "offer_ended", "id": offer.number, "reason": outcome, "name": cause.name})
        offer.accepted = [player for player in offer.accepted if player not in members]

    def _stop_wanting(self, player: Player) -> None:
        if self._wanted.pop(player, None) is not None:
            player.wants_company = False
            player.send({"type": "company_wanted", "on": False})
            self._manager.lobby.changed()

    async def _seat(self, offer: _Offer) -> None:
        manager, seeker = self._manager, offer.seeker
        people = [seeker, *(player for player in offer.accepted if player is not seeker)]
        self._end(offer, [player for player in offer.asked_at if player not in people], "missed", seeker)
        self._end(offer, people, "agreed", seeker)
        for player in people:
            self._stop_wanting(player)
            self._left_in_peace_at[player.id] = monotonic()  # or another seeker could ask them before they have sat
        for player in people:
            make_room(player, manager)
        await self._store.catch_up()
        seated = [(player, player.session) for player in people if player.session and has_room(player)]
        for player in people:
            self._left_in_peace_at.pop(player.id, None)
        if manager.is_frozen:
            return
        try:
            if len(seated) < 2:
                raise Refusal(ErrorReason.COMPANY_HAS_GONE)
            self._open_table(offer.options, seated)
        except Refusal as refusal:
            for player in people:
                player.send(refusal.frame())

    def _open_table(self, wanted: TableOptions, people: list[tuple[Player, Session]]) -> None:
        manager, seats = self._manager, max(wanted.setup.players, len(people))
        options = TableOptions(manager.pack_library.setup(wanted.setup.game.name, seats, (), None), wanted.bot)
        table = manager.open_table(*people[0], options, [wanted.bot] * (seats - len(people)))
        for player, session in people[1:]:
            manager.sit(player, session, table, [])
