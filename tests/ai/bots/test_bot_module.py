"""What works under `python my_bot.py` or `python -m team.bot` works as a bot."""

import subprocess
import sys

import pytest

from tests.tournaments.storage.test_bot_versions import write_tree

BOT = "\nfrom nightmarket import Bot\nclass Mine(Bot):\n    def decide(self, view, legal):\n        return pick()\n"
PICK = "def pick():\n    return 'picked'\n"
POOL = """import multiprocessing
def work(text):
    return text
def pick():
    with multiprocessing.get_context('spawn').Pool(1) as pool:
        return pool.apply_async(work, ['picked']).get(20)
"""
PICKLED = """from __future__ import annotations
import dataclasses, pickle, typing
@dataclasses.dataclass
class Weights:
    best: typing.ClassVar[str] = 'picked'
stored = pickle.loads(b'cMODULE\\nWeights\\n)R.')
def pick():
    return pickle.loads(pickle.dumps(stored)).best
"""
PACKAGE = {"team/__init__.py": "", "team/util.py": PICK}
CASES = {
    "relative import": ("team/bot.py", "from .util import pick", PACKAGE),
    "import by the package's name": ("team/bot.py", "from team.util import pick", PACKAGE),
    "sibling in a package": ("team/bot.py", "from util import pick", PACKAGE | {"util.py": "1 / 0"}),
    "relative, no __init__": ("team/bot.py", "from .util import pick", {"team/util.py": PICK}),
    "by name, no __init__": ("in/team/bot.py", "from team.util import pick", {"in/team/util.py": PICK}),
    "two levels up": ("team/deep/bot.py", "from ..util import pick", PACKAGE),
    "named as its package": ("team/team.py", "from team.util import pick", PACKAGE),
    "the package imports it": (
        "team/bot.py",
        "import team\nteam.runs += 1\npick = lambda: 'picked' * team.runs",
        {"team/__init__.py": "runs = 0\nfrom . import bot"},
    ),
    "the package itself": ("team/__init__.py", "from .util import pick", PACKAGE),
    "a package's own random.py": (
        "team/bot.py",
        "import colorsys\nfrom .colorsys import pick\ncolorsys.rgb_to_hsv",
        {"team/colorsys.py": PICK},
    ),
    "package data": (
        "team/bot.py",
        "from importlib.resources import files\npick = (files(__package__) / 'book').read_text",
        PACKAGE | {"team/book": "picked"},
    ),
    "module in the start folder": ("team/bot.py", "from common import pick", {"common.py": PICK}),
    "a sibling imports it": (
        "mine.py",
        "import near\nstate = []\ndef pick():\n    state.append('picked')\n    return near.mine.state[0]",
        {"near.py": "import mine"},
    ),
    "pickled by a trainer": ("mine.py", PICKLED.replace("MODULE", "mine"), {}),
    "pickled as a script": ("mine.py", PICKLED.replace("MODULE", "__main__"), {}),
    "spawned pool": ("sub/my-bot.py", POOL, {}),
    "spawned pool in a package": ("team/bot.py", POOL, PACKAGE),
    "own arguments": ("mine.py", f"import argparse\nargparse.ArgumentParser().parse_args()\n{PICK}", {}),
    "__file__ and __spec__": ("mine.py", f"assert __spec__.origin == __file__ and __name__ == 'mine'\n{PICK}", {}),
    "named as a standard module": ("json.py", "import json\npick = lambda: json.loads('\"picked\"')", {}),
    "a main guard": ("mine.py", f"{PICK}if __name__ == '__main__':\n    1 / 0", {}),
}
PLAY = """import sys
from nightmarket.ai.bots.registry import load_bot
print(load_bot(sys.argv[1])('merchants').decide({}, []))"""


@pytest.mark.parametrize(("file", "source", "others"), CASES.values(), ids=CASES)
def test_an_ordinary_program_is_a_bot(tmp_path, file, source, others):
    write_tree(tmp_path, others | {file: source + BOT})
    command = [sys.executable, "-P", "-c", PLAY, f"{file}:Mine"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert done.stdout == "picked\n", done.stderr[-2000:]
