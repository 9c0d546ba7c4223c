"""A run as a process of its own, which outlives the interface."""

from __future__ import annotations

import fcntl
import os
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Thread

from nightmarket.games.errors import BadInput
from nightmarket.games.files.private import hide_from_others, make_private_database
from nightmarket.tui.i18n.language import _

COMMAND = (sys.executable, "-P", "-m", "nightmarket", "tournament")
LOG_BYTES = 16 * 1024


def sidecar_file(database: Path, kind: str) -> Path:
    return Path(f"{database.resolve()}-{kind}")


@dataclass
class RunLauncher:
    data: Path
    bind: str | None
    workers: int

    @property
    def folder(self) -> Path:
        return self.data / "tournaments"

    def start(self, file: Path, database: Path, no_limit: bool = False) -> subprocess.Popen[bytes]:
        command = [*COMMAND, "run", str(file), "--db", str(database), "--workers", str(self.workers)]
        command += ["--data", str(self.data), *(["--bind", self.bind] if self.bind else [])]
        command += ["--no-limit"] * no_limit
        if is_running(database):
            raise BadInput(_("{path}: it is already running.").format(path=database))
        try:
            make_private_database(database)
            for kind in ("pid", "log"):  # the log shows the remote entrants' keys
                sidecar_file(database, kind).touch(0o600)
                hide_from_others(sidecar_file(database, kind))
            with sidecar_file(database, "pid").open("a") as claim:
                # The run holds this lock as its standard input, so the id counts for just as long as the run lives.
                fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
                claim.truncate(0)
                with sidecar_file(database, "log").open("w") as log:
                    child = subprocess.Popen(
                        command,
                        stdin=claim,
                        stdout=subprocess.DEVNULL,
                        stderr=log,
                        start_new_session=True,
                        preexec_fn=_heed_interrupts,
                    )
                claim.write(str(child.pid))
        except OSError as error:
            raise BadInput(f"{error.filename or database}: {error.strerror}") from None
        Thread(target=child.wait, daemon=True).start()
        return child


def _heed_interrupts() -> None:
    """`stop` sends SIGINT, which a child of a script's background job would otherwise ignore."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def is_running(database: Path) -> bool:
    return was_started_here(database) or _is_held(sidecar_file(database, "lock"))


def was_started_here(database: Path) -> bool:
    """Whether a run that this screen started, now or before the interface last closed, is still going."""
    return _is_held(sidecar_file(database, "pid"))


def stop(database: Path) -> None:
    with suppress(OSError, ValueError):
        if was_started_here(database) and (pid := int(sidecar_file(database, "pid").read_text())) > 1:
            os.kill(pid, signal.SIGINT)


def log_tail(database: Path) -> str:
    """The end of what the last run started here wrote to standard error."""
    try:
        with sidecar_file(database, "log").open("rb") as log:
            log.seek(max(0, log.seek(0, os.SEEK_END) - LOG_BYTES))
            return log.read().decode(errors="replace").strip()
    except OSError:
        return ""


def write_report(database: Path) -> Path:
    page = database.with_name(database.name.removesuffix(".db") + ".html")
    command = [*COMMAND, "report", "--db", str(database), str(page)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
    if done.returncode:
        raise BadInput(done.stderr)
    return page


def _is_held(lock: Path) -> bool:
    try:
        with lock.open() as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
