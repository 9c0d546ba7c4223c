"""A supervised process in the sandbox, which can be paused with all that it has started."""

from __future__ import annotations

import errno
import os
import signal
from collections.abc import Sequence

from nightmarket.tournaments.entrants.child_process import SupervisedProcess
from nightmarket.tournaments.entrants.clock import ProcessTree
from nightmarket.tournaments.entrants.machine_limits import SHORTAGES, MachineTrouble, shortage
from nightmarket.tournaments.sandbox.availability import SandboxUnavailable, require_sandbox
from nightmarket.tournaments.sandbox.bubblewrap import Bubblewrap, Confinement, SetupFailed

MAX_COMMAND_BYTES = 1 << 20  # half of what Linux usually allows


def check_sandbox(again: bool = False) -> None:
    """As `MachineTrouble`, which a worker passes to the runner and nobody takes for the entrant's fault."""
    try:
        require_sandbox(again)
    except SandboxUnavailable as missing:
        raise MachineTrouble(str(missing)) from None


class SandboxedProcess(SupervisedProcess):
    """`close` it after its `end`."""

    def __init__(
        self, command: Sequence[str], confinement: Confinement, memory_mb: int = 0, show_output: bool = False
    ) -> None:
        """Raises `OSError` if the program is at fault, and otherwise `MachineTrouble`."""
        self._group = 0
        self._is_paused = False
        self._own_status: int | None = None
        try:
            self.sandbox = Bubblewrap(confinement, command)
        except OSError as error:
            raise shortage(SHORTAGES.get(error.errno or 0, str(error))) from None
        try:
            if sum(len(os.fsencode(word)) + 9 for word in self.sandbox.command) > MAX_COMMAND_BYTES:
                raise OSError(errno.E2BIG, os.strerror(errno.E2BIG))
            super().__init__(
                self.sandbox.command, "/", memory_mb, show_output, self.sandbox.environment, self.sandbox.passed_fds
            )
            self._await_start()
        except BaseException:
            self.sandbox.close()
            raise
        self.memory_cap.other_bytes = self.sandbox.temporary_bytes

    def _await_start(self) -> None:
        try:
            self.pid = self._group = self.sandbox.await_start()
        except SetupFailed as failure:
            self.end(1)
            check_sandbox(again=True)
            said = self.take_output().rpartition("\n")[2] or failure
            raise OSError(errno.EIO, f"its sandbox cannot be made: {said}") from None
        except BaseException:
            self.end()
            raise

    def process_tree(self) -> ProcessTree:
        return ProcessTree(self.process.pid, self.sandbox.process_numbers)

    def pause(self) -> None:
        if not self._is_paused:
            self._is_paused = True
            self._signal(signal.SIGSTOP)

    def resume(self) -> None:
        if self._is_paused:
            self._is_paused = False
            self._signal(signal.SIGCONT)

    def _signal(self, number: int) -> None:
        try:
            if self._group:
                os.killpg(self._group, number)
        except OSError:  # it has ended, and its id may go to another
            self._group = 0

    def end(self, grace: float = 0.0) -> int | None:
        if grace:
            self.resume()
        self._group = 0
        outer = super().end(grace)
        if self._own_status is None:
            self._own_status = self.sandbox.status()
        return outer if self._own_status is None else self._own_status

    def close(self) -> None:
        """Frees its temporary files."""
        self.sandbox.close()
