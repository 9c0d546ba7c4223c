from functools import partial
from pathlib import Path

import pytest

from nightmarket.ai.workers.hosted_bots import HostedBots
from nightmarket.games.packs.pack_file import load_pack
from nightmarket.net.client.connect import Address, connect
from nightmarket.net.client.token_files import KeptToken
from nightmarket.net.host import Host
from nightmarket.net.protocol.tokens import Tokens
from nightmarket.tui.apps.local import local_app
from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.lobby.screen import LobbyScreen
from nightmarket.tui.screens.lobby.waiting_room import WaitingRoom
from nightmarket.tui.screens.replay.screen import ReplayScreen
from nightmarket.tui.screens.table.screen import TableScreen
from tests.net.clients import until
from tests.net.proxy import Proxy
from tests.tui.driving import AutoTable, arrive, click, find, finish, in_lobby, notices, see

PACKS = sorted((Path(__file__).parents[3] / "packs").glob("*.toml"))


async def offer_packs(venue):
    venue.host = Host(HostedBots(), [load_pack(path).pack for path in PACKS])
    venue.hosts.append(venue.host)
    venue.port = await venue.host.listen("127.0.0.1", 0)


def seated(venue):
    return [sorted(player.name for player in table.players()) for table in venue.host.table_manager.tables.values()]


async def test_play_now_is_one_key_and_leaving_frees_the_table(venue, tmp_path):
    async with in_lobby(venue, tmp_path) as pilot:
        shown = []
        pilot.app.screen_change_signal.subscribe(pilot.app, shown.append, immediate=True)
        await pilot.press("enter")
        table = await arrive(pilot, TableScreen)
        assert shown == [table]
        assert seated(venue) == [["ann"]]
        table.dismiss("leave")
        await arrive(pilot, LobbyScreen)
        await until(lambda: not venue.host.table_manager.tables)


async def test_play_now_deals_what_was_last_chosen_and_the_menu_replays_it(venue, tmp_path, auto_table):
    await offer_packs(venue)
    async with in_lobby(venue, tmp_path) as pilot:
        pilot.app.set_preferences(Preferences(welcomed=True, game="pawnshop", seats=2, bots="easy"))
        await see(pilot, "Play now")
        await pilot.press("2")
        table = await finish(pilot)
        assert [sitter.bot for sitter in pilot.app.session.client.table_info.seated if sitter.is_built_in] == ["easy"]
    async with local_app(tmp_path, "ann", 0).run_test() as pilot:
        await pilot.press("g")
        await see(pilot, "1 game")
        await pilot.press("enter")
        assert (await arrive(pilot, ReplayScreen)).timeline.seat == table.opening["seat"]


@pytest.mark.parametrize(
    ("keys", "game", "pack"),
    [
        ("1", "merchants", "bakery"),
        ("2", "pawnshop", "harbour"),
        ("right enter", "pawnshop", "harbour"),
        ("n down down right enter s", "merchants", "house"),
    ],
)
async def test_the_hosts_default_pack_or_the_chosen_one_is_played_and_kept(
    venue, tmp_path, auto_table, keys, game, pack
):
    await offer_packs(venue)
    async with in_lobby(venue, tmp_path) as pilot:
        await until(lambda: pilot.app.session.client.packs)
        for key in keys.split():
            if key == "s":
                await arrive(pilot, WaitingRoom)
            await pilot.press(key)
        first = await finish(pilot)
        first.dismiss("again")
        await until(lambda: pilot.app.screen is not first)
        for table in (first, await arrive(pilot, AutoTable)):
            assert (table.opening["game"], table.opening["pack"]["id"]) == (game, pack)


async def test_the_list_and_the_waiting_room_name_a_pack(venue, tmp_path):
    await offer_packs(venue)
    await (await venue.player("bo")).create()
    async with in_lobby(venue, tmp_path) as pilot:
        await see(pilot, "bakery cards")
        await pilot.press("j")
        await arrive(pilot, WaitingRoom)
        await see(pilot, "bakery cards")


async def test_a_new_table_fills_up_and_starts(venue, tmp_path):
    async with in_lobby(venue, tmp_path) as pilot:
        await pilot.press("n", "6", "enter")
        await see(pilot, "Waiting for 5 more players")
        assert find(pilot.app, f"nightmarket bot run BOT --connect 127.0.0.1:{venue.port} --table 1")
        robot = await venue.player("robot")
        await robot.join("1")
        await see(pilot, "robot")
        await click(pilot, "Add a bot")
        await see(pilot, "Waiting for 3 more players")
        await pilot.press("s")
        assert len((await robot.expect("start"))["names"]) == 6
        await arrive(pilot, TableScreen)


async def test_the_list_is_live_and_the_cursor_keeps_its_table(venue, tmp_path):
    owners = [await venue.player(name) for name in ("bo", "cy", "di")]
    async with in_lobby(venue, tmp_path) as pilot:
        await see(pilot, "No open tables")
        tables = [await owner.create() for owner in owners]
        await see(pilot, "3 open")
        await pilot.press("down")
        owners[0].send("leave", table=tables[0])
        await until(lambda: not find(pilot.app, "#1"))
        await pilot.press("enter")
        await see(pilot, "cy can fill the free seats")
        owners[1].send("leave", table=tables[1])
        await see(pilot, "Fill with bots and start")
        await click(pilot, "Leave")
        await click(pilot, "Close the table")
        await until(lambda: seated(venue) == [["di"]])
        await until(lambda: find(pilot.app, "#3") and not find(pilot.app, "#2"))
        await click(pilot, "#3")
        await see(pilot, "di can fill the free seats")


async def test_a_game_starts_over_an_open_help_window(venue, tmp_path):
    owner = await venue.player("bo")
    table = await owner.create()
    async with in_lobby(venue, tmp_path) as pilot:
        await see(pilot, "2 seats free")
        await pilot.press("j")
        await arrive(pilot, WaitingRoom)
        await pilot.press("question_mark")
        owner.send("add_bot", table=table, bot="random")
        (await arrive(pilot, TableScreen)).dismiss("leave")
        await arrive(pilot, LobbyScreen)


async def test_names_and_refusals_are_never_markup(venue, tmp_path):
    await (await venue.player("[/]")).create()
    async with in_lobby(venue, tmp_path, name="[b]ann") as pilot:
        await see(pilot, "Welcome to Night Market, [b]ann.")
        await see(pilot, "[/]")
        await pilot.press("r", "ctrl+u", *"[/]", "enter")
        await until(lambda: notices(pilot.app))
        assert "The name [/]," in notices(pilot.app)[0]
        await pilot.press("r", "ctrl+u", *"小明", "enter")
        await see(pilot, "Welcome to Night Market, 小明.")
        await pilot.press("j")
        await see(pilot, "[/] can fill the free seats")


async def test_a_strange_host_cannot_reach_the_terminal(venue, tmp_path):
    async with in_lobby(venue, tmp_path) as pilot:
        odd = "\x1b]0;[/]\x07\x9b"
        sitters = [{"name": odd, "kind": "human"}]
        table = {"table": odd, "game": odd, "players": 3, "variants": [odd], "creator": odd, "started": False}
        lobby = {"type": "lobby", "tables": [table | {"seated": sitters}], "people": sitters, "people_count": 1}
        venue.host.table_manager.lobby.close()
        (ann,) = venue.host.players.present.values()
        ann.send(lobby | {"chat": [{"name": odd, "text": odd}]})
        await see(pilot, "]0;[/]")
        assert not any(find(pilot.app, control) for control in "\x1b\x07\x9b")
        await pilot.press("j")
        await until(lambda: notices(pilot.app))
        assert "is not installed here" in notices(pilot.app)[0]


async def test_again_opens_a_table_for_the_same_people(venue, tmp_path, auto_table):
    friend = await venue.player("bo", kind="human")
    await friend.create(variants=["ko"], bots=["random"])
    async with in_lobby(venue, tmp_path) as pilot:
        await see(pilot, "1 seat free")
        await pilot.press("j")
        await friend.play_out()
        (await finish(pilot)).dismiss("again")
        await see(pilot, "Waiting for 1 more player")
        await friend.join("2")
        assert (await friend.expect("start"))["variants"] == ["ko"]


async def test_quitting_gives_up_the_seat_at_once(venue, tmp_path):
    async with in_lobby(venue, tmp_path) as pilot:
        await pilot.press("n", "enter")
        await arrive(pilot, WaitingRoom)
        await pilot.press("ctrl+c")
    await until(lambda: not venue.host.table_manager.tables)


async def test_chat_has_a_backlog_and_mute(venue, tmp_path):
    bo = await venue.player("bo")
    bo.send("chat", text="[b]你好")
    await bo.expect("chat")
    async with in_lobby(venue, tmp_path, shows="bo: [b]你好") as pilot:
        await pilot.press(*"tpq", "enter", "escape")
        await see(pilot, "ann: pq")
        await pilot.press("m", "enter")
        await until(lambda: pilot.app.session.client.muted and not find(pilot.app, "你好"))
        await pilot.press("m", "enter")
        await see(pilot, "你好")


async def test_a_click_starts_a_chat_line_which_is_edited_as_at_the_table(venue, tmp_path):
    async with in_lobby(venue, tmp_path) as pilot:
        await click(pilot, "Press / to talk")
        await pilot.press(*"one two", "ctrl+w", "home", "delete", "O", "end", "!")
        await see(pilot, "Say: One !")
        assert pilot.app.cursor_position == (find(pilot.app, "!")[0] + 1, find(pilot.app, "!")[1])


async def test_every_key_of_the_lobby_can_be_typed_in_its_chat(venue, tmp_path):
    bo = await venue.player("bo")
    bo.send("lobby", watch=True)
    async with in_lobby(venue, tmp_path, shows="bo") as pilot:
        keys = ["and/or?", *(key for key, _binding in pilot.app.screen.active_bindings.items() if len(key) == 1)]
        await pilot.press("/", *"".join(keys), "enter", *"/mute bo", "enter")
        assert (await bo.expect("chat"))["text"] == "".join(keys)
        await until(lambda: pilot.app.session.client.muted)


async def test_a_table_that_removed_you_is_no_longer_offered(venue, tmp_path):
    bo = await venue.player("bo")
    bo.send("create", game="merchants", players=3)
    joined = await bo.expect("joined")
    async with in_lobby(venue, tmp_path, shows="Join bo") as pilot:
        await pilot.press("j")
        await see(pilot, "Waiting for 1 more")
        bo.send("remove", table=joined["table"], name="ann")
        await see(pilot, "removed you")
        await pilot.press("escape")
        await arrive(pilot, LobbyScreen)
        await until(lambda: not find(pilot.app, "Join bo"))


async def test_a_private_table_is_joined_by_code_and_removal_says_so(venue, tmp_path):
    bo = await venue.player("bo")
    bo.send("create", game="merchants", players=3, private=True)
    joined = await bo.expect("joined")
    venue.host.about = {"ssh": "ssh -p 2222 play@market"}
    async with in_lobby(venue, tmp_path) as pilot:
        await pilot.press("c", *joined["code"], "enter")
        await see(pilot, f"ssh -t -p 2222 play@market {joined['code']}")
        bo.send("remove", table=joined["table"], name="ann")
        await see(pilot, "removed you")


async def test_a_game_is_in_the_history_and_a_hammered_enter_starts_no_other(venue, tmp_path, auto_table, monkeypatch):
    monkeypatch.setattr("nightmarket.tui.widgets.type_ahead.PAUSE_SECONDS", 60)
    async with in_lobby(venue, tmp_path, pace=1) as pilot:
        await pilot.press("p")
        (await finish(pilot)).dismiss("leave")
        await arrive(pilot, LobbyScreen)
        await pilot.press("enter", "enter", "h")
        await see(pilot, "1 game")
        assert not venue.host.table_manager.tables


@pytest.mark.parametrize(("language", "word"), [("", "left early"), ("z", "中途離開")])
async def test_a_game_given_up_is_in_the_history_and_replays(venue, tmp_path, language, word):
    async with in_lobby(venue, tmp_path) as pilot:
        await pilot.press("p")
        (await arrive(pilot, TableScreen)).dismiss("leave")
        await arrive(pilot, LobbyScreen)
        await pilot.press(*language, "h")
        await see(pilot, word)
        await pilot.press("enter")
        await arrive(pilot, ReplayScreen)


async def test_quitting_just_as_a_game_comes_back_keeps_the_seat(venue):
    ann = await venue.player("ann")
    table = await ann.create(bots=["random", "random"])
    kept = Tokens()
    kept.keep(ann.welcome["token"], over_ssh=False)
    (await HostClient.open(partial(connect, Address("127.0.0.1", venue.port)), "ann", kept=kept)).close()
    await until(lambda: not any(player.session for player in venue.host.players.present.values()))
    assert (await venue.again(ann)).welcome["tables"] == [table]


async def test_a_failed_table_goes_on_at_the_same_screen_when_another_player_brings_it_back(venue, tmp_path):
    bo = await venue.player("bo")
    table_id = await bo.create(bots=["random"])
    async with in_lobby(venue, tmp_path) as pilot:
        pilot.app.session.client.join(table_id)
        table = await arrive(pilot, TableScreen)
        with venue.host.table_manager.tables[table_id].outbox.step():
            raise RuntimeError
        await until(lambda: table.pacer.failed)
        await venue.again(bo)
        await until(lambda: not table.pacer.failed)
        assert pilot.app.session.client.table == table_id


async def test_a_cut_connection_goes_on_at_the_same_screen_even_for_a_spectator(venue, tmp_path, idle_table):
    await venue.three_seated()
    async with Proxy(venue.port) as proxy, in_lobby(proxy, tmp_path, patience=20, shows="1 playing") as pilot:
        for key in "wp":
            await pilot.press(key)
            table = await arrive(pilot, AutoTable)
            assert (table.opening["seat"] is None, table.frames[0]["type"]) == (key == "w", "table")
            proxy.cut()
            await until(partial(table.heard, "start"))
            assert table.heard("reconnecting")
            table.dismiss("leave")
            await arrive(pilot, LobbyScreen)
        port, proxy.target = proxy.target, 0
        proxy.cut()
        await see(pilot, "Reconnecting")
        proxy.target = port
        await (await venue.player("di")).create()
        await see(pilot, "Join di")


async def test_quitting_mid_game_keeps_the_seat(venue, tmp_path, idle_table):
    async with in_lobby(venue, tmp_path, kept=KeptToken(tmp_path, "host", "ann")) as pilot:
        await pilot.press("p")
        first = await arrive(pilot, AutoTable)
        await pilot.press("ctrl+c")
    async with in_lobby(venue, tmp_path, kept=KeptToken(tmp_path, "host", "ann"), shows="") as pilot:
        assert (await arrive(pilot, AutoTable)).opening["table"] == first.opening["table"]


async def test_a_game_missed_shows_its_result_and_being_replaced_says_so(venue, tmp_path, idle_table):
    await venue.open(grace_seconds=0.01)
    away, stays = await venue.player("ann", kind="human"), await venue.player("bo")
    await away.join(await stays.create(bots=["random"]))
    away.close()
    await stays.play_out()
    kept = KeptToken(tmp_path, "host", "ann")
    kept.keep(away.welcome["token"], over_ssh=False)
    async with in_lobby(venue, tmp_path, kept=kept, patience=20, shows="") as pilot:
        assert (await finish(pilot)).opening["over"]
        await venue.again(away)
        await see(pilot, "connected again from somewhere else")


async def test_a_change_at_one_table_makes_only_its_row_again_and_keeps_the_scroll(venue, tmp_path):
    owner, watcher = await venue.player("owner", max_tables=20), await venue.player("watcher")
    tables = [await owner.create() for _ in range(20)]
    async with in_lobby(venue, tmp_path) as pilot:
        await see(pilot, "20 open")
        listed = pilot.app.screen.query_one("TableList")
        listed.scroll_to(y=10, animate=False, immediate=True)
        before = [option.prompt for option in listed.options]
        watcher.send("watch", table=tables[11])
        await see(pilot, "1 watching")
        assert [index for index, option in enumerate(listed.options) if option.prompt is not before[index]] == [11]
        assert listed.scroll_y == 10


async def test_the_interface_watches_a_game_that_comes_in_parts(venue, tmp_path, monkeypatch):
    monkeypatch.setattr("nightmarket.net.protocol.parts.MAX_FRAME_BYTES", 1500)
    owner = await venue.player("owner")
    table = await owner.create(players=6, bots=["random"] * 5)
    log = venue.host.table_manager.tables[table].game_runner.match.log
    while len(log.events) < 60:
        ask = await owner.expect("ask")
        owner.answer(ask, ask["legal"][0])
    async with in_lobby(venue, tmp_path) as pilot:
        await see(pilot, "1 playing")
        await pilot.press("w")
        screen = await arrive(pilot, TableScreen)
        await until(lambda: len(screen.pacer.history) > 20)
