import json
import textwrap
from contextlib import closing, contextmanager

from nightmarket.tournaments.config.definition import Entrant, Tournament
from nightmarket.tournaments.entrants.local_process import LocalProcess
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.formats.schedule import Fixture
from nightmarket.tournaments.run.referee import Job, Referee
from tests.tournaments.helpers import receive

HELLO = '{"type": "hello", "protocol": 1, "name": "x", "kind": "bot"}'
# A bot without Night Market, which starts quickly. It runs each `code` that it is sent, and says what came of it.
OBEDIENT = f"""\
import ctypes, json, mmap, os, signal, socket, subprocess, sys, threading, time
libc = ctypes.CDLL(None, use_errno=True)
def call(result):
    if result < 0:
        raise OSError(ctypes.get_errno(), "failed")
    return result
print('{HELLO}', flush=True)
for line in sys.stdin:
    if code := json.loads(line).get("code"):
        result = error = None
        try:
            exec(code)
        except (Exception, SystemExit) as raised:
            error = type(raised).__name__
        print(json.dumps(dict(type="result", result=result, error=error)), flush=True)
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text))
        if text.startswith("#!"):
            (folder / name).chmod(0o700)


def manifest(command, build=None):
    return f'frames = "json"\ncommand = {json.dumps(command)}\n' + (f"build = {json.dumps(build)}" if build else "")


def obedient_folder(folder, name="ann"):
    write(folder / name, {"bot.py": OBEDIENT, "bot.toml": manifest(["{python}", "-S", "bot.py"])})
    return Entrant(name, bot=name)


def cup(folder, *entrants, sandbox=True, **keys):
    return Tournament(
        name="cup", game="merchants", players=3, entrants=entrants, folder=str(folder), sandbox=sandbox, **keys
    )


class Obedient:
    def __init__(self, connection):
        self.connection = connection
        self.channel = connection.open()

    def send(self, code):
        self.connection.stopwatch()
        self.channel.send({"type": "ask", "code": textwrap.dedent(code)})

    def run(self, code):
        """What the code left in `result`, or the name of what it raised."""
        self.send(code)
        answer = receive(self.channel)
        return answer["error"] or answer["result"]


@contextmanager
def obedient(tournament, **options):
    with closing(LocalProcess(tournament, tournament.entrants[0], **options)) as connection:
        yield Obedient(connection)


def play_one(tournament, seats=(0, -1, -1)):
    fixture = Fixture(GameKey(*[0] * len(GameKey._fields)), seats, "t", "deal", (1, 2, 3))
    with closing(Referee()) as referee:
        return referee.play(Job(tournament, (fixture,)))[0].seats
