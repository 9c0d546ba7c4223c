"""Installing game plug-ins for one test and its child processes, without pip.

`liars_dice` installs the example. `install_plugin(name, source)` installs a module whose `PLUGIN` is the game `name`.
"""

import importlib
import os
import sys
import tomllib
from pathlib import Path
from textwrap import dedent

import pytest

from nightmarket.games import catalogue

EXAMPLE = Path(__file__).parents[1] / "examples/liars-dice"


def forget_plugins():
    importlib.invalidate_caches()
    catalogue.load_catalogue.cache_clear()
    catalogue.house_pack.cache_clear()
    os.environ.pop(catalogue.FAILURES_REPORTED, None)


@pytest.fixture
def install_plugin(tmp_path_factory, monkeypatch):
    """Each module can import `liars_dice`, to change the example. `files` go beside it, in its package."""
    site, modules = tmp_path_factory.mktemp("plugins"), {"liars_dice"}
    (site / "liars_dice.py").write_bytes((EXAMPLE / "liars_dice.py").read_bytes())
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)

    def install(name, source=None, files=(), package=None, target=None):
        package = package or f"{name}-game"
        module = package.replace("-", "_")
        if source is not None:
            modules.add(module)
            (site / module).mkdir()
            for file, text in {"__init__.py": source, **dict(files)}.items():
                (site / module / file).write_text(dedent(text), encoding="utf-8")
        info = site / f"{module}-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
        entry = f"{name} = {target or module + ':PLUGIN'}"
        (info / "entry_points.txt").write_text(f"[{catalogue.ENTRY_POINT_GROUP}]\n{entry}\n")
        os.utime(site, ns=(0, site.stat().st_mtime_ns + 1_000_000))  # importlib.metadata caches a folder by its time
        forget_plugins()
        return name

    yield install
    for loaded in [name for name in sys.modules if name.partition(".")[0] in modules]:
        del sys.modules[loaded]
    sys.path.remove(str(site))
    forget_plugins()


@pytest.fixture
def liars_dice(install_plugin):
    """The game's name."""
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    [(name, target)] = project["entry-points"][catalogue.ENTRY_POINT_GROUP].items()
    return install_plugin(name, package=project["name"], target=target)
