"""The lobby's ways to other people: asking for company, choosing whom to invite, and the last games' results."""

from __future__ import annotations

from collections.abc import Collection

from textual.content import Content

from nightmarket.tui.client.company_data import ResultInfo
from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.client.lobby_data import LobbyInfo, Person
from nightmarket.tui.i18n.language import N_, _
from nightmarket.tui.i18n.prose import listed
from nightmarket.tui.widgets.dialogs import Picker
from nightmarket.tui.widgets.labels import pad_or_cut, short_age, short_title
from nightmarket.tui.widgets.panels import clickable

COMPANY_KEY, INVITE_KEY = "f", "i"


def company_headline() -> Content:
    text = Content.styled(_("Looking for company. Play bots meanwhile, and you will be called."), "bold $ink-good")
    stop = Content.assemble((f"  {COMPANY_KEY} ", "bold $accent"), (_("Stop"), "$ink-quiet"))
    return text + clickable(stop, "company")


def invitable(client: HostClient, leave_out: Collection[str]) -> list[Person]:
    """Those who want company first. A slow table can also wait for those who were here lately."""
    everyone = (client.lobby or LobbyInfo()).people
    if client.slow_table is not None:
        here = {person.name for person in everyone}
        everyone = [*everyone, *(Person(each.name) for each in client.company.recent.people if each.name not in here)]
    people = [each for each in everyone if each.kind == "human" and each.name not in (client.name, *leave_out)]
    return sorted(people, key=lambda person: not person.wants_company)


def invitation_picker(client: HostClient, leave_out: Collection[str] = (), first: str = "") -> Picker | None:
    """None if there is nobody to invite."""
    people = invitable(client, leave_out)
    names = [person.name for person in people]

    def choices() -> dict[str, Content]:
        return {person.name: pad_or_cut(person.name, 50) + _state(person) for person in people}

    question = N_("They are told at once, and one key brings them to your table.")
    if client.slow_table is not None:
        question = N_("They are told now or on their next visit, so you need not stay.")
    at = names.index(first) if first in names else 0
    return Picker(N_("Invite"), question, N_("Invite"), choices, at) if people else None


def _state(person: Person) -> str:
    return _("wants a game") if person.wants_company else _("seated") if person.seated else ""


def result_row(result: ResultInfo) -> Content:
    won, placed = _("{name} won"), _("{name} placed {place} of {players}")
    finishes = [
        (won if place == 1 else placed).format(name=name, place=place, players=result.players)
        for name, place in zip(result.names, result.places, strict=False)
    ]
    text = _("Daily deal: {result}").format(result=listed(finishes)) if result.daily else listed(finishes)
    return Content.assemble(pad_or_cut(short_age(result.ended), 6), pad_or_cut(short_title(result.game), 22), text)
