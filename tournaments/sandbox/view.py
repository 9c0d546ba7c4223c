"""The part of the machine's files that a sandbox shows, at the paths that they have outside."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from os.path import isdir, islink, realpath
from pathlib import Path

TEMPORARY = Path("/tmp")
MAX_LINK_STEPS = 40


def is_within(path: Path, folders: set[Path] | frozenset[Path]) -> bool:
    return path in folders or not folders.isdisjoint(path.parents)


@dataclass
class FileView:
    """No path in it passes through a link."""

    shown: set[Path] = field(default_factory=set)
    links: dict[Path, str] = field(default_factory=dict)
    """A link brings nothing in: it leads somewhere only if its target is shown too."""
    hidden: set[Path] = field(default_factory=set)
    """Covered, if they lie within what is shown."""
    folders: set[Path] = field(default_factory=set)
    """These exist, if only empty."""
    environment: dict[str, str] = field(default_factory=dict)

    def __or__(self, other: FileView) -> FileView:
        return FileView(
            self.shown | other.shown,
            self.links | other.links,
            self.hidden | other.hidden,
            self.folders | other.folders,
            self.environment | other.environment,
        )

    def show(self, path: Path | str) -> None:
        """Wherever it leads, so it must not be a path that a bot's author controls."""
        if os.path.exists(path):
            self.shown.add(self.follow(Path(path)))

    def follow(self, path: Path) -> Path:
        """Add the links on the way to it, and return where it really is."""
        here, ahead, steps = Path("/"), list(path.absolute().parts), 0
        while ahead and steps < MAX_LINK_STEPS:
            part = ahead.pop(0)
            if islink(step := here.parent if part == ".." else here / part):
                self.links[step] = os.readlink(step)
                ahead[:0], steps = Path(self.links[step]).parts, steps + 1
            else:
                here = step
        return here

    def has(self, path: Path | str) -> bool:
        return self._is_shown(Path(realpath(path)))

    def _is_shown(self, path: Path) -> bool:
        """The nearest folder that is shown or hidden decides."""
        return next((up in self.shown for up in (path, *path.parents) if up in self.shown or up in self.hidden), False)

    def mount_options(self, writable: dict[Path, int]) -> list[str]:
        """For bwrap. `writable` has each temporary folder's size in bytes."""
        steps: dict[Path, list[str]] = {}
        for path in self.folders:
            if not self._is_shown(path):
                steps[path] = ["--dir"]
        for path in self.shown:
            if not self._is_shown(path.parent):
                steps[path] = ["--ro-bind", str(path)]
        for path, target in self.links.items():
            if not self._is_shown(path.parent):
                steps[path] = ["--symlink", target]
        for path in self.hidden - self.shown:
            if self._is_shown(path.parent) and os.path.exists(path):
                steps[path] = ["--tmpfs"] if isdir(path) else ["--ro-bind", os.devnull]
        # A bot that is kept under /tmp must find its own folder read-only too.
        for top in {Path(*path.parts[:3]) for path in steps if TEMPORARY in path.parents}:
            if steps.get(top, ["--dir"]) == ["--dir"]:
                steps[top] = ["--tmpfs"]
        read_only = [path for path, step in steps.items() if step == ["--tmpfs"]]
        for path, size in writable.items():
            steps[path] = ["--perms", "1777", "--size", str(size), "--tmpfs"]
        options = [word for path in sorted(steps) for word in (*steps[path], str(path))]
        return options + [word for path in read_only for word in ("--remount-ro", str(path))]
