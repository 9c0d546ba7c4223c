"""The form that writes a tournament file."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import count
from os.path import isdir
from pathlib import Path
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.events import DescendantFocus

from nightmarket.ai.bots.bot_spec import BotSpec, parse_bot
from nightmarket.ai.bots.registry import BUILTINS, is_builtin, short_name
from nightmarket.ai.champion.stand_ins import network_fits
from nightmarket.games.catalogue import find_plugin, installed_games, make_setup
from nightmarket.games.errors import BadInput
from nightmarket.games.packs.folder import POLL_SECONDS, PackFolder
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.config.file import check_tournament
from nightmarket.tournaments.config.play_keys import MAX_NAME_LENGTH
from nightmarket.tui.i18n.game_text import game_text
from nightmarket.tui.i18n.language import N_, _
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.tournaments.fields import Chooser, Tick, line, row
from nightmarket.tui.screens.tournaments.files import is_taken, typed_path, write_file
from nightmarket.tui.screens.tournaments.run_text import FORMAT_NOTES, FORMAT_TITLES, plain_lines
from nightmarket.tui.widgets.base_screen import BaseScreen
from nightmarket.tui.widgets.dialogs import Dialog
from nightmarket.tui.widgets.labels import bot_note, short_title
from nightmarket.tui.widgets.pack_notes import folder_note
from nightmarket.tui.widgets.panels import KeyBar, KeyLabel, Panel, buttons, priority_bindings

TICKED = ("random", "steady")  # the others are for people, or take long to think
PACK_ROW_WIDTH = 57
STATUS_WIDTH = 130
UNITS = {"deals": N_("deals for each table"), "hours": N_("hours")}


class VariantTick(Tick):
    def __init__(self, game: str, variant: str) -> None:
        super().__init__(variant)
        self._game = game

    def words(self) -> tuple[str, str]:
        return game_text(self._game, self.label), ""


class EntrantTick(Tick):
    def __init__(self, name: str, bot: str, ticked: bool = True) -> None:
        super().__init__(name, ticked)
        self.bot = bot
        self._game = next(iter(installed_games()))
        self._has_network = True

    def words(self) -> tuple[str, str]:
        name = self.label.ljust(max(map(len, BUILTINS)))
        if not is_builtin(self.bot):
            return name, parse_bot(self.bot).path().name
        return name, bot_note(self.bot, self._game, self._has_network)

    def fit(self, game: str, gauntlet: bool, has_network: bool = True) -> None:
        self._game, self._has_network = game, has_network
        marks = {"off": "[ ]", "on": "[x]", "challenger": "[*]"} if gauntlet else self.MARKS
        self.offer(marks, self.value if self.value in marks else "on")


class NewTournament(Dialog[Path]):
    """Answers with the file that it wrote."""

    BINDINGS: ClassVar[list[BindingType]] = priority_bindings(
        {"enter": "enter", "up": "app.focus_previous", "down": "app.focus_next"}
    )

    VERTICAL_BREAKPOINTS = BaseScreen.VERTICAL_BREAKPOINTS

    def __init__(self, folder: Path, packs: PackFolder) -> None:
        super().__init__(N_("New tournament"))
        self._folder = folder
        names = (f"{date.today()}" + f" ({number})" * (number > 1) for number in count(1))
        self._title = line(next(name for name in names if not is_taken(folder, name)))
        self._game = Chooser({name: name for name in installed_games()}, tell=short_title)
        self._seats = Chooser({"": ""})
        self._packs = packs
        self._pack = Chooser({"": "house"}, tell=plain)  # by file
        self._pack_note = Panel(classes="note")
        self._pack_row = row(N_("Cards"), self._pack, self._pack_note)
        self._variants = {
            game.name: [VariantTick(game.name, variant) for variant in game.variants]
            for game in installed_games().values()
        }
        self._variant_row = row(N_("Variants"), *(tick for ticks in self._variants.values() for tick in ticks))
        self._format = Chooser(FORMAT_TITLES)
        self._about = Panel(classes="note")
        self._amount = line("50", number=True)
        self._unit = Chooser(UNITS)
        self._rounds = line(number=True)
        self._advance = line(number=True)
        self._extras = {
            "swiss": row(N_("Rounds"), self._rounds),
            "knockout": row(N_("Advance"), self._advance, Panel(lambda: _("from each table"), classes="note")),
        }
        self._entrants = VerticalScroll(
            *(EntrantTick(bot, bot, bot in TICKED) for bot in BUILTINS), id="entrants", can_focus=False
        )
        self._added = line()
        self._status = Panel(id="status")

    def body(self) -> ComposeResult:
        yield row(N_("Name"), self._title)
        yield row(N_("Game"), self._game)
        yield row(N_("Seats"), self._seats)
        yield self._pack_row
        yield self._variant_row
        yield row(N_("Format"), self._format, self._about)
        yield row(N_("Length"), self._amount, self._unit)
        yield from self._extras.values()
        yield Horizontal(Panel(lambda: _("Entrants"), classes="label"), self._entrants, id="field")
        yield row(N_("Own bot"), self._added)
        yield self._status
        yield KeyBar(lambda: [KeyLabel("↑↓", _("Move")), KeyLabel("←→", _("Change")), KeyLabel("Space", _("Tick"))])
        yield Panel(
            lambda: buttons(KeyLabel("Enter", _("Start"), "start"), KeyLabel("Esc", _("Back"), "close")),
            classes="buttons",
        )

    def apply_preferences(self, preferences: Preferences) -> None:
        super().apply_preferences(preferences)
        self._give_examples()
        self._fit(Chooser.Changed(self._format))
        for chooser in self.query(Chooser):
            chooser.refresh(layout=True)

    def _give_examples(self) -> None:
        self._rounds.placeholder, self._advance.placeholder = _("enough"), _("half")
        self._added.placeholder = _("my_bot.py, a folder or steady:bluff=0.2, then Enter")

    def on_mount(self) -> None:
        self._give_examples()
        self._fit(Chooser.Changed(self._game))
        self.set_focus(self._title)
        self.run_worker(self._follow_packs())

    async def _follow_packs(self) -> None:
        while True:
            await self._packs.refresh()
            self._offer_packs()
            await asyncio.sleep(POLL_SECONDS)

    def _offer_packs(self) -> None:
        game = self._game.value
        found = {str(each.path): each.name for each in self._packs.found if each.game == game}
        self._pack.offer({"": "house", **found})
        self._pack.can_focus = bool(found or self._packs.broken)
        self._pack_row.display = find_plugin(game).house_pack is not None
        self._pack_note.update(folder_note(self._packs, PACK_ROW_WIDTH - self._pack.render().cell_length))

    @on(Chooser.Changed)
    def _fit(self, change: Chooser.Changed) -> None:
        game, unit = installed_games()[self._game.value], self._unit.value
        self._unit.offer({"deals": UNITS["deals"]} if self._format.value == "knockout" else UNITS)
        if change.chooser is self._game:
            seats = {str(number): str(number) for number in range(game.min_players, game.max_players + 1)}
            self._seats.offer(seats, str(game.default_players))
        elif change.chooser is self._unit or unit != self._unit.value:
            self._amount.value = "8" if self._unit.value == "hours" else "50"
        self._offer_packs()
        self._variant_row.display = bool(game.variants)
        for name, ticks in self._variants.items():
            for tick in ticks:
                tick.display = name == game.name
        for name, extra in self._extras.items():
            extra.display = name == self._format.value and self._unit.value == "deals"
        pack = next((each.pack for each in self._packs.found if str(each.path) == self._pack.value), None)
        setup = make_setup(game.name)
        has_network = network_fits(replace(setup, pack=pack or setup.pack))
        for entrant in self.query(EntrantTick):
            entrant.fit(game.name, self._format.value == "gauntlet", has_network)
        self._about.update(_(FORMAT_NOTES[self._format.value]))
        self._explain()

    @on(DescendantFocus)
    def _explain(self) -> None:
        variants, focused = installed_games()[self._game.value].variants, self.focused
        text = _("It is saved as a file, and the run goes on if you close Night Market.")
        if isinstance(focused, Tick) and focused in self._variants[self._game.value]:
            text = game_text(self._game.value, variants[focused.label])
        is_on_cards = focused is self._pack
        self._status.update(
            folder_note(self._packs, STATUS_WIDTH) if is_on_cards else Content.styled(text, "$ink-quiet")
        )

    async def action_enter(self) -> None:
        if self.focused is self._added and self._added.value.strip():
            await self._add()
        else:
            await self.action_start()

    async def _add(self) -> bool:
        bot = name = plain(self._added.value)
        try:
            if not is_builtin(bot):
                bot, name = _own_bot(bot)
        except BadInput as error:
            self._complain(str(error))
            return False
        taken = {entrant.label.casefold() for entrant in self.query(EntrantTick)}
        names = (name[: MAX_NAME_LENGTH - 4] + f" {number}" * (number > 1) for number in count(1))
        name = next(name for name in names if name.casefold() not in taken)
        try:
            check_tournament({"game": self._game.value, "entrant": [{"name": name, "bot": bot}]}, self._folder / "new")
        except BadInput as error:
            self._complain(str(error).split("bot: ", 1)[-1].partition("; paths start")[0])
            return False
        entrant = EntrantTick(name, bot)
        await self._entrants.mount(entrant)
        self._entrants.scroll_end(animate=False)
        self._added.value = ""
        self._fit(Chooser.Changed(entrant))
        return True

    async def action_start(self) -> None:
        if not self.is_active or (self._added.value.strip() and not await self._add()):
            return
        entrants = [entrant for entrant in self.query(EntrantTick) if entrant.display and entrant.ticked]
        keys: dict[str, Any] = {
            "name": plain(self._title.value),
            "game": self._game.value,
            "players": int(self._seats.value),
            "variants": [tick.label for tick in self._variants[self._game.value] if tick.ticked],
            "format": self._format.value,
            self._unit.value: _number(self._amount.value),
        }
        if self._pack.value:
            keys["pack"] = self._pack.value
        for form, key, field in (("swiss", "rounds", self._rounds), ("knockout", "advance", self._advance)):
            if self._extras[form].display and field.value.strip():
                keys[key] = _number(field.value)
        if self._format.value == "gauntlet":
            keys["challengers"] = [entrant.label for entrant in entrants if entrant.value == "challenger"]
        try:
            if not entrants:
                raise BadInput(_("Tick the entrants, or add your own."))
            if keys.get("challengers") == []:
                raise BadInput(_("Mark a challenger: press Space on an entrant until it shows [*]."))
            self.answer(write_file(self._folder, keys, [{"name": tick.label, "bot": tick.bot} for tick in entrants]))
        except BadInput as error:
            self._complain(str(error))

    def _complain(self, text: str) -> None:
        self._status.update(Content.styled(plain_lines(text), "$ink-bad"))


def _own_bot(typed: str) -> tuple[str, str]:
    """The `BOT` with its whole path, and a name that tells it from the same bot with other settings."""
    written = parse_bot(typed)
    path = typed_path(written.name)
    bot = replace(written, name=str(path)) if written.is_file or isdir(path) or "/" in written.name else written
    return str(bot), str(BotSpec(short_name(str(bot)), settings=bot.settings))


def _number(text: str) -> float | str:
    """What is no number is left for the file's checks to refuse."""
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return text
