"""The page that lists who is here, for muting and removing them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from textual.geometry import Region

from nightmarket.net.protocol.frames import Frame
from nightmarket.tui.games.board import Action, Prompt
from nightmarket.tui.i18n.language import _, ngettext, pgettext
from nightmarket.tui.i18n.prose import listed
from nightmarket.tui.screens.table.presence import TablePresence
from nightmarket.tui.theme.colours import seat_ink
from nightmarket.tui.widgets.canvas import Canvas, clip
from nightmarket.tui.widgets.labels import NAME_WIDTH, bot_label

PEOPLE_KEY = "@"


class PeoplePage:
    def __init__(self, presence: TablePresence, send: Callable[[Frame], None]) -> None:
        self.is_open = False
        self._presence = presence
        self._send = send
        self._picked = ""
        self._removing = False

    def toggle(self) -> None:
        self.is_open, self._removing = not self.is_open, False

    def step(self, step: int) -> None:
        others = self._others()
        if others:
            self._pick(others[(others.index(self._chosen()) + step) % len(others)])

    def prompt(self, is_over: bool) -> Prompt:
        presence, name = self._presence, self._chosen()
        back = Action("escape", _("Back to the table"), change=self.toggle)
        if not name:
            return Prompt(_("There is nobody to mute."), "", [back], back.key)
        short = clip(name, NAME_WIDTH)
        if self._removing:
            keep = Action("escape", _("No"), change=partial(self._pick, name))
            actions = [keep, Action("y", _("Remove"), change=partial(self._remove, name))]
            detail = _("They cannot come back, and a bot plays their seat.")
            return Prompt(_("Remove {name} from this table?").format(name=short), detail, actions, keep.key)
        is_muted = name in presence.muted
        mute = partial(self._send, {"type": "mute", "name": name, "on": not is_muted})
        label = _("Unmute {name}") if is_muted else _("Mute {name}")
        actions = [back, Action("m", label.format(name=short), change=mute)]
        is_playing = any(seat["name"] == name and seat["kind"] != "built-in" for seat in presence.seated)
        if presence.creator == presence.name and is_playing and not is_over:
            actions.append(Action("r", _("Remove"), change=self._ask_to_remove))
        actions += [Action(f"person {other}", change=partial(self._pick, other)) for other in self._others()]
        return Prompt(_("↑↓ choose a person."), _("Muting hides their chat from you alone."), actions, back.key)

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
                _doing(presence.seated[index]) if is_seated else _("spectator"),
                _("muted") * (name in presence.muted),
            ]
            canvas.text(row.x + 30, y, listed(filter(None, notes)), "plain", row.width - 30)
            canvas.spot(row, f"person {name}" if name in others else "")

    def _names(self) -> list[str]:
        """The seats in order, then the spectators who have spoken: the host names no others."""
        return list(
            dict.fromkeys(
                [*(seat["name"] for seat in self._presence.seated), *(line.name for line in self._presence.said)]
            )
        )

    def _others(self) -> list[str]:
        seated = self._presence.seated
        bots = {seat["name"] for seat in seated if seat["kind"] == "built-in" and not seat.get("stand_in")}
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


def _doing(seat: Frame) -> str:
    if seat["kind"] == "built-in":
        return (
            _("left; a bot plays on") if seat.get("stand_in") else _("bot ({name})").format(name=bot_label(seat["bot"]))
        )
    if seat.get("stand_in"):
        return _("away; a bot stands in")
    if seat.get("away"):
        return _("away")
    return pgettext("somebody's own program", "bot") if seat["kind"] == "bot" else _("playing")
