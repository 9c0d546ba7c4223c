import json
import os
import shutil
import socket
import subprocess
import sys
import tarfile
from io import BytesIO
from types import SimpleNamespace

import psutil
import pytest
from msgspec.structs import replace

from nightmarket.games.catalogue import make_setup
from nightmarket.games.errors import BadInput
from nightmarket.tournaments.cluster import bundle
from nightmarket.tournaments.cluster import pool as cluster
from nightmarket.tournaments.cluster.pool import ClusterPool
from nightmarket.tournaments.config.definition import Entrant
from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tournaments.league.standings import league_standings
from nightmarket.tournaments.league.submission import submit
from nightmarket.tournaments.tuning.definition import define_tuning
from nightmarket.tournaments.tuning.ranges import read_ranges
from nightmarket.tournaments.tuning.runner import run_tuning
from tests.sandboxing import needs_sandbox
from tests.tournaments.config.test_gathering import BOT, FOLDER
from tests.tournaments.helpers import (
    EXAMPLES,
    SHORT_LEAD,
    cli,
    is_running,
    outcomes,
    play,
    stored,
    wait_until,
    write_bot,
    write_file,
)
from tests.tournaments.league.leagues import bot_source, make_home
from tests.tournaments.run.test_referee import job_of, league_of
from tests.tournaments.storage.test_bot_versions import write_tree
from tests.tournaments.tuning.bots import AIMED

# Dask's command line, which here may not so much as name another address than loopback.
DASK = """
import os, sys
def guard(event, args):
    if event in ("socket.connect", "socket.bind") and isinstance(args[1], tuple) and args[1][0] != "127.0.0.1":
        print("left loopback:", event, args[1], file=sys.stderr, flush=True)
        os._exit(9)
sys.addaudithook(guard)
from dask.__main__ import main
main()
"""
PRIVATE = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """A scheduler's address, and a way to start a worker. It has one already."""
    folder = tmp_path_factory.mktemp("dask")
    environment = os.environ | {"HOME": str(folder), "DASK_TEMPORARY_DIRECTORY": str(folder)}
    started = []

    def start(*words):
        started.append(subprocess.Popen([sys.executable, "-c", DASK, *words, *PRIVATE], cwd=folder, env=environment))
        return started[-1]

    def add_worker():
        return start("worker", address, "--nthreads", "1", "--no-nanny")

    try:
        start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        file = folder / "scheduler.json"
        wait_until(lambda: file.exists() and file.read_text().endswith("}"), 60)
        address = json.loads(file.read_text())["address"]
        add_worker()
        yield address, add_worker
    finally:
        for process in started:
            process.kill()
            process.wait()


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 60)


def noting_bot(folder, notes):
    """It imports a neighbour, and leaves a file named by its process's id, holding its own path."""
    notes.mkdir()
    (folder / "beside.py").write_text("def choose(rng, legal):\n    return rng.choice(legal)\n")
    note = f"if self.asked == 1: open({str(notes)!r} + f'/{{os.getpid()}}', 'w').write(__file__)"
    return write_bot(folder, f"{note}\nself.note(legal[0])\nimport beside\nreturn beside.choose(self.rng, legal)")


def test_a_cluster_gives_the_local_results_though_a_worker_is_killed(dask, tmp_path, monkeypatch):
    monkeypatch.setattr("nightmarket.tournaments.run.dispatch.AHEAD_FOR_EACH_WORKER", SHORT_LEAD)
    address, add_worker = dask
    home, notes = tmp_path / "home", tmp_path / "notes"
    home.mkdir()
    shutil.copy(EXAMPLES / "socket_bot.py", home)
    command = 'command = ["{python}", "socket_bot.py", "--stdio"]'
    path = write_file(home, "deals = 10\nmove_ms = 20000", mine=noting_bot(home, notes), other=command)
    doomed = add_worker()
    with ClusterPool(address, read_tournament(path)) as pool:
        pool._client.wait_for_workers(2, timeout=60)
        pool._count_threads()
        killed_at = []

        def kill_once_it_plays(progress):
            playing = {int(note.name) for note in notes.iterdir()}
            if not killed_at and playing & {child.pid for child in psutil.Process(doomed.pid).children(True)}:
                doomed.kill()
                killed_at.append(progress.played)

        play(path, tmp_path / "cluster.db", pool=pool, on_progress=kill_once_it_plays)
    assert killed_at[0] < 30
    copies = {int(note.name): note.read_text() for note in notes.iterdir()}
    assert len(copies) == 2, "one process on each worker plays all its jobs"
    assert not any(file.startswith(str(home)) for file in copies.values())
    wait_until(lambda: not any(map(is_running, copies)))
    play(path, tmp_path / "local.db")
    assert len(outcomes(tmp_path / "local.db")) == 30
    assert outcomes(tmp_path / "cluster.db") == outcomes(tmp_path / "local.db")
    far, near = ([s.notes for game in stored(tmp_path / db) for s in game.seats] for db in ("cluster.db", "local.db"))
    assert far == near and sum(map(bool, far)) == 30


def test_a_killed_runner_leaves_no_bot_on_the_workers(dask, tmp_path):
    notes = tmp_path / "notes"
    path = write_file(tmp_path, "deals = 100000", mine=noting_bot(tmp_path, notes), dice='bot = "random"')
    command = [sys.executable, "-P", "-m", "nightmarket", "tournament", "run", path, "--scheduler", dask[0]]
    with subprocess.Popen(command) as runner:
        try:
            wait_until(lambda: any(notes.iterdir()) or runner.poll() is not None, 90)
        finally:
            runner.kill()
    (note,) = notes.iterdir()
    wait_until(lambda: not is_running(note.name))


def test_an_entrant_that_cannot_start_on_a_worker_stops_the_run(dask, tmp_path):
    (tmp_path / ".unsent").touch()
    line = write_bot(tmp_path, "pass")
    with (tmp_path / "mine.py").open("a") as file:
        file.write("open('.unsent')\n")
    path = write_file(tmp_path, mine=line, dice='bot = "random"')
    with ClusterPool(dask[0], read_tournament(path)) as pool, pytest.raises(BadInput, match=r"worker at .*'mine'"):
        play(path, pool=pool)


def test_no_scheduler_and_no_dask_are_explained(tmp_path, monkeypatch):
    tournament = read_tournament(write_file(tmp_path))
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(BadInput, match="no Dask scheduler answers"):
            ClusterPool(f"127.0.0.1:{deaf.getsockname()[1]}", tournament)
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(BadInput, match="cluster extra"):
        ClusterPool("", tournament)


def test_nothing_imports_dask_by_default():
    script = "import sys, nightmarket.cli, nightmarket.tournaments.cluster.pool, nightmarket.tournaments.run.runner\n"
    script += "assert not {'dask', 'distributed'} & set(sys.modules)"
    subprocess.run([sys.executable, "-P", "-c", script], check=True, timeout=60)


def test_a_scheduler_beyond_local_networks_is_refused_before_any_connection(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_connect", lambda address: pytest.fail("it connected"))
    with pytest.raises(BadInput, match="use a tls:// address"):
        ClusterPool("tcp://203.0.113.5:8786", read_tournament(write_file(tmp_path)))


def test_the_bundle_holds_no_seed_key_path_or_private_file_and_is_bounded(tmp_path, monkeypatch):
    mine = write_bot(tmp_path, "wanted = 'weights.db', 'cup.toml', 'cup.db', '../', '.env'")
    play(write_file(tmp_path, mine=mine, dice='bot = "random"'))
    path = write_file(tmp_path, seed=987654321, mine=mine, far='remote = true\nkey = "hunter2"')
    (tmp_path / "weights.db").write_bytes(bytes(5000))
    for private in ("grades.csv", ".env"):
        (tmp_path / private).touch()
    tournament = read_tournament(path)
    files = bundle.files_to_send(tournament, tournament.entrants[0])
    packed = bundle.pack_files(tournament, files)
    with tarfile.open(fileobj=BytesIO(packed.archive)) as archive:
        assert set(archive.getnames()) == {"mine.py", "weights.db"}
    sent = repr((packed.folder, bundle.portable(read_tournament(path))))
    assert not [secret for secret in ("987654321", "hunter2", tmp_path.name) if secret in sent]
    monkeypatch.setattr(bundle, "MAX_BYTES", 4000)
    with pytest.raises(BadInput, match=r"too much to send.*weights.db"):
        bundle.pack_files(tournament, files)


def test_a_bot_is_tuned_on_a_cluster_as_it_is_here(dask, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "aimed.py").write_text(AIMED)
    ranges, setup = read_ranges(["aim=0.55..0.85"]), make_setup("merchants", 3)
    tuning = define_tuning("aimed.py", ranges, "steady", setup, move_ms=20_000, seed=1)
    with ClusterPool(dask[0], tuning.tournament) as pool:
        finding, faults = run_tuning(tuning, 20, tmp_path / "cluster.db", pool=pool)
    assert finding.settings_mattered and not faults
    assert finding == run_tuning(tuning, 20, tmp_path / "local.db", workers=1)[0]


PRYING = """
import glob, sys
print(sorted(path[-7:] for path in glob.glob("../../../*/bots/*/main.py")), file=sys.stderr)
"""


@needs_sandbox
def test_a_league_sends_bots_as_they_first_play_and_they_stay_apart(dask, tmp_path):
    write_tree(tmp_path / "bots", {f"{name}/bot.toml": FOLDER for name in ("a", "b", "typo")})
    write_tree(tmp_path / "bots", {"a/main.py": BOT, "b/main.py": PRYING + BOT, "typo/main.py": "def ("})
    league = replace(league_of(2000), folder=str(tmp_path), sandbox=True, move_ms=30_000)
    joined = [Entrant("a", "bots/a"), Entrant("typo", "bots/typo"), Entrant("b", "bots/b")]
    joined.append(Entrant("free", "bots/b", sandbox=False))
    with ClusterPool(dask[0], league) as pool:
        later = replace(league, entrants=(*league.entrants, *joined))
        games = pool.submit(job_of(later, (2000, 2001), (2002, 2003))).result(120)
        assert len(pool._client.get_metadata(pool._name)) == 3
    seats = {later.entrant(seat.entrant).name: seat for game in games for seat in game.seats}
    assert [name for name, seat in seats.items() if seat.forfeit] == ["typo"]
    assert [seats[name].output.count("main.py") for name in ("b", "free")] == [1, 3]


def test_a_worker_without_the_sandbox_refuses(tmp_path, monkeypatch):
    from nightmarket.tournaments.cluster.dask_plugins import BotFilesPlugin

    monkeypatch.setenv("PATH", str(tmp_path))
    plugin = BotFilesPlugin("run")
    plugin.setup(SimpleNamespace(address="tcp://far", state=SimpleNamespace(nthreads=1), local_directory=tmp_path))
    with pytest.raises(BadInput, match=r"on the worker at tcp://far, a bot must run in the sandbox"):
        plugin.play(job_of(replace(league_of(1), sandbox=True), (0,)), {0: "0"})


@needs_sandbox
def test_a_league_is_run_on_a_cluster(dask, tmp_path):
    home = make_home(tmp_path, "players = 2", sandbox=True)
    (tmp_path / "mine.py").write_text(bot_source())
    submit(home, "ann", str(tmp_path / "mine.py"))
    file = tmp_path / "autumn.toml"
    done = cli("--data", tmp_path / "data", "league", "run", file, "--games", 2, "--scheduler", dask[0])
    assert done.returncode == 0, done.stderr
    with home.read() as store:
        assert [(row.games, row.forfeits) for row in league_standings(store).standings] == [(2, 0)] * 2
