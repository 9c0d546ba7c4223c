"""A class of 30 sends in bots through the real `ssh`, over three nights, each with a `kill -9`."""

import json
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from nightmarket.tournaments.config.league_file import read_league
from nightmarket.tournaments.league.home import LeagueHome
from tests.e2e.programs import NIGHTMARKET, HostProcess, all_ended, family_of, nightmarket
from tests.sandboxing import needs_sandbox
from tests.tournaments.helpers import wait_until
from tests.tournaments.league.leagues import bot_source, playing

LEAGUE = """
game = "pawnshop"
players = 4
anchors = ["steady", "random"]
members = "members.keys"
move_ms = 500
bank_ms = 0
"""
SOURCE_MARK = "a-line-of-a-members-source"
HONEST = bot_source(f"# {SOURCE_MARK}\nreturn self.rng.choice(legal)")
REFUSED = {"typo": "def decide(:", "hangs": bot_source("time.sleep(60)", "import time")}
# The check's tables have other names than a league's, so these pass it and break at night.
AT_NIGHT = "if not self.is_checked:\n    {}\nreturn legal[0]"
KNOWS_CHECK = "    def start(self, info):\n        self.is_checked = info['names'][0].islower()\n"
SET_ASIDE = {
    "crashes": bot_source(AT_NIGHT.format("os._exit(3)"), "import os") + KNOWS_CHECK,
    "stalls": bot_source(AT_NIGHT.format("os.close(1); time.sleep(60)"), "import os, time") + KNOWS_CHECK,
}
PRYING = """
import glob, socket, sys
found = []
for path in {files!r} + glob.glob({bots!r} + "/*/*"):
    try:
        if b"PRY" + b"ING" not in open(path, "rb").read() and not path.endswith("bot.toml"):
            found.append("REACHED " + path)
    except OSError:
        pass
try:
    socket.create_connection(("127.0.0.1", {port}), 1)
    found.append("REACHED the network")
except OSError:
    found.append("PRYING found nothing")
"""
# In every game, since the logs show only the latest, and one process plays many.
TELLS_FINDINGS = "print(found, file=sys.stderr)\nreturn legal[0]"


class School:
    def __init__(self, started, folder):
        self.started = started
        Path("autumn.toml").write_text(LEAGUE)
        Path("members.keys").touch()
        self.home = LeagueHome(read_league(Path("autumn.toml")), folder / "data")
        self.open_host()

    def open_host(self):
        self.host = self.started.enter_context(closing(HostProcess("--league", "autumn.toml")))

    def enrol(self, names):
        for name in names:
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", name, "-f", name], check=True)
            with open("members.keys", "a") as members:
                members.write(Path(f"{name}.pub").read_text())

    def ssh(self, name, *words, sent=b""):
        command = [*self.host.ssh_command("-i", name), "league", *words]
        return subprocess.run(command, input=sent, capture_output=True, timeout=300)

    def send(self, bots):
        """A bot is Python source, or an archive's bytes. Returns the names of those refused."""

        def send_one(name, bot):
            words, sent = (["--archive"], bot) if isinstance(bot, bytes) else ([], bot.encode())
            done = self.ssh(name, "submit", *words, sent=sent)
            assert done.returncode in (0, 1), (name, done)
            return {name: (done.stdout + done.stderr).decode()} if done.returncode else {}

        with ThreadPoolExecutor(2) as pool:
            return {name: why for refused in pool.map(send_one, bots, bots.values()) for name, why in refused.items()}

    def games(self):
        with self.home.read() as store:
            return store.count()

    def night(self, is_done, meanwhile=lambda: None):
        """Plays until `is_done`, is killed, and plays on."""
        before = self.games()
        run = self.started.enter_context(subprocess.Popen([*NIGHTMARKET, "league", "run", "autumn.toml"]))
        self.started.callback(run.kill)
        meanwhile()
        wait_until(lambda: run.poll() is not None or (self.games() > before and is_done()), 600)
        assert run.poll() is None
        family, stored = family_of(run), self.games()
        run.kill()
        assert all_ended(family) and (kept := self.games()) >= stored
        assert succeed("league", "run", "autumn.toml", "--games", 4) and self.games() == kept + 4

    def all_have_played(self):
        with self.home.read() as store:
            return {each.id for each in store.roster.playing()} <= store.totals().keys()


def succeed(*words):
    done = nightmarket(*words)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def starter_archive(language):
    succeed("bot", "new", f"{language}-bot", "--lang", language)
    return subprocess.run(["tar", "cz", f"{language}-bot"], capture_output=True, check=True).stdout


@needs_sandbox
@pytest.mark.timeout(1200)
def test_thirty_bots_over_three_nights_end_with_a_site_and_a_final(started, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    school, listener = School(started, tmp_path), started.enter_context(socket.create_server(("127.0.0.1", 0)))
    private = [str(tmp_path / name) for name in ("autumn.toml", "members.keys", "data/leagues/autumn/league.db")]
    pries = PRYING.format(files=private, bots=str(school.home.folder / "bots"), port=listener.getsockname()[1])
    js, java = starter_archive("js"), starter_archive("java")
    first = {f"py{n}": HONEST for n in range(10)} | {f"js{n}": js for n in range(7)} | {"java0": java}
    first |= REFUSED | SET_ASIDE | {"pries": bot_source(TELLS_FINDINGS, pries)}
    late = {f"late{n}": bot for n, bot in enumerate([HONEST, HONEST, HONEST, js, js, js, java])}
    assert len(first | late) == 30

    school.enrol(first)
    refused = school.send(first)
    assert refused.keys() == REFUSED.keys(), refused
    assert "SyntaxError" in refused["typo"] and "No move came" in refused["hangs"]
    school.night(lambda: not {f"{name} v1" for name in SET_ASIDE} & set(playing(school.home)))

    def latecomers():
        school.enrol(late)
        assert school.send(late | {"typo": HONEST, "py0": HONEST, "py1": REFUSED["typo"]}).keys() == {"py1"}

    school.night(school.all_have_played, latecomers)

    def kill_the_host_in_a_submission():
        copies = set((school.home.folder / "bots").iterdir())
        with ThreadPoolExecutor(1) as pool:
            sending = pool.submit(school.ssh, "py2", "submit", sent=REFUSED["hangs"].encode())
            wait_until(lambda: set((school.home.folder / "bots").iterdir()) - copies)
            family = family_of(school.host.process)
            school.host.close()
            assert sending.result().returncode and all_ended(family)  # no copy is swept while one is being checked
        school.open_host()
        assert not school.send({"crashes": HONEST})
        assert len(set((school.home.folder / "bots").iterdir()) - copies) == 1

    school.night(school.all_have_played, kill_the_host_in_a_submission)

    rows = {row["name"]: row for row in json.loads(school.ssh("py3", "results", "--json").stdout)["standings"]}
    assert rows.keys() == {*first, *late, "steady", "random"} - {"hangs"}
    assert {name for name, row in rows.items() if row["version"] > 1} == {"py0", "crashes"}
    assert {name for name, row in rows.items() if row["forfeits"]} == {"stalls"} and rows["stalls"]["set_aside"]
    logs = school.ssh("pries", "logs").stdout.decode()
    assert "PRYING found nothing" in logs and "REACHED" not in logs
    assert "PRYING" not in school.ssh("py3", "logs").stdout.decode()
    listener.setblocking(False)
    with pytest.raises(BlockingIOError):
        listener.accept()

    succeed("league", "publish", "autumn.toml", "site")
    site = b"".join(file.read_bytes() for file in Path("site").rglob("*") if file.is_file()).decode(errors="replace")
    with school.home.read() as store:
        assert not [text for text in (SOURCE_MARK, "PRYING", store.secret(), str(tmp_path)) if text in site]
    assert all(name in Path("site/index.html").read_text() for name in rows)

    succeed("league", "final", "autumn.toml", "final", "--top", 8)
    final = Path("final/final.toml")
    final.write_text(re.sub(r"deals = \d+", "deals = 1", final.read_text()))
    finalists = json.loads(succeed("tournament", "run", final, "--json"))["standings"]
    assert len(finalists) == 8 and all(row["games"] and not row["forfeits"] for row in finalists)
