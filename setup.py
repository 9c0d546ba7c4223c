"""Installs each top-level folder as a subpackage of `nightmarket`, and compiles the rules and the search.

Compiling is skipped for an editable install or with NIGHTMARKET_COMPILE=0. If there is no C compiler, the same source
is installed to run as plain Python.
"""

import os
import shutil
import sys
from pathlib import Path

from setuptools import find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

LAYERS = ["games", "net", "ai", "tournaments", "tui"]
COMPILED = [
    "games/actions.py",
    "games/base.py",
    "games/bitset.py",
    "games/chance.py",
    "games/event_log.py",
    "games/match.py",
    "games/piles.py",
    "games/merchants/*.py",
    "games/pawnshop/*.py",
    "ai/search/plan_search.py",
    "ai/*/search/*.py",
]
LEFT_PLAIN = ["__init__.py", "pack_check.py", "weights.py"]
TRANSLATIONS = ["*.mo", "*.po", "locale/*/*/*"]


def extensions():
    is_binary_build = any(command in sys.argv for command in ("bdist_wheel", "build_ext"))
    if not is_binary_build or os.environ.get("NIGHTMARKET_COMPILE") == "0":
        return []
    from mypyc.build import mypycify

    # mypyc names a module by where its file is, so it is given the tree as it will be installed.
    tree = Path("build/tree/nightmarket")
    shutil.rmtree(tree, ignore_errors=True)
    for layer in ("games", "ai"):
        shutil.copytree(layer, tree / layer)
    (tree / "__init__.py").touch()
    files = sorted(str(path) for pattern in COMPILED for path in tree.glob(pattern) if path.name not in LEFT_PLAIN)
    options = ["--config-file=", "--follow-imports=silent", "--ignore-missing-imports", "--cache-dir=build/cache"]
    level = os.environ.get("MYPYC_OPT_LEVEL", "2")
    modules = mypycify([*options, *files], opt_level=level, debug_level="0", group_name="nightmarket.engine")
    for header in Path("build/nightmarket").glob("__native_internal_*.h"):
        header.write_text(header.read_text() + Path("games/shortcuts.h").read_text())
    if sys.platform == "linux":  # lets the C compiler inline the rules' small functions
        for module in modules:
            module.extra_compile_args = [*module.extra_compile_args, "-fno-semantic-interposition", "-fno-plt"]
    return modules


class AllOrNothing(build_ext):
    def run(self):
        try:
            super().run()
        except (BaseError, CCompilerError, OSError) as error:
            print(f"Not compiled, so Night Market will run as plain Python: {error}", file=sys.stderr)
            for built in self.get_outputs():
                Path(built).unlink(missing_ok=True)


setup(
    package_dir={"nightmarket": "nightmarket"} | {f"nightmarket.{layer}": layer for layer in LAYERS},
    packages=["nightmarket", "nightmarket.builtin_games", "nightmarket.cli", "nightmarket.cli.tournament"]
    + [f"nightmarket.{name}" for name in find_packages(include=[f"{layer}*" for layer in LAYERS])],
    package_data={"": ["*.toml", "*.tcss", "*.jinja", "templates/*.jinja", "*.txt", "*.h", "py.typed", *TRANSLATIONS]},
    ext_modules=extensions(),
    cmdclass={"build_ext": AllOrNothing},
)
