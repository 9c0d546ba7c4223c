"""Compiling a bot by the `build` of its `bot.toml`: once for each version of its files, and outside its folder."""

from __future__ import annotations

import fcntl
import os
import platform
import re
import shutil
import signal
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from subprocess import DEVNULL, STDOUT, Popen
from threading import Event
from typing import IO

from platformdirs import user_cache_path

from nightmarket.ai.programs.command_problems import command_problem
from nightmarket.ai.programs.folder_files import BUILD_FOLDER, files_under
from nightmarket.games.errors import BadInput, quoted
from nightmarket.net.protocol.plain_text import shown_lines

BUILD_SECONDS = 600
KEPT_SECONDS = 7 * 24 * 3600  # since a build was last used
SHOWN_BYTES = 3000
POLL_SECONDS = 0.05
_NOT_SOURCE = re.compile(r"\.(log|db(-\w+)?)$")  # these change all through a tournament


class BuildFailed(BadInput):
    def __init__(self, folder: Path, cause: str, output: str = "") -> None:
        super().__init__(f"{folder}: the bot cannot be built: {cause}.\n{output}".strip())
        self.cause = cause
        self.output = output


class Build:
    """It keeps to the version that it first built, so a file that the bot writes as it plays costs no new build."""

    def __init__(self, folder: Path, words: Sequence[str], stop: Event | None = None) -> None:
        """`words` is the build's command, or empty if the bot needs none."""
        self._folder = folder.resolve()
        self._words = list(words)
        self._stop = stop or Event()
        self._place: Path | None = None

    def ready(self, command: Sequence[str]) -> list[str]:
        """Build if need be, and return the command to run. Raises `BuildFailed`, or `InterruptedError` at `stop`."""
        if not self._words:
            return list(command)
        if self._place is None or not self._place.is_dir():
            self._place = self._find_or_build()
        return _filled_in(command, self._place)

    def made(self) -> Path | None:
        """The folder of what was built, once it is `ready`."""
        return None if self._place is None else self._place / "made"

    def _find_or_build(self) -> Path:
        cache, version = builds_folder(), self._version()
        place = cache / version
        try:
            place.mkdir(mode=0o700, parents=True, exist_ok=True)
            os.utime(place)
            with (place / "lock").open("w") as lock:
                self._await_lock(lock)
                try:
                    if not (place / "done").exists():
                        _remove_unused(cache)
                        self._run(place, lock)
                        (place / "done").touch()
                finally:  # closing would not do, if the build has left a server running
                    fcntl.flock(lock, fcntl.LOCK_UN)
        except InterruptedError:
            raise
        except OSError as error:
            cause = f"{cache}: {error.strerror}; set XDG_CACHE_HOME to a folder that can be written"
            raise BuildFailed(self._folder, cause) from None
        return place

    def _version(self) -> str:
        """Changes with the command, its program and the bot's files. No tool can set a file's ctime back."""
        files = sorted(str(file) for file in self._files() if not _NOT_SOURCE.search(file.name))
        parts: list[object] = [self._words, platform.machine()]
        for file in (shutil.which(self._words[0]) or "", *files):
            with suppress(OSError):
                status = os.stat(file)
                parts += [file, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        return sha256(ascii(parts).encode()).hexdigest()[:32]

    def _files(self) -> Iterable[Path]:
        return files_under(self._folder)

    def _await_lock(self, lock: IO[str]) -> None:
        while True:
            with suppress(BlockingIOError):
                return fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            self._pause()

    def _pause(self) -> None:
        if self._stop.wait(POLL_SECONDS):
            raise InterruptedError

    def _run(self, place: Path, lock: IO[str]) -> None:
        shutil.rmtree(place / "made", ignore_errors=True)
        (place / "made").mkdir()
        program, log = quoted(self._words[0], 200), place / "log"
        with log.open("wb") as output:
            status = self._execute(place, lock, output)
        if status is None:
            raise BuildFailed(self._folder, f"{program} took over {BUILD_SECONDS} seconds", _start_of(log))
        if status != 0:
            ended = f"exited with status {status}" if status > 0 else f"was killed by signal {-status}"
            raise BuildFailed(self._folder, f"{program} {ended}", _start_of(log))

    def _command(self, place: Path) -> list[str]:
        return _filled_in(self._words, place)

    def _execute(self, place: Path, lock: IO[str], log: IO[bytes]) -> int | None:
        """The build's status, or None if it took too long."""
        try:
            process = Popen(
                self._command(place),
                stdin=DEVNULL,
                stdout=log,
                stderr=STDOUT,
                cwd=self._folder,
                process_group=0,
                pass_fds=[lock.fileno()],  # if we are killed, the next build waits for this one's end
            )
        except OSError as error:
            cause = command_problem(self._words[0], str(self._folder)) or error.strerror
            raise BuildFailed(self._folder, f"cannot run {quoted(self._words[0], 200)}: {cause}") from None
        try:
            deadline = time.monotonic() + BUILD_SECONDS
            while (status := process.poll()) is None and time.monotonic() < deadline:
                self._pause()
        finally:
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        return status


def builds_folder() -> Path:
    return user_cache_path("nightmarket", appauthor=False) / "builds"


def _filled_in(words: Iterable[str], place: Path) -> list[str]:
    return [word.replace(BUILD_FOLDER, str(place / "made")) for word in words]


def _start_of(log: Path) -> str:
    """A compiler's first error is the one to read."""
    with log.open("rb") as opened:
        start = "\n".join(shown_lines(opened.read(SHOWN_BYTES).decode(errors="replace")))
        return f"{start}\n[the rest is in {log}]" if opened.read(1) else start


def _remove_unused(cache: Path) -> None:
    for place in cache.iterdir():
        with suppress(OSError):
            if time.time() - place.stat().st_mtime > KEPT_SECONDS:
                (place / "done").unlink(missing_ok=True)
                shutil.rmtree(place)
