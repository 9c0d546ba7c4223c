"""A supervised process in the sandbox, which can be paused with all that it has started."""

from __future__ import annotations

import errno
import os
from collections.abc import Sequence

from nightmarket.tournaments.entrants.child_process import SupervisedProcess
from nightmarket.tournaments.entrants.clock import ProcessTree
from nightmarket.tournaments.entrants.machine_limits import SHORTAGES, MachineTrouble, shortage
from nightmarket.tournaments.entrants.supervisor import stat_fields
from nightmarket.tournaments.sandbox.availability import SandboxUnavailable, require_sandbox
from nightmarket.tournaments.sandbox.bubblewrap import Bubblewrap, Confinement, SetupFailed
from nightmarket.tournaments.sandbox.pausing import ProcessGroup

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
        self.group = ProcessGroup()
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
        self.group = ProcessGroup(self.pid)
        self.memory_cap.other_bytes = self.sandbox.temporary_bytes

    def _await_start(self) -> None:
        try:
            self.pid = self.sandbox.await_start()
        except SetupFailed as failure:
            self.end(1)
            check_sandbox(again=True)
            said = self.take_output().rpartition("\n")[2] or failure
            raise OSError(errno.EIO, f"its sandbox cannot be made: {said}") from None
        except BaseException:
            self.end()
            raise

    def process_tree(self) -> ProcessTree:
        # Below the sandbox's first process, so that a move costs no reading of its clock or bwrap's.
        fields = stat_fields(f"/proc/{self.pid}/stat")
        tree = ProcessTree(int(fields[1]) if fields else self.process.pid, self.sandbox.process_numbers)
        tree.is_busy()  # finds the bot's own process, which a quick bot's clock might never do
        return tree

    def end(self, grace: float = 0.0) -> int | None:
        if grace:
            self.group.resume()
        self.group.forget()
        outer = super().end(grace)
        if self._own_status is None:
            self._own_status = self.sandbox.status()
        return outer if self._own_status is None else self._own_status

    def close(self) -> None:
        """Frees its temporary files."""
        self.sandbox.close()
