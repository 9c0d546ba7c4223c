"""A host's lobby: play at once, find a table, or talk."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content

from nightmarket.games.catalogue import Setup, installed_games, make_setup
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.client.daily_data import DAILY_KEY
from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.client.league_data import LeagueInfo
from nightmarket.tui.client.lobby_data import NEXT_GAME_KEY, SEAT_KEY, LobbyInfo, TableInfo
from nightmarket.tui.client.waiting_data import NEXT_TURN_KEY, WaitingGame, ending_words
from nightmarket.tui.i18n.language import N_, _
from nightmarket.tui.i18n.messages import translated
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.daily.wording import daily_headline
from nightmarket.tui.screens.league.bot_picker import LeagueTableForm
from nightmarket.tui.screens.league.screen import LEAGUE_KEY, LeagueScreen
from nightmarket.tui.screens.lobby.chat_screen import ChatScreen, scoreboard_key
from nightmarket.tui.screens.lobby.company import (
    COMPANY_KEY,
    INVITE_KEY,
    company_headline,
    invitation_picker,
    result_row,
)
from nightmarket.tui.screens.lobby.latecomers import own_request
from nightmarket.tui.screens.lobby.past_games import HostGamesDialog
from nightmarket.tui.screens.lobby.people_list import PeopleList
from nightmarket.tui.screens.lobby.play_now import MOST_NUMBERED, GameRow, PlayNow
from nightmarket.tui.screens.lobby.table_list import TableList
from nightmarket.tui.screens.lobby.waiting_games import LIST_KEY, WaitingGamesDialog, most_urgent, waiting_headline
from nightmarket.tui.screens.settings.shortcuts import language_key, settings_key
from nightmarket.tui.theme.terminal import look_of
from nightmarket.tui.widgets.dialogs import NoticeDialog, Question, help_notice
from nightmarket.tui.widgets.labels import cut, not_installed, short_title
from nightmarket.tui.widgets.panels import KeyBar, KeyLabel, Panel, button, clickable, lines, priority_bindings
from nightmarket.tui.widgets.pixel_art import Lanterns
from nightmarket.tui.widgets.setup_form import SetupChoice, SetupForm

MOTD_CELLS = 150
GREETING_CELLS = 78
AGES_SECONDS = 30  # between two drawings of how long ago things were


class LobbyScreen(ChatScreen):
    """`on_back` leads to the menu, for a player who has one."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = priority_bindings(
        {
            "p": "play(1)",
            **{str(number): f"play({number})" for number in range(1, MOST_NUMBERED + 1)},
            "l": "learn",
            "z": "app.other_language",
            "n": "new_table",
            "j": "join",
            "w": "watch",
            SEAT_KEY: "ask_for_seat",
            NEXT_GAME_KEY: "next_too",
            COMPANY_KEY: "company",
            INVITE_KEY: "invite",
            NEXT_TURN_KEY: "next_turn",
            LIST_KEY: "waiting_games",
            "c": "code",
            "a": "accept",
            "h": "history",
            DAILY_KEY: "app.daily",
            "u": "app.profile",
            LEAGUE_KEY: "league",
            "r": "rename",
            "question_mark": "help",
            "q": "app.quit",
        }
    )

    def __init__(self, client: HostClient, on_back: Callable[[], None] | None) -> None:
        super().__init__(client, N_("Chat"))
        self.chat.shows_ages = True
        self._back = on_back
        self._greeting = Panel(id="greeting")
        self._games = GameRow()
        self._tables = TableList()
        self._people = PeopleList(client)
        self._invitation: tuple[str, Callable[[], None]] | None = None
        self._somebody_waits = False
        self._preferences = Preferences(welcomed=True)

    def compose(self) -> ComposeResult:
        yield Lanterns()
        with Vertical(classes="page"):
            yield self._greeting
            yield self._games
            yield self._tables
            yield Horizontal(self.chat_box, self._people, id="company")
        yield KeyBar(self._keys)

    def on_mount(self) -> None:
        self.show()
        self.set_interval(AGES_SECONDS, lambda: self.show() if self.is_current else None)

    def on_resize(self) -> None:
        self.call_after_refresh(self.show)

    def apply_preferences(self, preferences: Preferences) -> None:
        self._preferences = preferences
        for box in self._games.boxes:
            box.offer(not preferences.welcomed)
        super().apply_preferences(preferences)

    def show(self) -> None:
        if not self._tables.is_attached:
            return
        lobby = self.client.lobby or LobbyInfo()
        self._games.offer(lobby.packs)
        if isinstance(form := self.app.screen, SetupForm):
            form.offer(lobby.packs)
        self._tables.show(lobby.tables, [result_row(result) for result in self.client.company.recent.results])
        self._people.show(lobby)
        self.show_chat()
        waits = any(map(self._is_inviting, lobby.tables))
        has_changed, self._somebody_waits = waits != self._somebody_waits, waits
        if self.focused is None or not self.focused.can_focus or (has_changed and self.focused is not self.chat_box):
            self.stop_typing()
        self._greet()

    def _is_inviting(self, table: TableInfo) -> bool:
        return table.is_inviting and table.creator not in self.client.muted

    def stop_typing(self) -> None:
        """Enter goes to somebody who waits for company, before it goes to bots."""
        if self._somebody_waits:
            self._tables.highlighted = 0
        self.set_focus(self._tables if self._somebody_waits else self._games.shown[0])

    @on(events.DescendantFocus)
    @on(TableList.OptionHighlighted)
    def _greet(self) -> None:
        for box in self._games.boxes:
            box.describe(self._preferences.seats_in(box.game), self._usual_bot(), self.focused)
        greeting = lines(self._headlines())
        if not (isinstance(shown := self._greeting.content, Content) and greeting.is_same(shown)):
            self._greeting.update(greeting)

    def _usual_bot(self) -> str | None:
        lobby = self.client.lobby or LobbyInfo()
        return self._preferences.bot_among(lobby.bots, lobby.default_bot)

    def _headlines(self) -> list[Content]:
        if self.client.reconnecting:
            way_out, action = (_("Esc gives up"), "back") if self._back else (_("q quits"), "app.quit")
            why = [Content(translated(self.client.ending))] if self.client.ending else []
            return [clickable(self.reconnecting_banner(way_out), action), *why]
        before, _name, after = _("Welcome to Night Market, {name}.").partition("{name}")
        name = Content.assemble(before, (self.client.name, "bold $accent"), after, ("  r ", "bold $accent"))
        other = language_key(look_of(self.app).is_ascii)
        language = Content.assemble((f"  {other.key} ", "bold $accent"), other.label)
        rows = [
            clickable(name + Content.styled(_("Change name"), "$ink-quiet"), "rename")
            + clickable(language, other.action)
        ]
        profile = clickable(Content.assemble(("  u ", "bold $accent"), (_("Profile"), "$ink-quiet")), "app.profile")
        if (rows[0] + profile).cell_length <= GREETING_CELLS:  # the help has it too
            rows[0] += profile
        rows += waiting_headline(self.client.waiting)
        if self._invitation is not None:
            rows.append(
                button(KeyLabel("a", _("Accept {name}'s rematch").format(name=self._invitation[0]), "accept"), True)
            )
        elif (request := own_request(self._tables.listed, self.client.name)) is not None:
            rows.append(request)
        elif (table := self._tables.joinable) is not None and self._is_inviting(table):
            key = _("Enter/j") if self.focused is self._tables and table is self._tables.chosen else "j"
            label = _("Join {name}, who is waiting to play {game}")
            who = cut(Content(table.creator or ""), 16).plain
            rows.append(button(KeyLabel(key, label.format(name=who, game=short_title(table.game)), "join"), main=True))
        elif self.client.company.is_wanted:
            rows.append(company_headline())
        elif not self._preferences.welcomed:
            rows.append(Content.styled(_("New here? Learn a game in five minutes, by playing it."), "bold $ink-good"))
        else:
            rows += daily_headline(self.client.daily)
        if motd := self._motd():
            rows.append(clickable(cut(Content.styled(motd, "$ink-skill-ink"), MOTD_CELLS), "motd"))
        if self.client.welcome.get("guest") and (len(rows) < 3 or self.has_class("-tall")):
            hint = _("You are a guest: ssh-keygen keeps your name. Cut off from a game? Press c.")
            rows.append(Content.styled(hint, "$ink-quiet"))
        if self.client.league_name:
            rows.append(self._league_line())
        return rows

    def _league_line(self) -> Content:
        title = _("League: {name}").format(name=cut(Content(self.client.league_name), 24).plain)
        has_bots = self.client.welcome.get("league_bots")
        about = _("standings, replays, and bots to play") if has_bots else _("standings and replays")
        line = Content.assemble((f"{LEAGUE_KEY} ", "bold $accent"), title, (f" · {about}", "$ink-quiet"))
        return clickable(line, "league")

    def _motd(self) -> str:
        return plain(str(self.client.welcome.get("motd") or ""))

    def invite(self, name: str, accept: Callable[[], None]) -> None:
        self._invitation = (name, accept)

    def forget_invitation(self) -> None:
        self._invitation = None

    def others(self) -> list[str]:
        return [person.name for person in (self.client.lobby or LobbyInfo()).people]

    def _keys(self) -> list[KeyLabel]:
        return [
            KeyLabel("n", _("New table"), "new_table"),
            KeyLabel("c", _("Join by code"), "code"),
            KeyLabel("h", _("History"), "history"),
            scoreboard_key(),
            settings_key(),
            KeyLabel("?", _("Help"), "help"),
            KeyLabel("Esc", _("Menu"), "back") if self._back else KeyLabel("q", _("Quit"), "app.quit"),
        ]

    def action_play(self, number: int) -> None:
        if game := next((box.game for box in self._games.offered if box.number == number), None):
            self.client.play_bots(make_setup(game.name, self._preferences.seats_in(game)), self._usual_bot())

    def _usual_setup(self) -> Setup:
        """The game in focus, or else the one last chosen, with a seat for another person."""
        games = [box.game for box in self._games.offered]
        usual = next((game for game in games if game.name == self._preferences.game), games[0])
        game = self.focused.game if isinstance(self.focused, PlayNow) else usual
        return make_setup(game.name, min(game.max_players, max(2, self._preferences.seats_in(game))))

    def action_company(self) -> None:
        if self.client.company.is_wanted:
            self.client.company.stop_wanting()
        else:
            self.client.company.want(self._usual_setup(), self._usual_bot())

    async def action_invite(self, first: str = "") -> None:
        if (picker := invitation_picker(self.client, first=first)) is not None:
            await self.app.push_screen(picker, partial(self._open_table_for, self._usual_setup()))
        else:
            self.notify(_("Nobody else is here. Press f, and you are called when somebody comes."), markup=False)

    def _open_table_for(self, setup: Setup, name: str | None) -> None:
        """Bots take all the other seats, so that the game begins as soon as they accept."""
        if name is not None and self.client.is_free:
            bot = self._usual_bot()
            self.client.company.invite_to_next_table(name)
            self.client.create(setup, bot, bots=[bot] * (setup.players - 2) if bot else [])

    def action_show(self, number: int) -> None:
        self._games.reveal(self._games.boxes[number - 1])

    async def action_learn(self) -> None:
        game = self.focused.game.name if isinstance(self.focused, PlayNow) and self.focused.has_tutorial else ""
        await self.run_action(f"app.learn({game!r})")

    def action_next_game(self, step: int) -> None:
        self._games.step(step)

    def action_to_tables(self) -> None:
        if self._tables.can_focus:
            self.set_focus(self._tables)

    async def action_new_table(self) -> None:
        if self.client.welcome.get("league_bots"):
            with_league = LeagueTableForm(self.client, self._preferences, self._open_league_table)
            await self.app.push_screen(with_league, self._open_table)
            return
        lobby = self.client.lobby or LobbyInfo()
        form = SetupForm(
            N_("New table"),
            N_("Open the table"),
            self._preferences,
            lobby.packs,
            lobby.bots,
            lobby.default_bot,
            shared=True,
        )
        await self.app.push_screen(form, self._open_table)

    def _open_table(self, choice: SetupChoice | None) -> None:
        if choice is not None and choice.days and not self.client.welcome.get("waiting_games"):
            self.notify(_("This host is too old for slow tables."), markup=False)
        elif choice is not None:
            self.client.create(choice.setup, choice.bot, choice.pack, choice.clock, choice.private, days=choice.days)

    def _open_league_table(self, league: LeagueInfo, name: str, choice: SetupChoice) -> None:
        if league.game in installed_games():
            self.client.play_league(league, [name], choice.bot, choice.clock, choice.private)
        else:
            self.notify(not_installed(league.game), markup=False, timeout=12)

    async def action_league(self) -> None:
        if self.client.league_name and not self.client.reconnecting:
            await self.app.push_screen(LeagueScreen(self.client, self._usual_bot()))

    def on_option_list_option_selected(self) -> None:
        if (table := self._tables.chosen) is not None:
            self._go_to(table, self.client.join if table.free_seats else self.client.watch)

    def action_join(self) -> None:
        self._go_to(self._tables.joinable, self.client.join)

    def action_watch(self) -> None:
        playing = next((table for table in self._tables.listed if table.started), None)
        self._go_to(playing if playing and self.focused is not self._tables else self._tables.chosen, self.client.watch)

    def action_ask_for_seat(self) -> None:
        name = self.client.name
        table = self._tables.under_way(lambda t: name in t.asking, lambda t: t.has_bots_seat, lambda t: t.started)
        self._come_late(table, partial(self.client.request_seat, on=table is None or name not in table.asking))

    def action_next_too(self) -> None:
        name = self.client.name
        table = self._tables.under_way(lambda t: name in t.next_game, lambda t: t.started and not t.days)
        self._come_late(table, partial(self.client.wait_for_next_game, on=table is None or name not in table.next_game))

    def _come_late(self, table: TableInfo | None, ask: Callable[[str], None]) -> None:
        if table is None:
            self.notify(_("No game is under way."), markup=False)
        else:
            self._go_to(table, ask)

    def _go_to(self, table: TableInfo | None, ask: Callable[[str], None]) -> None:
        if table is None:
            self.notify(_("No table is open. Press n to open one."), markup=False)
        elif table.game not in installed_games():
            self.notify(not_installed(table.game), markup=False, timeout=12)
        else:
            ask(table.table)

    def action_accept(self) -> None:
        if self._invitation is not None:
            self._invitation[1]()
            self._invitation = None

    async def action_code(self) -> None:
        question = N_("Type the code of a private table. Whoever opened it can see the code.")
        if self.client.welcome.get("guest"):
            question = N_("Type a private table's code or, if you were cut off from a game, your seat's code.")
        await self.app.push_screen(Question(N_("Join by code"), question, N_("Join")), self._join_by_code)

    def _join_by_code(self, code: str | None) -> None:
        if code:
            self.client.join(code.removeprefix("#"))

    async def action_next_turn(self) -> None:
        if (game := most_urgent(self.client.waiting)) is None:
            await self.action_waiting_games()
        else:
            self._take_up(game)

    async def action_waiting_games(self) -> None:
        if not self.client.reconnecting:
            await self.app.push_screen(WaitingGamesDialog(self.client), self._take_up)

    def _take_up(self, game: WaitingGame | None) -> None:
        if game is not None and game.state == "over":
            self.client.send({"type": "join", "table": game.table})  # for its ending, which gives no seat
            if why := ending_words(game.ending)[1]:
                self.app.push_screen(
                    NoticeDialog(N_("A game ended while you were away"), f"{short_title(game.game)}\n{why}")
                )
        elif game is not None:
            self.client.take_up(game.table)

    async def action_history(self) -> None:
        if not self.client.reconnecting:
            await self.app.push_screen(HostGamesDialog(self.client))

    async def action_motd(self) -> None:
        await self.app.push_screen(NoticeDialog(N_("Message of the day"), self._motd()))

    def action_back(self) -> None:
        if self._back is not None:
            self._back()

    async def action_help(self) -> None:
        about = N_("Play now deals you in against bots. To play with people, press f.")
        await self.app.push_screen(help_notice(about, self._all_keys))

    def _all_keys(self) -> list[KeyLabel]:
        """With a league's, they just fit the smallest window."""
        return [
            KeyLabel("←→ p l", _("Choose a game, and play it now or learn it")),
            KeyLabel(f"{COMPANY_KEY} {INVITE_KEY}", _("Be called when there is company, or invite somebody")),
            KeyLabel("n c", _("Open a table, or join a private one by its code")),
            KeyLabel("↑↓ j w", _("Choose a table, and join or watch it")),
            KeyLabel("b g", _("Ask for a bot's seat in that game, or for its next one")),
            KeyLabel(DAILY_KEY, _("The daily deal, and its leaderboard")),
            KeyLabel(f"{NEXT_TURN_KEY} {LIST_KEY}", _("Go where it is your turn, or list the games that wait")),
            KeyLabel("u h o", _("Your profile and rating, your games, the evening's score")),
            *[KeyLabel(LEAGUE_KEY, _("This host's league of bots"))] * bool(self.client.league_name),
            KeyLabel("/ m", _("Talk, or mute somebody; PgUp shows earlier lines")),
            KeyLabel("r z", _("Change your name, or the language")),
            self._keys()[-1],
        ]
