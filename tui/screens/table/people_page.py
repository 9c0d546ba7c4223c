"""The page that lists who is here, for muting, nudging, seating and removing them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from textual.geometry import Region

from nightmarket.net.protocol.frames import Frame
from nightmarket.tui.games.board import Action, Prompt
from nightmarket.tui.i18n.language import _, ngettext, pgettext
from nightmarket.tui.i18n.prose import listed
from nightmarket.tui.screens.table.notices import minutes_and_seconds
from nightmarket.tui.screens.table.presence import TablePresence
from nightmarket.tui.theme.colours import seat_ink
from nightmarket.tui.widgets.canvas import Canvas, clip
from nightmarket.tui.widgets.labels import NAME_WIDTH, bot_label
from nightmarket.tui.widgets.setup_form import CLOCKS

PEOPLE_KEY = "@"


class PeoplePage:
    def __init__(self, presence: TablePresence, send: Callable[[Frame], None]) -> None:
        self.is_open = False
        self._presence = presence
        self._send = send
        self._picked = ""
        self._removing = self._choosing_clock = False

    def toggle(self) -> None:
        self.is_open, self._removing, self._choosing_clock = not self.is_open, False, False
        if self.is_open:
            self._picked = self._presence.most_pressing() or self._picked

    def step(self, step: int) -> None:
        others = self._others()
        if others:
            self._pick(others[(others.index(self._chosen()) + step) % len(others)])

    def prompt(self, is_over: bool) -> Prompt:
        presence, name = self._presence, self._chosen()
        back = Action("escape", _("Back to the table"), change=self.toggle)
        can_decide = presence.is_in_charge and not is_over
        if self._choosing_clock and can_decide:
            return self._clock_prompt()
        clock = [Action("c", _("Clock"), change=self._toggle_clock_choice)] * can_decide
        if not name:
            return Prompt(_("There is nobody to mute."), "", [back, *clock], back.key)
        short = clip(name, NAME_WIDTH)
        if self._removing:
            keep = Action("escape", _("No"), change=partial(self._pick, name))
            actions = [keep, Action("y", _("Remove"), change=partial(self._remove, name))]
            detail = _("They cannot come back, and a bot plays their seat.")
            return Prompt(_("Remove {name} from this table?").format(name=short), detail, actions, keep.key)
        is_muted = name in presence.muted
        mute = partial(self._send, {"type": "mute", "name": name, "on": not is_muted})
        label = _("Unmute {name}") if is_muted else _("Mute {name}")
        detail, offers = ("", []) if is_over else self._offers(name)
        if offers:  # the row of buttons has no room for the long labels
            back, label = replace(back, label=_("Back")), _("Unmute") if is_muted else _("Mute")
        actions = [back, *offers, *clock, Action("m", label.format(name=short), change=mute)]
        is_playing = any(seat["name"] == name and seat["kind"] != "built-in" for seat in presence.seated)
        if presence.creator == presence.name and is_playing and not (is_over or presence.is_slow):
            actions.append(Action("r", _("Remove"), change=self._ask_to_remove))
        actions += [Action(f"person {other}", change=partial(self._pick, other)) for other in self._others()]
        detail = detail or _("Muting hides their chat from you alone.")
        return Prompt(_("↑↓ choose a person."), detail, actions, back.key)

    def _offers(self, name: str) -> tuple[str, list[Action]]:
        """What can be done about someone in a game under way, and a sentence on it."""
        presence = self._presence

        def offer(key: str, label: str, request: str) -> Action:
            return Action(key, label, change=partial(self._request, request, name=name))

        if name in presence.asking and presence.is_in_charge:
            answers = [offer("g", _("Give a seat"), "give_seat"), offer("d", _("Decline"), "decline_seat")]
            return _("They would take over a bot's cards, and play on from here."), answers
        seat = next((seat for seat in presence.other_seats() if seat["name"] == name), None)
        if seat is None or presence.seat is None or not presence.in_charge:
            return "", []
        nudge = [offer("n", _("Nudge"), "nudge")] * (not seat.get("away"))
        if presence.is_in_charge and not seat.get("stand_in"):
            lend = offer("l", _("Lend seat"), "lend_seat")
            return _("A nudge rings their bell. A bot plays a lent seat until they are back."), [*nudge, lend]
        if name == presence.in_charge:
            return _("If they do not answer a nudge, another player can lend their seat to a bot."), nudge
        return _("A nudge rings their bell.") * len(nudge), nudge

    def _clock_prompt(self) -> Prompt:
        back = Action("escape", _("Back"), change=self._toggle_clock_choice)
        choices = [
            Action(
                str(number),
                _("{seconds} s").format(seconds=seconds) if seconds else _("No clock"),
                change=partial(self._request, "set_clock", clock=seconds),
            )
            for number, seconds in enumerate(CLOCKS)
        ]
        detail = _("When a player's time runs out, a move is made for them.")
        return Prompt(_("How long may each decision take?"), detail, [back, *choices], back.key)

    def _toggle_clock_choice(self) -> None:
        self._choosing_clock = not self._choosing_clock

    def _request(self, kind: str, **keys: object) -> None:
        self._send({"type": kind, "table": self._presence.table, **keys})
        self.toggle()

    def draw(self, canvas: Canvas, area: Region) -> None:
        presence, names, chosen = self._presence, self._names(), self._chosen()
        inside = canvas.box(area, "gold on felt", title=_("People")).shrink((1, 2, 0, 2))
        facts = [ngettext("{count} spectator", "{count} spectators", presence.spectators)]
        facts += [_("{clock:g} seconds a decision")] * bool(presence.clock) + [_("code {code}")] * bool(presence.code)
        summary = " · ".join(facts).format(count=presence.spectators, clock=presence.clock, code=presence.code)
        canvas.text(inside.x, inside.y, summary, "quiet")
        room, others = inside.height - 2, self._others()
        first = max(0, names.index(chosen) - room + 1) if chosen else 0
        for y, (index, name) in enumerate(list(enumerate(names))[first : first + room], inside.y + 2):
            row, is_seated = Region(inside.x, y, inside.width, 1), index < len(presence.seated)
            canvas.fill(row, "plain on raised" if name == chosen else "plain")
            canvas.text(row.x, y, "›" * (name == chosen), "bold gold")
            canvas.text(row.x + 2, y, name, f"bold {seat_ink(index) if is_seated else 'plain'}", 26)
            notes = [
                _("you") * (name == presence.name),
                _("creator") * (name == presence.creator),
                _("in charge for now") * (name == presence.in_charge != presence.creator),
                _doing(presence.seated[index], presence.grace_left(name)) if is_seated else self._whereabouts(name),
                _("asks for a seat") * (name in presence.asking),
                _("in the next game") * (name in presence.next_game),
                _("muted") * (name in presence.muted),
            ]
            canvas.text(row.x + 30, y, listed(filter(None, notes)), "plain", row.width - 30)
            canvas.spot(row, f"person {name}" if name in others else "")

    def _names(self) -> list[str]:
        """The seats in order, the latecomers, the spectators that the host names, and anyone else who has spoken."""
        presence = self._presence
        seated, speakers = (seat["name"] for seat in presence.seated), (line.name for line in presence.said)
        return list(
            dict.fromkeys([*seated, *presence.asking, *presence.next_game, *presence.spectator_names, *speakers])
        )

    def _whereabouts(self, name: str) -> str:
        presence = self._presence
        if name in presence.spectator_names:
            return _("spectator")
        if name in (*presence.asking, *presence.next_game):
            return ""
        # In a crowd, the host does not say.
        return _("not at this table") if presence.spectators == len(presence.spectator_names) else ""

    def _others(self) -> list[str]:
        seated = self._presence.seated
        bots = {seat["name"] for seat in seated if seat["kind"] == "built-in" and not _has_left(seat)}
        return [name for name in self._names() if name != self._presence.name and name not in bots]

    def _chosen(self) -> str:
        others = self._others()
        return self._picked if self._picked in others else next(iter(others), "")

    def _pick(self, name: str) -> None:
        self._picked, self._removing = name, False

    def _ask_to_remove(self) -> None:
        self._picked, self._removing = self._chosen(), True

    def _remove(self, name: str) -> None:
        self._removing = False
        self._send({"type": "remove", "table": self._presence.table, "name": name})


def _has_left(seat: Frame) -> bool:
    return bool(seat.get("stand_in")) and "stand_in_reason" not in seat


def _doing(seat: Frame, grace_left: float | None) -> str:
    if "stand_in_reason" in seat:
        return _("a built-in bot stands in")
    if seat["kind"] == "built-in":
        return (
            _("left; a bot plays on") if seat.get("stand_in") else _("bot ({name})").format(name=bot_label(seat["bot"]))
        )
    if seat.get("stand_in"):
        return _("away; a bot stands in")
    if grace_left is not None:
        return _("away; a bot takes over in {time}").format(time=minutes_and_seconds(grace_left))
    if seat.get("away"):
        return _("away")
    if seat.get("slow"):
        return _("keeps the table waiting")
    return pgettext("somebody's own program", "bot") if seat["kind"] == "bot" else _("playing")
