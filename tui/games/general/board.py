"""The table for any game: its view, its events and a list of its moves."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from functools import partial
from random import Random

from textual.geometry import Region

from nightmarket.games.base import PASS, View
from nightmarket.games.chance import SeededChance
from nightmarket.games.event_log import SPECTATOR, Event
from nightmarket.net.protocol.frames import Frame
from nightmarket.tui.games.board import Action, Board, EventLine, Prompt, Scene
from nightmarket.tui.games.general.drawing import TableDrawing, facts_of
from nightmarket.tui.games.general.move_list import FIND_KEY, MoveList, move_key
from nightmarket.tui.games.general.sections import ViewSections, public_sections, split_view
from nightmarket.tui.games.general.wording import Wording
from nightmarket.tui.i18n.game_text import game_text
from nightmarket.tui.i18n.language import _, named
from nightmarket.tui.i18n.prose import labelled, listed
from nightmarket.tui.theme.colours import seat_ink
from nightmarket.tui.widgets.canvas import Canvas, clip

log = logging.getLogger(__name__)

_READING_SECONDS, _GLANCE_SECONDS = 1.0, 0.25
_RESULT_COLUMNS, _RESULT_WIDTH = 3, 14


class GeneralBoard(Board):
    """A plug-in may extend it, for example with a `describe_event` that has sentences of its own."""

    def __init__(self, start: Frame) -> None:
        super().__init__(start)
        self.wording = Wording(self)
        self.view: View = {}
        self.moves: MoveList | None = None
        self._sections: ViewSections | None = None
        self._secret_keys: set[str] = set()

    @property
    def sections(self) -> ViewSections:
        if self._sections is None:
            self._sections = self._split()
        return self._sections

    def _split(self) -> ViewSections:
        """A host sends a seat no spectator's view, but any position that agrees with the seat's view has the same."""
        view, players = self.view, len(self.names)
        if view.get("seat") is None:
            return public_sections(view, players, self.placeholder_keys())
        try:
            public = self.setup.sample(view, Random(0)).view(SPECTATOR)
        except Exception:  # a game need not sample one that is over, so the keys that were secret stay so
            log.debug("No sample of a view", exc_info=True)
            public = {key: value for key, value in view.items() if key not in self._secret_keys}
        self._secret_keys |= split_view(view, public, players).secrets.keys()
        return split_view(view, {key: value for key, value in public.items() if key not in self._secret_keys}, players)

    def placeholder_keys(self) -> set[str]:
        """The keys of a spectator's view that stand in for a seat's secrets, such as an empty hand."""
        if not self._secret_keys:
            state = self.setup.start(SeededChance(0))
            self._secret_keys = set(split_view(state.view(0), state.view(SPECTATOR), len(self.names)).secrets)
        return {key for key in self._secret_keys if not self.view.get(key)}

    def set_view(self, view: View, events: Sequence[Event]) -> None:
        if view != self.view:
            self.view, self._sections = view, None

    def describe_event(self, event: Event) -> EventLine:
        text, seat = self.wording.event(event), event.get("seat")
        is_slight = seat == self.seat or event.keys() <= {"kind", "n", "seat"}
        seconds = _GLANCE_SECONDS if seat is not None and is_slight else _READING_SECONDS
        return EventLine(text, seconds if text else 0, seat_ink(seat) if type(seat) is int else "plain")

    def open(self, legal: list[str]) -> None:
        self.moves = MoveList(legal, self.wording.move)

    def close(self, answered: bool) -> None:
        self.moves = None

    def is_forced(self) -> bool:
        return self.moves is not None and self.moves.legal == [PASS]

    def is_time_to_draft(self) -> bool:
        return False

    def press(self, key: str) -> bool:
        return self.moves is not None and self.moves.press(key)

    def prompt(self) -> Prompt:
        moves = self.moves
        assert moves is not None
        chosen = moves.chosen
        actions = [Action(move_key(move), moves=[move]) for move in moves.matches if move != chosen]
        if chosen is not None:
            label = _("Play: {move}").format(move=self.wording.move(chosen))
            actions.append(Action(move_key(chosen), label, moves=[chosen]))
        if moves.search is None:
            detail = _("Choose with the arrows or a click, or type part of a move to find it.")
            actions.append(Action(FIND_KEY, _("Find"), change=moves.find))
        else:
            detail = _("Type more to narrow the list. Bksp takes back a letter.")
            actions.append(Action("escape", _("All moves"), change=partial(moves.point_at, chosen)))
        if chosen is None:
            actions.append(Action("enter", hint=_("No move has that in it.")))
        return Prompt(_("Your move."), detail, actions, "enter" if chosen is None else move_key(chosen))

    def show_plan(self) -> None:
        if self.moves is not None:
            self.moves.point_at(self.planned_moves()[0])

    def advice(self, view: View, moves: list[str]) -> str:
        text = _("{moves}. It did best of the choices that were tried.")
        return text.format(moves=listed(map(self.wording.move, moves)))

    def goals(self) -> list[str]:
        return ["", clip(named(self.setup.game.title), 20)]

    def variant_name(self, variant: str) -> str:
        return game_text(self.setup.game.name, variant)

    def waiting_for(self) -> str:
        others = [seat for seat in self.view.get("asked", ()) if seat != self.seat]
        if len(others) > 1:
            return _("Waiting for the table to answer…")
        return _("Waiting for {name}…").format(name=self.who(others[0])) if others else ""

    def draw(self, canvas: Canvas, area: Region, scene: Scene) -> None:
        if not self.view:
            return
        seat = self.view.get("seat")
        title = _("Only you see") if seat in (self.seat, None) else _("Only {name} sees").format(name=self.who(seat))
        secrets = title, facts_of(self.wording, self.sections.secrets)
        TableDrawing(canvas, self, self.sections, scene).draw(area, secrets, self.moves if scene.prompt else None)

    def rules(self) -> list[tuple[str, str]]:
        game, sections, wording = self.setup.game, self.sections, self.wording
        about = [game_text(game.name, game.summary)]
        about += [
            labelled(self.variant_name(name), game_text(game.name, game.variants[name])) for name in self.setup.variants
        ]
        reading = _(
            "▶ marks who is to move. Only legal moves are listed. Choose one with the arrows and Enter, or click it. "
            "To find one in a long list, press f or start typing it; Esc shows them all again."
        )
        facts = facts_of(wording, sections.table | sections.secrets)
        facts += [(self.who(seat), wording.pairs(entry)) for seat, entry in enumerate(sections.seats) if entry]
        return [
            (named(game.title), "\n".join(filter(None, about)) or _("This game does not describe its rules.")),
            (_("Reading the table"), reading),
            (_("On the table"), "\n".join(labelled(label, value) for label, value in facts)),
        ]

    def result_columns(self, figures: list[dict[str, int]] | None) -> dict[str, list[str]]:
        sections, wording = self.sections, self.wording
        return {
            clip(wording.label(key), _RESULT_WIDTH): [
                clip(wording.value(key, seat.get(key)), _RESULT_WIDTH) for seat in sections.seats
            ]
            for key in [key for key in sections.columns if key != "place"][:_RESULT_COLUMNS]
        }
