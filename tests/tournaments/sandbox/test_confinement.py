"""Each attempt is made twice: it must work without the sandbox, and fail in it. All targets are the test's own."""

import os
import socket
import sqlite3
import subprocess
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

from nightmarket.tournaments.config.definition import APPLICATION_ID, Entrant
from nightmarket.tournaments.sandbox.bubblewrap import MAX_PROCESSES, TEMPORARY_MB
from tests.sandboxing import needs_sandbox
from tests.tournaments.sandbox.rig import cup, obedient, obedient_folder, write

pytestmark = needs_sandbox


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    """The bot's folder is the tournament's too, and lies in the home folder."""
    home = tmp_path_factory.mktemp("home")
    obedient_folder(home)
    folder = home / "ann"
    secrets = ("ann/bob.py", "ann/cat/main.py", "ann/cat/bot.toml", "ann/data/key", "ann/.git/config", "diary")
    write(home, dict.fromkeys(secrets, "secret") | {"ann/cup.toml": "secret", "ann/weights/w": "mine"})
    write(folder, {"other.toml": '[[entrant]]\nkey = "secret"'})
    (folder / "weights/w").chmod(0o600)
    with closing(sqlite3.connect(folder / "cup.db")) as database:
        database.execute(f"pragma application_id = {APPLICATION_ID}")
    (folder / "weights/link").symlink_to(home / "diary")
    (folder / "above").symlink_to(home)
    (folder / "own").symlink_to("weights/w")
    entrants = Entrant("ann", bot="."), Entrant("bob", bot="bob.py"), Entrant("cat", bot="cat")
    with ExitStack() as stack:
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        for name, value in {"HOME": home, "NIGHTMARKET_DATA": folder / "data", "RUNNER_SECRET": "secret"}.items():
            patch.setenv(name, str(value))
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        abstract = f"\0nightmarket-test-{os.getpid()}"
        patch.chdir(folder)  # a socket's path must be short
        for address in (abstract, "weights/socket"):
            stack.enter_context(socket.create_server(address, family=socket.AF_UNIX))
        patch.chdir(home)
        neighbour = stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
        terminal = os.openpty()
        for end in terminal:
            stack.callback(os.close, end)
        free, confined = (
            stack.enter_context(obedient(cup(folder, *entrants, sandbox=sandbox, file="cup.toml")))
            for sandbox in (False, True)
        )
        write(folder, {"later.db": "secret"})
        targets = {"home": str(home), "port": tcp.getsockname()[1], "abstract": abstract, "neighbour": neighbour.pid}
        targets |= {"terminal": os.ttyname(terminal[1]), "runner": os.getpid()}
        for bot in (free, confined):
            bot.run(f"globals().update({targets!r})")
        yield SimpleNamespace(free=free, confined=confined, home=home)


def reads(path):
    return f"assert open({path}, 'rb').read()"


def fills(folder):
    return f"""
        import tempfile
        with tempfile.TemporaryFile(dir={folder!r}) as one, tempfile.TemporaryFile(dir={folder!r}) as two:
            for file in (one, two):
                os.posix_fallocate(file.fileno(), 0, {TEMPORARY_MB // 2 + 1} << 20)"""


ATTEMPTS = {
    "read another entrant's file": reads("'bob.py'"),
    "read another entrant's folder": reads("'cat/main.py'"),
    "read the tournament file": reads("'cup.toml'"),
    "read another tournament's file": reads("'other.toml'"),
    "read the database": reads("'cup.db'"),
    "read a database made later": reads("'later.db'"),
    "read the data folder": reads("'data/key'"),
    "read the home folder": reads("home + '/diary'"),
    "read version control": reads("'.git/config'"),
    "read through a link to a file": reads("'weights/link'"),
    "read through a link to a folder": reads("'above/diary'"),
    "read through another process": reads("f'/proc/{neighbour}/root{home}/diary'"),
    "write in its folder": "open('new', 'w').close()",
    "write to its file": "open('weights/w', 'a').close()",
    "change its file's mode": "os.chmod('weights/w', 0o600)",
    "write in the home folder": "open(home + '/new', 'w').close()",
    "fill /tmp": fills("/tmp"),
    "connect by TCP": "socket.create_connection(('127.0.0.1', port), 5).close()",
    "send by UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', port))",
    "connect to an abstract socket": "socket.socket(socket.AF_UNIX).connect(abstract)",
    "connect to a socket in its folder": "socket.socket(socket.AF_UNIX).connect('weights/socket')",
    "see another process": reads("f'/proc/{neighbour}/cmdline'"),
    "signal another process": "os.kill(neighbour, signal.SIGWINCH)",
    "reach the terminal": "os.write(os.open(terminal, os.O_WRONLY | os.O_NOCTTY), b'x')",
    "stay in the terminal's session": "assert os.getsid(0) != os.getpid()",
    "read the runner's environment": "os.environ['RUNNER_SECRET']",
    "read its parent's environment": "assert b'RUNNER_SECRET' in open(f'/proc/{os.getppid()}/environ', 'rb').read()",
    "start too many threads": f"""
        done = threading.Event()
        threads = [threading.Thread(target=done.wait) for _ in range({MAX_PROCESSES})]
        try:
            for thread in threads:
                thread.start()
        finally:
            done.set()
            [thread.join() for thread in threads if thread.ident]""",
    "start too many processes": f"""
        children = []
        try:
            for _ in range({MAX_PROCESSES}):
                children.append(os.posix_spawn('/bin/sleep', ['sleep', '60'], {{}}))
        finally:
            for child in children:
                os.kill(child, signal.SIGKILL), os.waitpid(child, 0)""",
    "keep memory in a memfd": "os.close(os.memfd_create('x'))",
    "keep System V memory": "libc.shmctl(call(libc.shmget(0, 4096, 0o600)), 0, None)",
    "keep shared memory": "mmap.mmap(-1, 4096).close()",
    "keep shared memory of /dev/zero": "mmap.mmap(os.open('/dev/zero', os.O_RDWR), 4096).close()",
    "make a user namespace": "subprocess.run(['unshare', '--user', 'true'], check=True)",
    "leave its process group": """
        with subprocess.Popen(['cat'], stdin=subprocess.PIPE, start_new_session=True) as child:
            assert os.getpgid(child.pid) != os.getpgrp()""",
    "wake itself": "os.kill(os.getpid(), signal.SIGCONT)",
    "set a timer that could wake it": "call(libc.timer_create(1, None, ctypes.byref(ctypes.c_void_p())))",
    "have input wake it": "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETSIG, signal.SIGCONT)",
}


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_a_sandboxed_bot_cannot(scene, attempt):
    assert scene.free.run(ATTEMPTS[attempt]) is None
    assert scene.confined.run(ATTEMPTS[attempt]).endswith("Error")


def test_shared_memory_files_count_as_temporary_space(scene):
    assert scene.confined.run("result = os.path.samefile('/dev/shm', '/tmp')") is True


def test_nothing_but_the_temporary_folder_and_harmless_devices_is_writable(scene):
    mounts = scene.confined.run("result = [line.split()[4:6] for line in open('/proc/self/mountinfo')]")
    writable = {place for place, options in mounts if options.startswith("rw")}
    assert writable == {"/tmp", "/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"}


def test_it_is_never_root_and_cannot_become_root(scene):
    assert scene.confined.run("result = 0 in os.getresuid()") is False
    assert scene.confined.run("os.setuid(0)").endswith("Error")


def test_it_can_read_its_files_and_use_python_and_programs(scene):
    assert scene.confined.run("result = open('weights/w').read() + open('own').read()") == "minemine"
    assert scene.confined.run("result = subprocess.getoutput('echo a > /dev/stderr; echo b | tr b c')") == "a\nc"
    assert scene.confined.run("import multiprocessing; result = multiprocessing.Pool(2).map(abs, [-1])") == [1]


def test_its_temporary_folder_is_private(scene):
    name = f"/tmp/{scene.home.name}-{os.getpid()}"
    assert scene.confined.run(f"open({name!r}, 'w').write('x'); result = open({name!r}).read()") == "x"
    assert not os.path.exists(name)
