import re
import time

import pytest

from nightmarket.games.catalogue import installed_games, make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.match import Match
from nightmarket.net.protocol.game_frames import SeatFeed
from nightmarket.tui.games.loading import make_board
from nightmarket.tui.screens.lobby.screen import LobbyScreen
from nightmarket.tui.screens.table.hints import HintProvider
from nightmarket.tui.screens.table.screen import TableScreen
from tests.e2e.conftest import started, terminal  # noqa: F401
from tests.e2e.programs import NIGHTMARKET, WAIT
from tests.games.suite import finished, positions
from tests.net.clients import until
from tests.tui.driving import arrive, in_lobby
from tests.tui.table_keys import next_key


@pytest.mark.parametrize("game", installed_games())
def test_any_plan_can_be_put_in_a_sentence_with_a_reason(game):
    setup = make_setup(game, 3, installed_games()[game].variants)
    for seed in range(3):
        moves = finished(setup, seed).moves
        for match in positions(setup, seed):
            if match.state.actor == 0:
                plan = []
                for entry in moves[len(match.moves) :]:
                    plan.append(entry[2:])
                    if not plan[-1].startswith("place"):
                        break
                board = make_board(SeatFeed(match, "1", 0).start(["ann", "bo", "cy"], 1))
                sentence = board.advice(match.state.view(0), plan)
                assert sentence.endswith(".")
                assert any(joint in sentence for joint in (";", ":", ", to "))


@pytest.mark.parametrize("game", installed_games())
def test_a_key_gives_a_hint_in_a_solo_game(terminal, game):  # noqa: F811
    player = terminal([*NIGHTMARKET, "play", game])
    # A bot's challenge may close the question, and its hint with it, so each new question gets the key.
    deadline = time.monotonic() + WAIT
    while not re.search("Hint: [a-z]+", player.text):
        assert time.monotonic() < deadline, player.text
        if next_key(player.text) not in (None, "space") and "Thinking" not in player.text:
            player.type("i")
        player.read(1)


async def test_a_hint_goes_on_from_the_steps_drafted(monkeypatch):
    feed, asked = SeatFeed(Match(make_setup("pawnshop"), SeededChance(1)), "1", 0), []
    start = feed.start(["ann", "bo", "cy"], 1)
    board = make_board(start)
    monkeypatch.setattr(board, "drafted", lambda: ["buy 3"])

    async def think(bot, start, events, view, on_wait):
        asked.append(view)
        return {"moves": ["end"]}

    assert "end your turn" in await HintProvider(start, think).advise(board, feed.ask(1, None))
    assert (asked[0]["goods"][2], asked[0]["seats"][0]["coins"]) == (None, 3)


async def test_at_a_host_hints_are_only_for_someone_alone_with_built_in_bots(venue, tmp_path):
    async with in_lobby(venue, tmp_path) as pilot:
        await pilot.press("2")
        table = await arrive(pilot, TableScreen)
        await until(lambda: table.pacer.is_asking)
        assert (await table.hint_provider.advise(table.board, table.pacer.ask)).startswith("Hint: ")
        table.dismiss("leave")
        for kind in ("bot", "human"):
            await arrive(pilot, LobbyScreen)
            rival = await (await venue.stranger()).hello(f"a {kind}", kind)
            pilot.app.session.client.join(await rival.create(game="pawnshop", players=2))
            table = await arrive(pilot, TableScreen)
            assert table.hint_provider is None
            table.dismiss("leave")
