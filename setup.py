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
SHARED_MODULES = [
    "base",
    "chance",
    "event_log",
    "match",
    "position",
    "primitives/actions",
    "primitives/bitset",
    "primitives/move_table",
    "primitives/piles",
]
LEFT_PLAIN = ["__init__.py", "pack_check.py", "weights.py"]
TRANSLATIONS = ["*.mo", "*.po", "locale/*/*/*"]


def files_to_compile(tree):
    """The modules that the games share, each game's folder (one with a state.py), the search, and `steady`."""
    files = [tree / f"games/{name}.py" for name in SHARED_MODULES]
    files += [path for state in tree.glob("games/*/state.py") for path in state.parent.rglob("*.py")]
    files += [tree / "ai/search/plan_search.py", *tree.glob("ai/*/search/*.py")]
    files += [*tree.glob("ai/*/rules_of_thumb.py"), tree / "ai/merchants/odds.py", tree / "ai/merchants/skills.py"]
    files += [tree / "ai/learning/encoder.py", tree / "ai/learning/encoded_games.py", *tree.glob("ai/*/encoding/*.py")]
    return sorted(str(path) for path in files if path.name not in LEFT_PLAIN)


def extensions():
    if not any(command in sys.argv for command in ("bdist_wheel", "build_ext")):
        return []
    # setuptools ships whatever an earlier build left, and an old compiled module would be loaded before its new source.
    for earlier in [*Path("build").glob("lib*"), "build/tree"]:
        shutil.rmtree(earlier, ignore_errors=True)
    if os.environ.get("NIGHTMARKET_COMPILE") == "0":
        return []
    from mypyc.build import mypycify

    # mypyc names a module by where its file is, so it is given the tree as it will be installed.
    tree = Path("build/tree/nightmarket")
    for layer in ("games", "ai"):
        shutil.copytree(layer, tree / layer)
    (tree / "__init__.py").touch()
    options = ["--config-file=", "--follow-imports=silent", "--ignore-missing-imports", "--cache-dir=build/cache"]
    arguments = [*options, *files_to_compile(tree)]
    modules = mypycify(arguments, opt_level="2", debug_level="0", group_name="nightmarket.engine")
    (header,) = Path("build/nightmarket").glob("__native_internal_*.h")
    header.write_text(header.read_text() + Path("games/shortcuts.h").read_text())
    for module in modules:  # a fused multiply-add rounds otherwise than Python does, which would change bots' moves
        module.extra_compile_args = [*module.extra_compile_args, "-ffp-contract=off"]
    if sys.platform == "linux":  # lets the C compiler inline the rules' small functions
        for module in modules:
            module.extra_compile_args = [*module.extra_compile_args, "-fno-semantic-interposition", "-fno-plt"]
    return modules


def packages():
    in_layers = find_packages(include=[f"{layer}*" for layer in LAYERS])
    return sorted({*find_packages(include=["nightmarket*"]), *(f"nightmarket.{name}" for name in in_layers)})


class OptionalBuildExt(build_ext):
    """If any module fails to compile, none is installed compiled."""

    def run(self):
        try:
            super().run()
        except (BaseError, CCompilerError, OSError) as error:
            print(f"Not compiled, so Night Market will run as plain Python: {error}", file=sys.stderr)
            for built in self.get_outputs():
                Path(built).unlink(missing_ok=True)


setup(
    package_dir={"nightmarket": "nightmarket"} | {f"nightmarket.{layer}": layer for layer in LAYERS},
    packages=packages(),
    package_data={
        "": ["*.toml", "*.tcss", "*.jinja", "templates/*.jinja", "*.txt", "*.h", "*.npz", "py.typed", *TRANSLATIONS],
        "nightmarket.ai.bots.starters": ["js/*", "java/*", "cpp/*"],
    },
    ext_modules=extensions(),
    cmdclass={"build_ext": OptionalBuildExt},
)
