"""The manual's shell blocks, typed into one folder as a reader would type them. A repeated command runs once."""

import re
import shlex
import shutil
import subprocess
import sys
from contextlib import closing, redirect_stdout
from io import StringIO
from pathlib import Path

import pytest

from nightmarket.cli.commands import app
from tests.docs.manual import ROOT, blocks, shell_lines
from tests.e2e.programs import NIGHTMARKET, WAIT, HostProcess, Terminal, nightmarket

# What a command that keeps running shows first.
FIRST_SCREENS = {
    r"nightmarket$": "Learn to play",
    r"nightmarket play ": "i Hint",
    r"nightmarket replay ": "Play from here",
    r"nightmarket join |ssh ": "Welcome to Night Market",
    r"nightmarket bot run (?!.*--tournament)": "Waiting",
}
# These start no processes, and importing what they need anew would take longer than they do.
IN_PROCESS = r"nightmarket (pack (new|check|list)|tournament (debug .*--move|logs|report)) "
CUT_SHORT = {
    "tournament tune": " --games 20 --workers 1",
    "pack balance": " --games 20",
    "tournament compare": " --max-deals 2",
    "tournament run": " --workers 1",
}
LINES = [line for line in shell_lines() if line.can_run]
BACKUP = [line for line in LINES if line.page == "docs/hosting/backups.md"]


def with_one_deal(tournament):
    return re.sub(r"deals = \d+", "deals = 1", tournament)


class Reader:
    def __init__(self, started, folder):
        self.started, self.folder = started, folder
        self.host = None
        self.done = set()
        self.stand_ins = {r" > \S+$": "", "deal0003": "deal0001"}
        shutil.copytree(ROOT / "examples", folder / "examples")
        for file in (folder / "examples").glob("*.toml"):
            file.write_text(with_one_deal(file.read_text()))
        (folder / "tests").symlink_to(ROOT / "tests")

    def own_data(self):
        return self.folder / f"data-{len(self.done)}"

    def type(self, words):
        command = " ".join(words)
        for written, stand_in in self.stand_ins.items():
            command = re.sub(written, stand_in, command)
        command += "".join(cut for start, cut in CUT_SHORT.items() if start in command)
        if command not in self.done:
            self.done.add(command)
            self.run(command)

    def run(self, command):
        program, *words = command.split()
        assert program in ("nightmarket", "ssh"), "these tests do not know how to run this"
        if words[:1] == ["host"]:
            self.open_host(words[1:])
        elif shown := next((text for start, text in FIRST_SCREENS.items() if re.match(start, command)), None):
            self.see(shown, self.ssh(words) if program == "ssh" else [*NIGHTMARKET, *self.on_loopback(words)])
        elif re.match(IN_PROCESS, command):
            with redirect_stdout(StringIO()) as printed:
                assert not app(words, standalone_mode=False)
            assert printed.getvalue()
        else:
            done = nightmarket(*self.on_loopback(words))
            assert done.returncode == 0 and done.stdout, done.stdout + done.stderr

    def on_loopback(self, words):
        for before, word in zip(["", *words], words, strict=False):
            if before in ("join", "--connect", "--scheduler"):
                assert re.fullmatch(r"(ssh://play@)?127\.0\.0\.1:\d+", word), "this address needs a stand-in"
        return words

    def ssh(self, words):
        assert words == ["-p", "2222", "play@HOST"]
        return self.host.ssh_command()

    def see(self, shown, command):
        with closing(Terminal(command, NIGHTMARKET_DATA=str(self.own_data()))) as terminal:
            terminal.wait_for(shown)

    def open_host(self, options):
        """The first stays open, for the commands that connect."""
        if self.host is not None:
            HostProcess(*options, "--data", self.own_data()).close()
            return
        self.host = self.started.enter_context(closing(HostProcess(*options, "--data", self.folder / "host")))
        self.stand_ins |= {
            r"ssh://play@\S+:2222": f"ssh://play@127.0.0.1:{self.host.ssh_port}",
            r"(?<=join )(HOST|192\.168\.1\.20)|(HOST|localhost):7420": self.host.address,
            "SHA256:…": re.search(r"SHA256:\S+", self.host.printed)[0],
        }

    def play_friday(self, remote_entrant):
        """The tournament that docs/tournaments/running.md shows and other pages look into, with its entrants' files."""
        (text,) = [block.text for block in blocks("toml") if 'name = "friday"' in block.text]
        Path("friday.toml").write_text(f'port = 0\nmove_ms = 30000\n{with_one_deal(text)}key = "SECRET"\n')
        shutil.copy("examples/my_bot.py", ".")
        Path("bot").write_text(f"#!/bin/sh\nexec {shlex.quote(sys.executable)} examples/socket_bot.py --stdio\n")
        Path("bot").chmod(0o755)
        command = [*NIGHTMARKET, "tournament", "run", "friday.toml", "--workers", "1"]
        run = self.started.enter_context(
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        )
        self.started.callback(run.kill)
        port = next(found[1] for line in run.stdout if (found := re.search(r"Waiting on port (\d+)", line)))
        self.stand_ins["HOST:7421"] = f"127.0.0.1:{port}"
        self.type(remote_entrant)
        printed = run.communicate(timeout=WAIT)[0]
        assert run.returncode == 0, printed
        Path("friday.db").symlink_to(self.folder / "data/tournaments/friday.db")


@pytest.mark.timeout(400)
def test_every_command_runs(started, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reader = Reader(started, tmp_path)
    reader.play_friday(next(line.words for line in LINES if "--tournament friday" in line.text))
    for line in LINES:
        if line not in BACKUP:
            print(f"{line.page}: {line.text}")  # a failure shows which it was
            reader.type(line.words)
    assert {path.name for path in tmp_path.glob("*.html")} == {"example.html", "friday.html"}


def test_a_running_host_is_backed_up_and_restored(host_process, tmp_path):
    def type(lines):
        script = f'nightmarket() {{ {shlex.join(NIGHTMARKET)} "$@"; }}\n' + "\n".join(line.text for line in lines)
        script = script.replace("/var/lib/nightmarket", "data").replace("/srv/backup", "backup")
        subprocess.run(["sh", "-ec", script], cwd=tmp_path, check=True)

    def key(host):
        return re.search(r"SHA256:\S+", host.printed)[0]

    host = host_process()
    type(BACKUP[:1])
    host.close()
    type(BACKUP[1:])
    assert key(host_process()) == key(host)
