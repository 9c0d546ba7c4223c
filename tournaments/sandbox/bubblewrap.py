"""One run of bwrap: its command line, and our end of what it and the sandbox's first process report."""

from __future__ import annotations

import json
import os
import platform
import shutil
import socket
import stat
import struct
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from nightmarket.tournaments.sandbox.syscalls import seccomp_filter
from nightmarket.tournaments.sandbox.view import TEMPORARY, FileView

MAX_PROCESSES = 128
"""Threads count too."""
TEMPORARY_MB = 64
SETUP_SECONDS = 60
INODE_BYTES = 1024  # roughly what the kernel keeps for an empty file

_FIRST_PROCESS = "/run/first_process.py"
_ISOLATION = (
    *("--unshare-user", "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try"),
    *("--hostname", "sandbox", "--die-with-parent", "--as-pid-1", "--proc", "/proc"),
)
_AS_ROOT = ("CAP_SETUID", "CAP_SETGID", "CAP_SETPCAP", "CAP_DAC_OVERRIDE")  # for the first process to leave root
# /dev/full reads as zeros too, but cannot be mapped as memory that no process is seen to hold.
_DEVICES = {"null": "null", "zero": "full", "full": "full", "random": "random", "urandom": "urandom"}
_DEVICE_LINKS = {
    **{name: f"/proc/self/fd/{number}" for number, name in enumerate(("stdin", "stdout", "stderr"))},
    "fd": "/proc/self/fd",
    "shm": f"..{TEMPORARY}",
}


class Confinement(NamedTuple):
    view: FileView
    folder: Path
    """Where the command starts."""
    temporary_mb: int = TEMPORARY_MB
    output: Path | None = None
    """A second temporary folder of that size, for a build."""


class SetupFailed(Exception):
    """bwrap, or the first process, ended before the command started. Its error output says why."""


class Bubblewrap:
    """Start `command` with `passed_fds` and `environment`, then call `await_start`."""

    def __init__(self, confinement: Confinement, command: Sequence[str]) -> None:
        self._report, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._report.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        self._report.settimeout(SETUP_SECONDS)
        self._their_ends = [theirs]
        self._user_setup: list[socket.socket] = []
        self._folders: list[int] = []
        self.environment = confinement.view.environment
        writable = dict.fromkeys(filter(None, (TEMPORARY, confinement.output)), confinement.temporary_mb << 20)
        self.command = [
            shutil.which("bwrap") or "bwrap",
            *_ISOLATION,
            *self._user_options(),
            *_kernel_file_options(),
            *confinement.view.mount_options(writable),
            *("--ro-bind", str(Path(__file__).with_name("first_process.py")), _FIRST_PROCESS),
            *("--remount-ro", "/proc", "--remount-ro", "/", "--chdir", str(confinement.folder), "--"),
            *(sys.executable, "-I", "-S", _FIRST_PROCESS, str(theirs.fileno()), str(MAX_PROCESSES)),
            seccomp_filter(platform.machine()).hex(),
            "\n".join(map(str, ("/proc", *writable))),
            *command,
        ]
        self.passed_fds = [end.fileno() for end in self._their_ends]

    def _user_options(self) -> list[str]:
        """bwrap maps one user only, and root needs another to become, so it waits for us to map them."""
        if os.getuid() != 0:
            return []
        options = ["--cap-drop", "ALL", *(word for name in _AS_ROOT for word in ("--cap-add", name))]
        for option in ("--info-fd", "--userns-block-fd"):
            ours, theirs = socket.socketpair()
            ours.settimeout(SETUP_SECONDS)
            self._user_setup.append(ours)
            self._their_ends.append(theirs)
            options += [option, str(theirs.fileno())]
        return options

    def await_start(self) -> int:
        """The id of the command's process and its group. Raises `SetupFailed`, or `OSError` if it cannot run."""
        for end in self._their_ends:
            end.close()
        try:
            if self._user_setup:
                self._map_users(*self._user_setup)
            message, extras, _, _ = self._report.recvmsg(16, 256, socket.MSG_CMSG_CLOEXEC)
            sent = {kind: data for _, kind, data in extras}
            self._folders = [fd for (fd,) in struct.iter_unpack("i", sent.get(socket.SCM_RIGHTS, b""))]
            if message != b"ready":
                raise SetupFailed
            error = int(self._report.recv(16) or 0)
        except (OSError, ValueError) as failure:
            raise SetupFailed(failure) from None
        if error:
            raise OSError(error, os.strerror(error))
        pid: int = struct.unpack("iII", sent[socket.SCM_CREDENTIALS])[0]
        with suppress(OSError):  # if the machine runs out of memory, the kernel ends a bot and not the runner
            Path(f"/proc/{pid}/oom_score_adj").write_text("1000")
        return pid

    def _map_users(self, info: socket.socket, block: socket.socket) -> None:
        with info, block:
            said = b""
            while b"}" not in said:
                if not (more := info.recv(4096)):
                    raise SetupFailed
                said += more
            for name in ("uid_map", "gid_map"):
                ranges = map(str.split, Path("/proc/self", name).read_text().splitlines())
                same_ids = "".join(f"{first} {first} {count}\n" for first, _, count in ranges)
                Path(f"/proc/{json.loads(said)['child-pid']}/{name}").write_text(same_ids)
            block.send(b"go")

    def status(self) -> int | None:
        """The command's, once it has ended. bwrap's own does not tell a signal from an exit."""
        with suppress(OSError, ValueError):
            self._report.setblocking(False)
            return int(self._report.recv(16))
        return None

    def process_numbers(self) -> set[str]:
        """As they are known inside."""
        with suppress(OSError, IndexError):
            return set(filter(str.isdecimal, os.listdir(self._folders[0])))
        return set()

    def temporary_bytes(self) -> int:
        """The memory that its temporary files take."""
        return sum(
            (disk.f_blocks - disk.f_bfree) * disk.f_frsize + (disk.f_files - disk.f_ffree) * INODE_BYTES
            for disk in map(os.fstatvfs, self._folders[1:])
        )

    def output(self) -> Path:
        """Where `Confinement.output` can be read, also after the sandbox has ended, until `close`."""
        return Path(f"/proc/self/fd/{self._folders[2]}")

    def close(self) -> None:
        for end in (self._report, *self._their_ends, *self._user_setup):
            end.close()
        while self._folders:
            os.close(self._folders.pop())


@cache
def _kernel_file_options() -> tuple[str, ...]:
    options = [word for name, real in _DEVICES.items() for word in ("--dev-bind", f"/dev/{real}", f"/dev/{name}")]
    options += [word for name, target in _DEVICE_LINKS.items() for word in ("--symlink", target, f"/dev/{name}")]
    for entry in os.scandir("/proc"):
        if not entry.name.isdecimal() and entry.is_file(follow_symlinks=False):
            is_roots = os.getuid() == 0 and not entry.stat().st_mode & stat.S_IROTH
            if is_roots or entry.name in ("keys", "sched_debug"):
                options += ["--ro-bind", os.devnull, entry.path]
    return tuple(options)
