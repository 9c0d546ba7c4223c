"""The manual's Python runs, its files load, and its conversation with a host can be had."""

import json
import re
import shutil
import socket
import tomllib
from random import Random

import pytest

from examples import socket_bot
from nightmarket import Bot
from nightmarket.ai.bots.bot_folder import read_bot_folder
from nightmarket.ai.bots.bot_spec import BotSpec
from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play
from nightmarket.games.catalogue import house_pack, installed_games, make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.match import Match
from nightmarket.games.records import replay
from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.protocol.game_frames import SeatFeed
from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tui.games.general.board import GeneralBoard
from tests.docs.manual import ROOT, blocks


def each(kind):
    distinct = {block.text: block.page for block in reversed(blocks(kind))}
    return pytest.mark.parametrize("text", distinct, ids=distinct.values())


@each("python")
def test_python_runs_and_its_bots_play_both_games(text):
    names = {"__name__": "manual"}
    exec(text, names)
    classes = [value for value in names.values() if isinstance(value, type) and value.__module__ == "manual"]
    assert classes or names.keys() & {"env", "envs"}
    for bot in classes:
        if issubclass(bot, GeneralBoard):
            board = bot(SeatFeed(Match(make_setup("merchants", 3), SeededChance(1)), "1", 0).start(list("abc"), 1))
            assert board.describe_event({"kind": "challenge", "seat": 1}).text == "b called it a lie!"
            continue
        assert issubclass(bot, Bot)
        for game in installed_games():
            seats = [lambda _game, bot=bot: bot(), load_bot("steady"), load_bot("steady")]
            assert play(make_setup(game, 3), seats, "manual").state.is_over()


@each("toml")
def test_toml_loads(text, tmp_path):
    path, content = tmp_path / "file.toml", tomllib.loads(text)
    if "spirits" in content:
        assert make_setup("pawnshop", 2, (), house_pack("pawnshop").content | content).pack.compound_set
        return
    if "skills" in content:
        assert make_setup("merchants", 3, (), house_pack("merchants").content | content).pack.skills[0].effects
        return
    if "command" in content:
        (tmp_path / "bot.toml").write_text(text)
        assert read_bot_folder(BotSpec(str(tmp_path))).command == tuple(content["command"])
        return
    if "entrant" not in content:
        path.write_text(text)
        assert HostSettings.load(path).motd == content["motd"]
        return
    is_whole = "game" in content
    path.write_text(text if is_whole else f'game = "merchants"\n[[entrant]]\nname = "other"\nbot = "steady"\n{text}')
    (tmp_path / "submissions").mkdir()
    shutil.copy(ROOT / "examples/my_bot.py", tmp_path / "submissions")
    shutil.copy(ROOT / "examples/my_bot.py", tmp_path)
    assert {entrant["name"] for entrant in content["entrant"]} <= {each.name for each in read_tournament(path).entrants}


@each("json")
def test_a_record_replays(text):
    record = json.loads(text)
    assert replay(record).moves == record["moves"]


def test_a_host_talks_as_the_protocols_example_does(host_process):
    (block,) = [block for block in blocks("") if block.can_run]
    with socket.create_connection(("127.0.0.1", host_process("--no-ssh").port), 40) as link, link.makefile("rwb") as io:
        heard = {}

        def answer():
            move = socket_bot.decide(heard["view"], heard["legal"], Random(0))
            return {"type": "move", "table": heard["table"], "ask": heard["ask"], "move": move}

        for arrow, kind, body in re.findall(r"^([→←]) (\w+) +(.*)", block.text, re.MULTILINE):
            keys = set(re.findall(r"(\w+):", body))
            if arrow == "→":
                frame = answer() if kind == "move" else json.loads(re.sub(r"(\w+):", r'"\1":', body)) | {"type": kind}
                assert keys == set(frame) - {"type"}
                socket_bot.send(io, frame)
                continue
            while (heard := socket_bot.receive(io))["type"] != kind:
                assert kind in ("ask", "result") and heard["type"] in ("ask", "cancel"), heard
                if heard["type"] == "ask":
                    socket_bot.send(io, answer())
            assert keys <= set(heard)
    assert heard["type"] == "result"
