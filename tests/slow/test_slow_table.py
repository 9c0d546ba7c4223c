"""A slow game's deadline passes while its host lies killed."""

import asyncio
import json
import subprocess
import sys
import time
from contextlib import contextmanager

from benchmarks.serving import HOST
from tests.net.clients import Client, until

SECONDS = 5


@contextmanager
def host_until_killed(data):
    with subprocess.Popen(
        [sys.executable, *HOST, f"--data={data}"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as host:
        try:
            yield json.loads(host.stdout.readline())["port"]
        finally:
            host.kill()


async def test_after_kill_9_one_deadline_stands_and_a_bot_plays_the_turn_whose_deadline_has_passed(tmp_path):
    table = {"game": "pawnshop", "players": 2, "bots": ["random"], "bot": "random"}
    with host_until_killed(tmp_path) as port:
        ann = await (await Client.open(port)).hello("ann", waiting_games=True, max_tables=2)
        for days in (3, SECONDS / 86400):
            await ann.create(**table, days=days)
            await ann.expect("ask")
        ann.send("waiting_games")
        soon, later = (await ann.catch_up())[-1]["games"]
    ann.close()
    await until(lambda: time.time() > soon["deadline"])
    with host_until_killed(tmp_path) as port:
        back = await (await Client.open(port)).hello("", token=ann.welcome["token"], waiting_games=True)
        async with asyncio.timeout(20):
            while (games := (await back.expect("waiting_games"))["games"])[0]["deadline"] == soon["deadline"]:
                pass
        assert later in games
        back.close()
