"""Whether this machine can run the sandbox, and if not, how to make it."""

from __future__ import annotations

import platform
import re
import shutil
import sys
from contextlib import closing, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.sandbox.bubblewrap import Bubblewrap, Confinement, SetupFailed
from nightmarket.tournaments.sandbox.runtimes import common_view
from nightmarket.tournaments.sandbox.syscalls import MACHINES

OLDEST_LINUX = (5, 14)  # the first to count processes for each user namespace
_INSTALL = "`apt install bubblewrap` on Debian and Ubuntu, or `conda install -c conda-forge bubblewrap`"
_TURN_ON = """\
It needs user namespaces. To turn them on:
  Ubuntu 24.04 and later: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
  Docker: add --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined
  Elsewhere: sudo sysctl user.max_user_namespaces=15000, and kernel.unprivileged_userns_clone=1 if there is one"""

_working: set[str] = set()


class SandboxUnavailable(BadInput):
    """The run stops. A bot that should be in the sandbox never runs without it."""


def require_sandbox(check_again: bool = False) -> None:
    """Raises `SandboxUnavailable`. A bwrap that has worked is not tried again, unless `check_again`."""
    program = shutil.which("bwrap")
    if program not in _working or check_again:
        if (problem := sandbox_problem()) is not None:
            raise SandboxUnavailable(f"a bot must run in the sandbox, but {problem}")
        _working.add(str(program))


def sandbox_problem() -> str | None:
    """It tries one."""
    version = tuple(map(int, re.findall(r"\d+", platform.release())[:2]))
    if platform.system() != "Linux" or version < OLDEST_LINUX or platform.machine() not in MACHINES:
        return "the sandbox needs Linux 5.14 or later, on x86-64 or 64-bit Arm. A virtual machine will do."
    if shutil.which("bwrap") is None:
        return f"bubblewrap (`bwrap`) is not installed, or not on PATH. Install it with {_INSTALL}."
    try:
        said = _try_sandbox()
    except OSError as error:
        return f"bubblewrap cannot be started: {error.strerror}."
    if said is None:
        return None
    if "Unknown option" in said:
        return f"this bubblewrap is too old ({said}). Install 0.7 or later with {_INSTALL}."
    return f"bubblewrap cannot make one here ({said}).\n{_TURN_ON}"


def _try_sandbox() -> str | None:
    """The last line of its error output, if it fails."""
    with closing(Bubblewrap(Confinement(common_view(), Path("/")), [sys.executable, "-V"])) as trial:
        process = Popen(
            trial.command, stdin=DEVNULL, stdout=DEVNULL, stderr=PIPE, env=trial.environment, pass_fds=trial.passed_fds
        )
        failure = ""
        try:
            trial.await_start()
        except (SetupFailed, OSError) as error:
            failure = str(error)
            trial.close()
            with suppress(TimeoutExpired):
                process.wait(1)
            process.kill()
        said = process.communicate()[1].decode(errors="replace").strip()
        return None if trial.status() == 0 else said.rpartition("\n")[2] or failure or "it said nothing"
