"""Choosing a game, its seats, its cards, its variants and its bots. Enter always accepts what is shown."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content

from nightmarket.games.catalogue import GAMES, Setup, make_setup
from nightmarket.net.text import plain
from nightmarket.tui.language import _
from nightmarket.tui.shell.dialogs import Dialog, accept_or_back
from nightmarket.tui.shell.keys import Key, KeyBar, Panel, clickable, in_order, lines
from nightmarket.tui.shell.titles import bot_label, bot_note, clock_label, fitted, full_title, quiet_lines

GAME_ROW, SEATS_ROW, PACK_ROW, BOT_ROW, CLOCK_ROW, PRIVATE_ROW, FIRST_VARIANT_ROW = range(7)
CLOCKS = (None, 15, 30, 60, 120)
LEVELS = ("easy", "normal", "hard")
LABEL_WIDTH = 12
NOTE_WIDTH = 58


class Choice(NamedTuple):
    setup: Setup
    pack: str | None  # one of the host's by name, or None for its default
    bot: str | None = None
    clock: float | None = None
    private: bool = False


class SetupForm(Dialog[Choice]):
    """`packs` holds each game's pack names, its default first. A table that is `shared` has a clock and privacy."""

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

    def __init__(
        self,
        heading: str,
        verb: str,
        packs: Mapping[str, list[str]],
        bots: Sequence[str] = (),
        default_bot: str | None = None,
        shared: bool = False,
    ) -> None:
        super().__init__(heading)
        self._bots = [bot for bot in LEVELS if bot in bots] or list(bots)
        self._bot = self._bots.index(default_bot) if default_bot in self._bots else 0
        self._shared = shared
        self._clock = 0
        self._private = False
        self._verb = verb
        self._packs = packs
        self._pack = 0
        self._game = next(iter(GAMES.values()))
        self._players = self._game.default_players
        self._variants: set[str] = set()
        self._row = GAME_ROW

    @property
    def _offered(self) -> list[str]:
        return self._packs.get(self._game.name, [])

    def body(self) -> ComposeResult:
        yield Panel(self._drawn, id="choices")
        yield KeyBar(lambda: [Key("↑↓", _("Move")), Key("←→", _("Change")), Key("Space", _("Tick"))])
        yield accept_or_back(self._verb, "accept")

    def action_accept(self) -> None:
        pack = self._offered[self._pack] if self._offered else None
        bot = self._bots[self._bot] if self._bots else None
        setup = make_setup(self._game.name, self._players, self._variants)
        self.answer(Choice(setup, pack, bot, CLOCKS[self._clock], self._private))

    def action_move(self, step: int) -> None:
        rows = [GAME_ROW, SEATS_ROW, *[PACK_ROW] * (len(self._offered) > 1)]
        rows += range(FIRST_VARIANT_ROW, FIRST_VARIANT_ROW + len(self._game.variants))
        rows += [BOT_ROW] * (len(self._bots) > 1) + [CLOCK_ROW, PRIVATE_ROW] * self._shared
        self._point_at(rows[(rows.index(self._row) + step) % len(rows)])

    def action_change(self, step: int) -> None:
        if self._row == GAME_ROW:
            self.action_game(step)
        elif self._row == SEATS_ROW:
            self.action_seats(self._players + step)
        elif self._row == PACK_ROW:
            self.action_pack(step)
        elif self._row == BOT_ROW:
            self.action_bot((self._bot + step) % len(self._bots))
        elif self._row == CLOCK_ROW:
            self.action_clock((self._clock + step) % len(CLOCKS))
        elif self._row == PRIVATE_ROW:
            self.action_private()
        else:
            self.action_variant(self._row - FIRST_VARIANT_ROW)

    def action_game(self, step: int) -> None:
        games = list(GAMES.values())
        game = games[(games.index(self._game) + step) % len(games)]
        if game is not self._game:
            self._game, self._players, self._variants, self._pack = game, game.default_players, set(), 0
        self._point_at(GAME_ROW)

    def action_seats(self, players: int) -> None:
        if self._game.min_players <= players <= self._game.max_players:
            self._players = players
        self._point_at(SEATS_ROW)

    def action_pack(self, step: int) -> None:
        self._pack = (self._pack + step) % len(self._offered)
        self._point_at(PACK_ROW)

    def action_variant(self, index: int) -> None:
        self._variants ^= {list(self._game.variants)[index]}
        self._point_at(FIRST_VARIANT_ROW + index)

    def action_bot(self, index: int) -> None:
        self._bot = index
        self._point_at(BOT_ROW)

    def action_clock(self, index: int) -> None:
        self._clock = index
        self._point_at(CLOCK_ROW)

    def action_private(self) -> None:
        self._private = not self._private
        self._point_at(PRIVATE_ROW)

    def _point_at(self, row: int) -> None:
        self._row = row
        self.query_one("#choices", Panel).redraw()

    def _drawn(self) -> Content:
        game = self._game
        title = _one_of(full_title(game), list(GAMES).index(game.name), len(GAMES), "game(1)")
        seats = Content(" ").join(map(self._seat_count, range(game.min_players, game.max_players + 1)))
        rows = [self._field(GAME_ROW, _("Game"), title), _note(_(game.summary))]
        rows += [Content(), self._field(SEATS_ROW, _("Seats"), seats)]
        if len(self._offered) > 1:
            name = Content.styled(plain(self._offered[self._pack]), "bold").truncate(40, ellipsis=True)
            rows += [self._field(PACK_ROW, _("Cards"), _one_of(name, self._pack, len(self._offered), "pack(1)"))]
        for index, (variant, about) in enumerate(game.variants.items()):
            tick = _tick(variant in self._variants, _(variant), f"variant({index})")
            rows += [self._field(FIRST_VARIANT_ROW + index, "" if index else _("Variants"), tick), _note(_(about))]
        return lines([*rows, Content(), *self._company()]).rstrip()

    def _company(self) -> list[Content]:
        rows = []
        if len(self._bots) > 1:
            bot, count = self._bots[self._bot], len(self._bots)
            strength = Content.assemble((bot_label(bot), "bold"), "  ", (bot_note(bot), "$ink-quiet"))
            rows += [
                self._field(BOT_ROW, _("Bots"), _one_of(strength, self._bot, count, f"bot({(self._bot + 1) % count})"))
            ]
        if self._shared:
            seconds, following = CLOCKS[self._clock], (self._clock + 1) % len(CLOCKS)
            clock = Content.styled(clock_label(seconds) if seconds else _("No clock"), "bold")
            rows += [
                self._field(CLOCK_ROW, _("Clock"), _one_of(clock, self._clock, len(CLOCKS), f"clock({following})")),
                self._field(PRIVATE_ROW, _("Private"), _tick(self._private, _("only with its code"), "private")),
            ]
        return rows

    def _seat_count(self, players: int) -> Content:
        chosen = players == self._players
        label = Content.styled(f"[{players}]", "bold $accent") if chosen else Content(f" {players} ")
        return clickable(label, f"seats({players})")

    def _field(self, row: int, label: str, value: Content) -> Content:
        cursor = "▸ " if row == self._row else "  "
        return Content.assemble(fitted(label, LABEL_WIDTH - 2), (cursor, "bold $accent"), value)


def _one_of(value: Content, index: int, count: int, action: str) -> Content:
    place = _("{number} of {count}").format(number=index + 1, count=count)
    return clickable(Content.assemble(value, ("  ←→ ", "$accent"), (place, "$ink-quiet")), action)


def _tick(ticked: bool, label: str, action: str) -> Content:
    box = Content.styled("[x]", "bold $accent") if ticked else Content("[ ]")
    return clickable(box + f" {label}", action)


def _note(text: str) -> Content:
    return lines(line.pad_left(LABEL_WIDTH) for line in quiet_lines(text, NOTE_WIDTH))
