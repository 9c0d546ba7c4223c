"""A `build` that runs in the sandbox. It writes to a temporary folder, which is then copied to the cache."""

from __future__ import annotations

import os
import shutil
import stat
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from os.path import isdir
from pathlib import Path
from threading import Event
from typing import IO

from nightmarket.ai.programs import build
from nightmarket.ai.programs.build import Build, BuildFailed
from nightmarket.ai.programs.command_problems import not_installed
from nightmarket.games.errors import quoted
from nightmarket.tournaments.entrants.channel import Channel
from nightmarket.tournaments.entrants.sandboxed_process import SandboxedProcess
from nightmarket.tournaments.sandbox.bubblewrap import Confinement
from nightmarket.tournaments.sandbox.view import FileView

BUILD_MB = 512
"""For what it makes, and as much again for its temporary files."""
BUILD_MEMORY_MB = 2048
"""Or `memory_mb`, if that is more."""
MAX_MADE_FILES = 20_000
KEPT_LOG_BYTES = 1 << 20
# Popen cannot join two streams that the supervisor has been given, so a shell does.
_JOIN_OUTPUT = ("/bin/sh", "-c", 'exec "$@" 2>&1 </dev/null', "build")


class SandboxedBuild(Build):
    def __init__(self, folder: Path, words: Sequence[str], stop: Event, view: FileView, memory_mb: int) -> None:
        super().__init__(folder, words, stop)
        self._view = view
        self._memory_mb = max(memory_mb, BUILD_MEMORY_MB)

    def _version(self) -> str:
        """Never that of a build outside the sandbox, which may have read anything."""
        return f"sandboxed-{super()._version()}"

    def _files(self) -> Iterator[Path]:
        for path in (*self._view.shown, *self._view.links):
            if path.is_relative_to(self._folder):
                yield from _paths_under(path) if isdir(path) and not path.is_symlink() else [path]

    def _execute(self, place: Path, lock: IO[str], log: IO[bytes]) -> int | None:
        way_there, program = FileView(), self._words[0]
        made = way_there.follow(place / "made")
        if os.sep not in program and shutil.which(program, path=self._view.environment["PATH"]) is None:
            raise BuildFailed(self._folder, f"cannot run {quoted(program, 200)}: {not_installed(program)}")
        confinement = Confinement(self._view | way_there, self._folder, BUILD_MB, made)
        try:
            child = SandboxedProcess([*_JOIN_OUTPUT, *self._command(place)], confinement, self._memory_mb)
        except OSError as error:
            raise BuildFailed(self._folder, f"cannot run {quoted(program, 200)}: {error.strerror}") from None
        with closing(child):
            try:
                has_ended = self._follow(child, log)
            except BaseException:
                child.end()
                raise
            status = child.end(1 if has_ended else 0)
            if child.memory_cap.was_exceeded:
                raise BuildFailed(self._folder, f"it used over {self._memory_mb:,} MB of memory")
            if status == 0:
                self._copy(child.sandbox.output(), made)
        return status

    def _follow(self, child: SandboxedProcess, log: IO[bytes]) -> bool:
        """Keep the start of its output. False if its time runs out."""
        pipes = Channel(child.stdout.fileno(), child.stdin.fileno())
        deadline = time.monotonic() + build.BUILD_SECONDS
        while not pipes.ended and time.monotonic() < deadline:
            if self._stop.is_set():
                raise InterruptedError
            pipes.await_input(build.POLL_SECONDS)
            log.write(pipes.unread[: KEPT_LOG_BYTES - log.tell()])
            pipes.unread.clear()
        return pipes.ended

    def _copy(self, source: Path, made: Path) -> None:
        """Nothing of the build still runs. Sizes are added up again, for files that are sparse or have many names."""
        size = 0
        try:
            for count, path in enumerate(_paths_under(source), 1):
                target, status = made / path.relative_to(source), path.lstat()
                if (size := size + status.st_size) > BUILD_MB << 20 or count > MAX_MADE_FILES:
                    raise BuildFailed(self._folder, f"it made over {BUILD_MB} MB or {MAX_MADE_FILES:,} files")
                if stat.S_ISLNK(status.st_mode):
                    target.symlink_to(os.readlink(path))
                elif stat.S_ISDIR(status.st_mode):
                    target.mkdir()
                elif stat.S_ISREG(status.st_mode):
                    shutil.copyfile(path, target)
                    target.chmod(status.st_mode & 0o755 | 0o600)
        except BaseException as error:
            with suppress(OSError, RecursionError):
                shutil.rmtree(made)
            if isinstance(error, OSError):
                raise BuildFailed(self._folder, f"what it made cannot be kept: {error.strerror}") from None
            raise


def _paths_under(top: Path, most_depth: int = 100) -> Iterator[Path]:
    """A folder comes before what it holds. No link is followed."""
    for entry in list(os.scandir(top)):
        if entry.name != "__pycache__":
            yield Path(entry.path)
            if entry.is_dir(follow_symlinks=False) and most_depth:
                yield from _paths_under(Path(entry.path), most_depth - 1)
