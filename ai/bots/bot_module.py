"""Importing a bot's file as `python my_bot.py` or `python -m team.bot` would, but for the name `__main__`."""

from __future__ import annotations

import ast
import sys
import warnings
import zlib
from collections.abc import Iterator
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from itertools import takewhile
from os.path import isdir, isfile
from pathlib import Path
from types import ModuleType


def python_imports(source: bytes) -> Iterator[tuple[int, str]]:
    """Each import's leading dots, and the name after them."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return  # starting the bot says what is wrong
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=names):
                yield from ((0, alias.name) for alias in names)
            case ast.ImportFrom(module=module, names=names, level=level):
                yield from ((level, f"{module or ''}.{alias.name}") for alias in names)
            case ast.Call(
                func=ast.Name(id="__import__" | "import_module") | ast.Attribute(attr="import_module"),
                args=[ast.Constant(value=str(name)), *_],
            ):
                yield len(name) - len(name.lstrip(".")), name.lstrip(".")


def top_package(file: Path, source: bytes) -> Path | None:
    """The outermost package that holds the file, by its imports or by `__init__.py` files. None for a script."""
    packages = _imported_packages(file, source)
    if not packages and isfile(file.with_name(f"{file.parent.name}.py")):
        return None  # that name means the file, and not the folder
    packages += takewhile(lambda folder: isfile(folder / "__init__.py"), _possible_packages(file))
    return min(packages, key=lambda folder: len(folder.parts), default=None)


def _possible_packages(file: Path) -> list[Path]:
    return list(takewhile(lambda folder: folder.name and "." not in folder.name, file.parents))


def _imported_packages(file: Path, source: bytes) -> list[Path]:
    """The folders around the file that its imports treat as packages. These need no `__init__.py`."""
    around, found = _possible_packages(file), []
    for level, name in python_imports(source):
        first, second, *_ = *name.split("."), ""
        is_beside = isdir(file.parent / first) or (name.count(".") < 2 and isfile(file.parent / f"{first}.py"))
        if level:
            found += around[level - 1 : level]
        elif first != "nightmarket" and not is_beside:
            found += [folder for folder in around if folder.name == first and _has_module(folder, second)][:1]
    return found


def _has_module(folder: Path, name: str) -> bool:
    return name.isidentifier() and (isdir(folder / name) or isfile(folder / f"{name}.py"))


def import_file(file: Path, source: bytes, start_folder: Path) -> ModuleType:
    """Both paths are resolved. Whatever the file raises passes through."""
    package = top_package(file, source)
    if package is not None and _imported_packages(file, source):
        _add_to_path(package.parent, is_first=True)
        _add_to_path(file.parent, is_first=False)
    else:
        # A json.py comes last, so that its `import json` gets the standard module.
        _add_to_path(file.parent, is_first=file.stem not in sys.stdlib_module_names)
        _add_to_path(package.parent if package else file.parent, is_first=False)
    _add_to_path(start_folder, is_first=False)
    arguments, sys.argv = sys.argv, [str(file)]  # ours would upset a parser of its own
    try:
        if package is None:
            return _run(_free_name(file.stem, file), file, source)
        parent = import_module(".".join([_import_package(package), *file.parent.relative_to(package).parts]))
        if file.stem == "__init__":
            return parent
        name = f"{parent.__name__}.{file.stem.replace('.', '_')}"
        if name not in sys.modules:  # unless the package has imported it
            vars(parent).setdefault(file.stem, _run(name, file, source))
        return sys.modules[name]
    finally:
        sys.argv = arguments


def _add_to_path(folder: Path, is_first: bool) -> None:
    if str(folder) not in (sys.path[:1] if is_first else sys.path):
        sys.path.insert(0 if is_first else len(sys.path), str(folder))


def _free_name(name: str, path: Path) -> str:
    """Its own name, unless that would take another module's place, as a random.py or a second bot.py would."""
    holder = vars(sys.modules[name]) if name in sys.modules else {"__file__": str(path)}
    is_free = str(path) in (holder.get("__file__"), *holder.get("__path__", ()))
    if is_free and name not in sys.stdlib_module_names and "." not in name:
        return name
    return f"bot_{zlib.crc32(bytes(path)):08x}"


def _import_package(folder: Path) -> str:
    name = _free_name(folder.name, folder)
    if name not in sys.modules:
        if isfile(init := folder / "__init__.py"):
            _run(name, init, init.read_bytes())
        else:
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = [str(folder)]
            sys.modules[name] = module_from_spec(spec)
    return name


def _run(name: str, file: Path, source: bytes) -> ModuleType:
    spec = spec_from_file_location(name, file, loader=SourceFileLoader(name, str(file)))
    assert spec is not None
    module = sys.modules[name] = module_from_spec(spec)
    _find_through_main(module)
    try:
        # From the source, since cached bytecode misses an edit within the same second.
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    except BaseException:
        sys.modules.pop(name, None)
        raise
    return module


def _find_through_main(module: ModuleType) -> None:
    """What `python my_bot.py` has pickled names its classes as `__main__`'s."""

    def find(name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(module, name)

    vars(sys.modules["__main__"])["__getattr__"] = find
