"""The screens outside a game, with more games than the two built in and with games that are not installed."""

import pytest

from nightmarket.games.catalogue import installed_games, installed_plugins, make_setup, package_of
from nightmarket.tui.apps.local import local_app
from nightmarket.tui.screens.lobby.screen import LobbyScreen
from nightmarket.tui.screens.menu.saved_games import saved_solo_games
from nightmarket.tui.screens.table.screen import TableScreen
from nightmarket.tui.screens.tournaments.game_list import GameList
from nightmarket.tui.screens.tournaments.process import RunLauncher
from nightmarket.tui.screens.tournaments.run_page import RunPage
from nightmarket.tui.screens.tutorial.screen import TutorialScreen
from nightmarket.tui.widgets.panels import Panel
from tests.net.clients import until
from tests.tui.driving import arrive, click, find, in_lobby, notices, see
from tests.tui.games.test_general import MANY_MOVES, played_out

COPY = """
    from liars_dice import LiarsDice
    from nightmarket import GamePlugin

    class Copy(LiarsDice):
        name, title, summary = "dice-{number}", "[b]Dice\\x1b {number}", "[/]Much the same. " * 30
        variants_offered = {{f"rule-{{n}}": "It changes nothing. " * 4 for n in range(5)}}

    PLUGIN = GamePlugin(Copy, tutorial={tutorial!r})
"""
TUTORIAL = """
    format = 1
    rivals = ["Mei"]
    places = ["history"]
    recap = []
    chance = { "cup 0" = [1, 2, 3, 4, 5], "cup 1" = [6, 6, 6, 6, 6] }

    [[steps]]
    title = "Bidding"
    text = "Bid low."
    show = ["moves"]
    press = ["move bid 1 x 2"]
"""


@pytest.fixture
def eight_games(install_plugin, liars_dice):
    for number, tutorial in enumerate([None, None, None, "dice_3_game:gone.toml", "dice_4_game:tutorial.toml"]):
        install_plugin(f"dice-{number}", COPY.format(number=number, tutorial=tutorial), {"tutorial.toml": TUTORIAL})
    assert len(installed_games()) == 8


async def test_a_third_game_has_a_stall_no_tutorial_no_packs_and_is_played_from_the_menu(liars_dice, tmp_path):
    async with local_app(tmp_path, "ann", 0).run_test() as pilot:
        await see(pilot, "Liar's Dice")
        await pilot.press("l")
        await see(pilot, "A short game with a guide")
        assert not find(pilot.app, "Liar's Dice")
        await pilot.press("escape", "p", "left")
        await see(pilot, "plays at random here")
        assert not find(pilot.app, "Cards")
        await pilot.press("enter")
        table = await arrive(pilot, TableScreen)
        await until(lambda: table.pacer.is_asking)
        await pilot.press("i")
        await see(pilot, "It did best of")
        assert find(pilot.app, f"Hint: {table.board.moves.chosen}.")


async def test_the_menu_and_its_forms_hold_eight_games(eight_games, tmp_path):
    async with local_app(tmp_path, "ann", 0).run_test() as pilot:
        await see(pilot, "6 more games")
        await pilot.press("p", "right", "right", "down", "down")
        await see(pilot, "[b]Dice 0  ←→ 3 of 8")
        assert all(find(pilot.app, text) for text in ("rule-4", "Bots", "Deal"))
        assert pilot.app.screen.query_one("#window").max_scroll_y == 0
        await pilot.press("escape", "t", "n", "down", "left")
        await see(pilot, "‹ Liar's Dice ›")
        await see(pilot, "wild-ones")


async def test_a_plug_ins_tutorial_is_played_and_a_missing_one_says_so(eight_games, tmp_path):
    async with local_app(tmp_path, "ann", 0).run_test(notifications=True) as pilot:
        await pilot.app.action_learn("dice-3")
        await until(lambda: notices(pilot.app))
        assert "That tutorial cannot be loaded" in notices(pilot.app)[0]
        await pilot.app.action_learn("dice-4")
        tutorial = await arrive(pilot, TutorialScreen)
        await see(pilot, "Bid low.")
        await pilot.press("enter")
        await until(lambda: tutorial.runner.practice_host.match.moves == ["0 bid 1 x 2"])


async def test_every_one_of_eight_games_is_reached_in_the_lobby(eight_games, venue, tmp_path):
    async with in_lobby(venue, tmp_path, shows="More games:", is_new=True) as pilot:
        for game in installed_games().values():
            assert pilot.app.focused.game is game
            assert pilot.app.focused.region.width >= 38
            await pilot.press("right")
        await click(pilot, "4 [b]Dice 1")
        await until(lambda: pilot.app.focused.game.name == "dice-1")
        await pilot.press("n", "right", "right", "down", "down")
        await see(pilot, "It changes nothing.")
        assert pilot.app.screen.query_one("#window").max_scroll_y == 0
        await pilot.press("escape", "8")
        assert (await arrive(pilot, TableScreen)).board.setup.game.name == "liars-dice"


async def test_a_game_that_the_host_lacks_is_not_offered(venue, liars_dice, tmp_path):
    async with in_lobby(venue, tmp_path) as pilot:
        assert not find(pilot.app, "Liar's Dice")
        await pilot.press("3", "n")
        await see(pilot, "[Darkminded Merchants]")
        assert not find(pilot.app, "Liar's Dice")


@pytest.mark.parametrize("by_code", [False, True])
async def test_a_table_of_a_game_that_is_not_installed_says_what_to_install(
    liars_dice, venue, tmp_path, monkeypatch, by_code
):
    bo = await venue.player("bo")
    bo.send("create", game=liars_dice, players=3, private=by_code)
    joined = await bo.expect("joined")
    here = {name: game for name, game in installed_games().items() if name != liars_dice}
    for module in ("apps.host_session", "screens.lobby.screen"):  # the host in this process must still have it
        monkeypatch.setattr(f"nightmarket.tui.{module}.installed_games", lambda: here)
    async with in_lobby(venue, tmp_path) as pilot:
        await pilot.press(*(["c", *joined["code"], "enter"] if by_code else ["j"]))
        await until(lambda: notices(pilot.app))
        assert "liars-dice is not installed here. Install its plug-in package" in notices(pilot.app)[0]
        assert isinstance(pilot.app.screen, LobbyScreen)
        assert pilot.app.session.client.is_free


async def test_a_saved_game_waits_for_its_plug_in(liars_dice, tmp_path, monkeypatch):
    package = package_of(liars_dice)
    async with local_app(tmp_path, "ann", 0, make_setup(liars_dice)).run_test() as pilot:
        await arrive(pilot, TableScreen)
    with monkeypatch.context() as patch:
        patch.delitem(installed_plugins(), liars_dice)
        async with local_app(tmp_path, "ann", 0).run_test() as pilot:
            await click(pilot, "Resume your game: liars-dice")
            await see(pilot, "Your saved game is kept")
            assert f"install the package '{package}'" in pilot.app.screen.query(Panel).first().content.plain
    with monkeypatch.context() as patch:
        patch.setattr(installed_games()[liars_dice], "version", 2)
        async with local_app(tmp_path, "ann", 0).run_test() as pilot:
            await click(pilot, "Resume your game: Liar's Dice")
            await see(pilot, "Your saved game is kept")
            assert f"an older release of {package}" in pilot.app.screen.query(Panel).first().content.plain
    assert [game.game for game in saved_solo_games(tmp_path)] == [liars_dice]
    async with local_app(tmp_path, "ann", 0).run_test() as pilot:
        await click(pilot, "Resume your game: Liar's Dice")
        await arrive(pilot, TableScreen)


async def test_a_record_and_a_tournament_of_a_missing_game_say_what_to_install(liars_dice, tmp_path, monkeypatch):
    record, file = played_out(liars_dice).record(), tmp_path / "cup.toml"
    entrants = "".join(f'[[entrant]]\nname = "{name}"\nbot = "random"\n' for name in "ab")
    file.write_text(f'game = "{liars_dice}"\nplayers = 2\ndeals = 1\n{entrants}')
    database = tmp_path / "tournaments" / "cup.db"
    database.parent.mkdir()
    assert RunLauncher(tmp_path, "127.0.0.1", 1).start(file, database).wait(60) == 0
    monkeypatch.delitem(installed_plugins(), liars_dice)
    async with local_app(tmp_path, "ann", 0).run_test(notifications=True) as pilot:
        pilot.app.open_replay(record)
        await until(lambda: notices(pilot.app))
        assert f"install the package '{record['package']}'" in notices(pilot.app)[0]
        pilot.app.clear_notifications()
        await pilot.press("t")
        await click(pilot, "cup")
        await arrive(pilot, RunPage)
        await see(pilot, "install the game liars-dice")
        await pilot.press("g")
        await arrive(pilot, GameList)
        await pilot.press("enter")
        await until(lambda: find(pilot.app, "install") or any("install" in text for text in notices(pilot.app)))


@pytest.fixture
def ten_seats(install_plugin):
    install_plugin("bold", MANY_MOVES)


async def test_a_waiting_room_of_ten_seats_keeps_its_chat(ten_seats, venue, tmp_path):
    async with in_lobby(venue, tmp_path) as pilot:
        await pilot.press("n", "left", "9", "right", "enter")
        await see(pilot, "Waiting for 9 more players")
        await pilot.press("/", *"hi", "enter")
        await see(pilot, "ann: hi")
