"""Building and starting an entrant's program, in the sandbox if the tournament says so."""

from __future__ import annotations

import shutil
from os.path import realpath
from pathlib import Path
from threading import Event

from nightmarket.ai.programs.build import Build
from nightmarket.ai.programs.command_problems import command_problem
from nightmarket.tournaments.config.definition import Entrant, Tournament
from nightmarket.tournaments.config.launch import launch_of
from nightmarket.tournaments.entrants.child_process import SupervisedProcess
from nightmarket.tournaments.entrants.sandboxed_build import SandboxedBuild
from nightmarket.tournaments.entrants.sandboxed_process import SandboxedProcess, check_sandbox
from nightmarket.tournaments.sandbox.bubblewrap import Confinement
from nightmarket.tournaments.sandbox.own_files import bot_view
from nightmarket.tournaments.sandbox.view import FileView


class EntrantProgram:
    def __init__(self, tournament: Tournament, entrant: Entrant, stop: Event) -> None:
        """Raises `BadInput` if the entrant describes no bot, and `MachineTrouble` if there is no sandbox for it."""
        self.launch = launch = launch_of(entrant, tournament.folder)
        self._view: FileView | None = None
        self._build = Build(Path(launch.folder), launch.build, stop)
        if tournament.is_sandboxed(entrant):
            check_sandbox()
            self._view = bot_view(tournament, entrant, launch)
            self._build = SandboxedBuild(Path(launch.folder), launch.build, stop, self._view, tournament.memory_mb)

    def command(self) -> list[str]:
        """Builds if need be. Raises `BuildFailed`, or `InterruptedError` at `stop`."""
        return self._build.ready(self.launch.command)

    def start(self, command: list[str], memory_mb: int, show_output: bool) -> SupervisedProcess:
        """Raises `OSError` if the program is at fault, and otherwise `MachineTrouble`."""
        if self._view is None:
            return SupervisedProcess(command, self.launch.folder, memory_mb, show_output)
        confinement = Confinement(self._view | self._built_view(), Path(realpath(self.launch.folder)))
        return SandboxedProcess(command, confinement, memory_mb, show_output)

    def _built_view(self) -> FileView:
        view = FileView()
        if (made := self._build.made()) is not None:
            view.show(made)
        return view

    def known_problem(self, program: str) -> str | None:
        """Why it does not run. Nothing is said of a file that the bot may not see."""
        if self._view is not None:
            file = Path(self.launch.folder, program) if "/" in program else shutil.which(program)
            if file is not None and not (self._view | self._built_view()).has(file):
                return "the sandbox has no such file; it holds the bot's own files, and installed programs"
        return command_problem(program, self.launch.folder)
