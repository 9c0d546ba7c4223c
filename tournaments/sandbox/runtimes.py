"""What a sandbox shows besides the bot: the system's programs, Python with Night Market, and the bot's language."""

from __future__ import annotations

import os
import shutil
import site
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from os.path import isfile, realpath
from pathlib import Path

from nightmarket.ai.bots.bot_folder import HASH_SEED
from nightmarket.tournaments.sandbox.view import TEMPORARY, FileView

_SYSTEM = (
    *("bin", "sbin", "lib*", "nix/store", "gnu/store", "sys/devices/system/cpu"),
    *("etc/ld.so.*", "etc/alternatives", "etc/localtime", "etc/java*", "etc/python*", "etc/perl", "etc/php", "etc/R"),
    *("etc/mono", "etc/crypto-policies", "etc/ssl/openssl.cnf"),
)
_INSTALLATION = (
    *("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share", "*-linux-gnu"),
    *("pyvenv.cfg", "conf", "release"),
)
"""Never the whole folder: Cargo's holds a password, and a virtual environment may be made in a project's own."""
_GO = ("src", "pkg", "go.env", "VERSION")
_VERSION_MANAGER = ("shims", "bin", "libexec", "plugins", "*env.d", "versions", "version")  # pyenv, rbenv, nodenv
_THREAD_POOLS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


@cache
def common_view() -> FileView:
    """What every bot sees. It is shared, so change only a copy."""
    view = FileView()
    _show_parts(view, Path("/"), _SYSTEM)
    for prefix in {"/usr", "/usr/local", sys.prefix, sys.base_prefix, sys.exec_prefix, sys.base_exec_prefix}:
        _show_parts(view, Path(prefix), ("lib",) if _is_personal(Path(prefix)) else _INSTALLATION)
    view.show(sys.executable)
    view.environment = {
        "HOME": str(TEMPORARY),
        "TMPDIR": str(TEMPORARY),
        "LANG": "C.UTF-8",
        "PYTHONHASHSEED": HASH_SEED,
        **dict.fromkeys(_THREAD_POOLS, "1"),  # a thread for each core could pass the limit on processes
    }
    if site.ENABLE_USER_SITE and site.getusersitepackages() in sys.path:
        view.show(site.getusersitepackages())
        view.environment["PYTHONUSERBASE"] = site.getuserbase()
    _show_packages(view)
    return view


def _show_packages(view: FileView) -> None:
    """Night Market and the games, which an editable install leaves in a checkout, beside other things."""
    names = {"nightmarket", *(point.module.partition(".")[0] for point in entry_points(group="nightmarket.games"))}
    above = set()
    for spec in filter(None, map(find_spec, names)):
        for place in map(Path, spec.submodule_search_locations or [str(spec.origin)]):
            above.add(place.parent)
            if not view.has(place):
                view.show(place)
                for part in place.glob("*"):
                    # No bot needs that package, and its name invites an organiser to keep files there.
                    if part.is_symlink() and part.name != "tournaments":
                        view.show(part)
    if roots := [root for root in _path_list("PYTHONPATH") if root in above]:
        view.environment["PYTHONPATH"] = os.pathsep.join(map(str, roots))
        for root in roots:
            _show_parts(view, root, ("*.dist-info", "*.egg-info"))


def programs_view(names: Iterable[str], trusted: Iterable[Path] = ()) -> FileView:
    """Those of the names that are programs on our PATH, and the `trusted` programs, with their installations."""
    view, folders = FileView(), _path_list("PATH")
    unfound = set(names)
    for folder in folders:
        with suppress(OSError):
            for name in unfound.intersection(os.listdir(folder)):
                if shutil.which(folder / name):
                    unfound.remove(name)
                    _show_program(view, folder / name)
    for program in trusted:
        _show_program(view, program)
    seen = view | common_view()
    used = [
        folder for folder in folders if seen.has(folder) or folder in {p.parent for p in (*view.links, *view.shown)}
    ]
    for folder in used:
        view.follow(folder)
    view.environment["PATH"] = os.pathsep.join(map(str, used)) or os.defpath
    return view


def _show_program(view: FileView, program: Path) -> None:
    real = Path(realpath(program))
    if isfile(program.parent.parent / "pyvenv.cfg"):
        _show_parts(view, program.parent.parent, _INSTALLATION)
    if common_view().has(real):
        view.follow(program)
    elif real.parent.name == "shims":
        _show_parts(view, real.parent.parent, _VERSION_MANAGER)
        view.show(program)
    elif real.parent.name == "bin" and not _is_personal(prefix := real.parent.parent):
        _show_parts(view, prefix, _INSTALLATION + (_GO if real.name == "go" else ()))
        view.show(program)
        if isfile(real.with_name("rustup")):
            toolchains = os.environ.get("RUSTUP_HOME") or os.path.expanduser("~/.rustup")
            _show_parts(view, Path(toolchains), ("toolchains", "settings.toml", "update-hashes"))
            view.environment["RUSTUP_HOME"] = toolchains
    elif _is_compiled(real):  # a script in ~/bin is the user's own, and may hold anything
        view.show(program)


def _show_parts(view: FileView, folder: Path, patterns: Iterable[str]) -> None:
    for pattern in patterns:
        for path in folder.glob(pattern) if "*" in pattern else [folder / pattern]:
            view.show(path)


def _is_personal(prefix: Path) -> bool:
    return Path(realpath(prefix)) in (Path(realpath(os.path.expanduser(folder))) for folder in ("~", "~/.local"))


def _is_compiled(file: Path) -> bool:
    with suppress(OSError), file.open("rb") as opened:
        return opened.read(4) == b"\x7fELF"
    return False


def _path_list(variable: str) -> list[Path]:
    return [Path(folder) for folder in os.environ.get(variable, "").split(os.pathsep) if os.path.isabs(folder)]
