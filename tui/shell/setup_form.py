"""Choosing a game, its seats and its variants. Enter always accepts what is shown."""

from __future__ import annotations

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content

from nightmarket.games.catalogue import GAMES, Setup, make_setup
from nightmarket.tui.language import _
from nightmarket.tui.shell.dialogs import Dialog
from nightmarket.tui.shell.keys import Key, KeyBar, Panel, buttons, clickable, in_order, lines
from nightmarket.tui.shell.titles import fitted, full_title, quiet_lines

GAME_ROW, SEATS_ROW, FIRST_VARIANT_ROW = range(3)
LABEL_WIDTH = 12
NOTE_WIDTH = 58


class SetupForm(Dialog[Setup]):
    BINDINGS: ClassVar[list[BindingType]] = in_order(
        {
            "enter": "accept",
            "up,shift+tab": "move(-1)",
            "down,tab": "move(1)",
            "left": "change(-1)",
            "right,space": "change(1)",
            **{str(seats): f"seats({seats})" for seats in range(1, 10)},
        }
    )

    def __init__(self, heading: str, verb: str) -> None:
        super().__init__(heading)
        self._verb = verb
        self._game = next(iter(GAMES.values()))
        self._players = self._game.default_players
        self._variants: set[str] = set()
        self._row = GAME_ROW if len(GAMES) > 1 else SEATS_ROW

    def body(self) -> ComposeResult:
        yield Panel(self._drawn(), id="choices")
        yield KeyBar([Key("↑↓", _("Move")), Key("←→", _("Change")), Key("Space", _("Tick"))])
        yield Panel(buttons(Key("Enter", self._verb, "accept"), Key("Esc", _("Back"), "close")), classes="buttons")

    def action_accept(self) -> None:
        self.answer(make_setup(self._game.name, self._players, self._variants))

    def action_move(self, step: int) -> None:
        self._point_at((self._row + step) % (FIRST_VARIANT_ROW + len(self._game.variants)))

    def action_change(self, step: int) -> None:
        if self._row == GAME_ROW:
            self.action_game(step)
        elif self._row == SEATS_ROW:
            self.action_seats(self._players + step)
        else:
            self.action_variant(self._row - FIRST_VARIANT_ROW)

    def action_game(self, step: int) -> None:
        games = list(GAMES.values())
        game = games[(games.index(self._game) + step) % len(games)]
        if game is not self._game:
            self._game, self._players, self._variants = game, game.default_players, set()
        self._point_at(GAME_ROW)

    def action_seats(self, players: int) -> None:
        if self._game.min_players <= players <= self._game.max_players:
            self._players = players
        self._point_at(SEATS_ROW)

    def action_variant(self, index: int) -> None:
        self._variants ^= {list(self._game.variants)[index]}
        self._point_at(FIRST_VARIANT_ROW + index)

    def _point_at(self, row: int) -> None:
        self._row = row
        self.query_one("#choices", Panel).update(self._drawn())

    def _drawn(self) -> Content:
        game = self._game
        title = full_title(game)
        if len(GAMES) > 1:
            title = clickable(title + "  ⇄", "game(1)")
        seats = Content(" ").join(map(self._seat_count, range(game.min_players, game.max_players + 1)))
        rows = [self._field(GAME_ROW, _("Game"), title), _note(_(game.summary))]
        rows += [Content(), self._field(SEATS_ROW, _("Seats"), seats), Content()]
        for index, (variant, about) in enumerate(game.variants.items()):
            box = Content.styled("[x]", "bold $accent") if variant in self._variants else Content("[ ]")
            tick = clickable(box + f" {variant}", f"variant({index})")
            rows += [self._field(FIRST_VARIANT_ROW + index, "" if index else _("Variants"), tick), _note(_(about))]
        return lines(rows)

    def _seat_count(self, players: int) -> Content:
        chosen = players == self._players
        label = Content.styled(f"[{players}]", "bold $accent") if chosen else Content(f" {players} ")
        return clickable(label, f"seats({players})")

    def _field(self, row: int, label: str, value: Content) -> Content:
        cursor = "▸ " if row == self._row else "  "
        return Content.assemble(fitted(label, LABEL_WIDTH - 2), (cursor, "bold $accent"), value)


def _note(text: str) -> Content:
    return lines(line.pad_left(LABEL_WIDTH) for line in quiet_lines(text, NOTE_WIDTH))
