"""Showing an invitation or an offer of company on any screen, and taking the player's answer."""

from __future__ import annotations

from time import monotonic
from typing import TYPE_CHECKING

from textual.content import Content

from nightmarket.games.catalogue import installed_games
from nightmarket.net.protocol.frames import Frame
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.apps.alerts.banner import Banner
from nightmarket.tui.client.company_data import COMPANY_FRAMES, Invitation, Offer
from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import listed
from nightmarket.tui.widgets.labels import NAME_WIDTH, cut, not_installed, pad_or_cut, short_title
from nightmarket.tui.widgets.panels import clickable

if TYPE_CHECKING:
    from nightmarket.tui.apps.app import NightMarketApp

# No board uses them, they type nothing into a field, and they are too far apart for a slip.
ACCEPT_KEY, DECLINE_KEY = "F4", "F8"
READING_SECONDS = 0.5  # for which a new request takes no answer, since that key was meant for the one before


class PlayRequests:
    """The oldest is on show, and the others wait their turn."""

    def __init__(self, app: NightMarketApp) -> None:
        self.banner = Banner(app, self._line)
        self._app = app
        self._subject: str | int | None = None  # the table or the offer on show
        self._readable_at = 0.0
        self._is_moving = False  # the player has accepted, so the host may take them from their table
        self._has_accepted_offer = False

    def title(self) -> str:
        """For the terminal, while an answer is wanted."""
        request = self._current()
        if isinstance(request, Invitation):
            return _("{name} invites you").format(name=_short(request.name))
        if request is None or self._has_accepted(request):
            return ""
        return _("Play with {names}?").format(names=self._others(request))

    def receive(self, frame: Frame) -> bool:
        """True if no screen should be given this frame."""
        kind = frame["type"]
        if kind == "left" and self._is_moving and frame.get("reason") in ("left", "put_aside"):
            self._app.go_home()
            self._app.session.watch_lobby_again()
            if frame["reason"] == "put_aside":
                self._app.notify(_("Your other game is kept: e in the lobby."), markup=False, timeout=5)
            return True
        if kind in ("joined", "error", "reconnecting"):
            self._is_moving = False
        elif kind == "offer_ended":
            self._is_moving = frame.get("reason") == "agreed"
            self._tell(self._why_offer_ended(frame))
            self._has_accepted_offer = False
        elif kind == "not_coming":
            self._tell(_why_not_coming(frame))
        elif kind == "uninvited" and frame.get("table") == self._subject and not self._is_moving:
            self._tell(_("That invitation is no longer open."))
        elif kind == "offer" and frame.get("accepted") and self.title():
            self._app.alerts.ring_if_away()  # somebody is now waiting for this player
        self._follow_subject()
        return kind in COMPANY_FRAMES

    def answer(self, accepts: bool) -> None:
        client, request = self._client(), self._current()
        if client is None or request is None or self._is_moving or monotonic() < self._readable_at:
            return
        if accepts and request.game and request.game not in installed_games():
            self._app.warn(not_installed(request.game))
        elif accepts:
            self._is_moving |= isinstance(request, Invitation)
            self._has_accepted_offer |= isinstance(request, Offer)
            client.company.accept(request)
        else:
            client.company.decline(request)
        self._follow_subject()

    def _client(self) -> HostClient | None:
        return self._app.session.client

    def _current(self) -> Invitation | Offer | None:
        client = self._client()
        return client.company.waiting[0] if client is not None and client.company.waiting else None

    def _follow_subject(self) -> None:
        request = self._current()
        subject = None if request is None else request.id if isinstance(request, Offer) else request.table
        if subject != self._subject:
            if self._subject is not None:
                self._readable_at = monotonic() + READING_SECONDS * min(self._app.pace, 1)
            self._subject = subject
            if request is not None:
                self._app.alerts.ring_for_request()
        self.banner.update()
        self._app.alerts.update_title()

    def _own_name(self) -> str:
        client = self._client()
        return client.name if client else ""

    def _has_accepted(self, offer: Offer) -> bool:
        return self._own_name() in offer.accepted

    def _others(self, offer: Offer) -> str:
        """Those who have said yes come first, so that they are the last to be left out."""
        names = [
            name for name in dict.fromkeys([offer.names[0], *offer.accepted, *offer.names]) if name != self._own_name()
        ]
        if len(names) > 2:
            return _("{name} and {count} others").format(name=_short(names[0]), count=len(names) - 1)
        return listed(map(_short, names))

    def _line(self, width: int) -> Content:
        request = self._current()
        if request is None:
            return Content()
        keys = [(ACCEPT_KEY, _("Play"), "answer_request(True)"), (DECLINE_KEY, _("Not now"), "answer_request(False)")]
        game, note = short_title(request.game), self._own_table_note()
        if isinstance(request, Invitation):
            text = _("{name} invites you to {game}.").format(name=_short(request.name), game=game)
            if request.days:  # it comes back on each visit, until it is declined for good
                text = _("{name} invites you to a slow game.").format(name=_short(request.name))
                keys[1] = (DECLINE_KEY, _("No thanks"), "answer_request(False)")
            brief = _("{name} invites you.").format(name=_short(request.name))
        elif self._has_accepted(request):
            is_seeker = request.names[0] == self._own_name()
            text = brief = _("Waiting for {names} to answer…").format(
                names=self._others(request) if is_seeker else _short(request.names[0])
            )
            keys = [(DECLINE_KEY, _("Never mind"), "answer_request(False)")]
        elif request.accepted:
            text = _("{name} is ready for {game} with you.").format(name=_short(request.accepted[0]), game=game)
            brief = _("{name} is ready to play.").format(name=_short(request.accepted[0]))
        else:
            text = _("Play {game} with {names}?").format(game=game, names=self._others(request))
            brief = _("Play with {names}?").format(names=self._others(request))
        buttons = Content().join(
            clickable(Content.assemble((f" {key} ", "$accent on $background"), f" {label}  "), action)
            for key, label, action in keys
        )
        room = max(1, width - buttons.cell_length)
        # What becomes of the player's own table matters more than the name of the game.
        sentences = [Content(f" {each} {note}".rstrip()) for each in (text, brief)]
        return pad_or_cut(next((each for each in sentences if each.cell_length <= room), sentences[-1]), room) + buttons

    def _own_table_note(self) -> str:
        client = self._client()
        table = client.table_info if client is not None and not client.watching else None
        if client is None or table is None or table.table != client.table:
            return ""
        if table.days:
            return _("This game is kept.")
        if sum(not sitter.is_built_in for sitter in table.seated) > 1:
            return _("Leave this table first.")
        return _("This game is kept.") if table.started else _("This table closes.")

    def _why_offer_ended(self, frame: Frame) -> str:
        name, reason, client = plain(str(frame.get("name"))), frame.get("reason"), self._client()
        is_wanted = client is not None and client.company.is_wanted
        if reason == "missed":
            return _("{name}'s game has begun without you. In the lobby, b asks for a bot's seat.").format(name=name)
        if name == self._own_name():
            gave_up = reason == "unanswered" and not is_wanted
            return _("You did not answer in time. In the lobby, f looks for company.") if gave_up else ""
        if reason == "agreed" or not (is_wanted or self._has_accepted_offer):
            return ""
        return _why_not_coming(frame)

    def _tell(self, news: str) -> None:
        if news:
            self._app.notify(news, markup=False, timeout=10)


def _why_not_coming(frame: Frame) -> str:
    reasons = {"declined": _("{name} says: not now."), "unanswered": _("{name} did not answer.")}
    text = reasons.get(str(frame.get("reason")), _("{name} is no longer free to play."))
    return text.format(name=plain(str(frame.get("name"))))


def _short(name: str) -> str:
    return cut(Content(name), NAME_WIDTH).plain
