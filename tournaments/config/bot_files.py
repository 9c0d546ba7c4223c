"""Which files make up a bot.

They are its folder, if that has a `bot.toml`. Otherwise they are the files that its entry names, and the modules that
it imports from beside them, directly or not.
"""

from __future__ import annotations

import ast
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from os.path import expanduser, isdir, isfile, normpath
from pathlib import Path

from nightmarket.ai.bots.registry import is_builtin
from nightmarket.games.errors import BadInput
from nightmarket.games.files.reading import read_toml
from nightmarket.tournaments.config.definition import APPLICATION_ID, Entrant

MANIFEST = "bot.toml"
MAX_SOURCE_BYTES = 4 * 1024 * 1024
SCRIPT_SUFFIXES = (".js", ".mjs", ".cjs", ".ts")
CODE_SUFFIXES = (
    ".py",
    ".so",
    ".jar",
    ".class",
    ".java",
    ".wasm",
    ".rb",
    ".pl",
    ".lua",
    ".php",
    ".sh",
    *SCRIPT_SUFFIXES,
)
_SCRIPT_IMPORT = re.compile(r"""\b(?:require|import|from)\s*\(?\s*["'](\.\.?/[^"'\n]+)["']""")
_QUOTED = re.compile(r"""(?=["']([^"'\n\0]{1,200})["'])""")


def bot_file(spec: str) -> str:
    """The path in `file.py:Class`, as written."""
    return spec if spec.lower().endswith(".py") else spec.rpartition(":")[0].strip() or spec


def find_bot_files(folder: Path, entrant: Entrant) -> set[Path]:
    """`folder` is the tournament's, resolved. Nothing of the bot is run."""
    waiting = list(_named(folder, entrant))
    homes = {path if isdir(path) else path.parent for path in waiting}
    # Where `import` looks: beside each named file, and above a package that holds one.
    roots = homes | {
        next((up for up in home.parents if not isfile(up / "__init__.py")), home)
        for home in homes
        if isfile(home / "__init__.py")
    }
    found: set[Path] = set()
    while waiting:
        if (file := waiting.pop()) not in found and isfile(file) and not _is_organisers(file):
            found.add(file)
            if added := _added_to_path(file) - roots:
                roots |= added
                waiting += [each for earlier in found for each in _imported(earlier, roots)]
            waiting += _imported(file, roots)
    for home in homes:
        if isfile(home / MANIFEST) and not _is_organisers(home / MANIFEST):
            found.update(_walk(home))
    return {file for file in found if not _is_organisers(file)}


def find_data_files(bot_files: set[Path]) -> set[Path]:
    """The files and folders beside a bot's source that the source names in quotes, such as its weights."""
    found: set[Path] = set()
    for file in bot_files:
        if _is_python(file) or file.suffix in SCRIPT_SUFFIXES:
            for path in _quoted_paths(file):
                found.update(_walk(path) if isdir(path) else [path] if isfile(path) else [])
    return {file for file in found if not _is_organisers(file)}


def is_code(file: Path) -> bool:
    """As against data, which a bot may write as it plays."""
    if file.suffix.lower() in CODE_SUFFIXES or file.name == MANIFEST:
        return True
    return _start_of(file).startswith((b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"))


def _named(folder: Path, entrant: Entrant) -> Iterator[Path]:
    if entrant.bot is not None and not is_builtin(entrant.bot):
        yield Path(os.path.realpath(folder / expanduser(bot_file(entrant.bot))))
    words = entrant.command or ()
    for before, word in zip(("", *words), words, strict=False):
        if before == "-m":
            yield from filter(isfile, _modules(folder, f"{word}.__main__"))
        for name in (word, word.partition("=")[2], f"{word}.class"):
            if name and os.path.exists(path := Path(normpath(folder / expanduser(name)))):
                yield path


def _quoted_paths(file: Path) -> Iterator[Path]:
    """Each text in quotes, as a path within the file's folder. Most do not exist."""
    for name in set(_QUOTED.findall(_source(file).decode(errors="replace"))):
        path = Path(normpath(file.parent / name))
        inside = path.relative_to(file.parent).parts if file.parent in path.parents else (".",)
        if not any(part.startswith(".") for part in inside):
            yield path


def _added_to_path(file: Path) -> set[Path]:
    """The folders that a module may put on `sys.path`."""
    if _is_python(file) and re.search(rb"sys\.path|addsitedir", _source(file)):
        return set(filter(isdir, _quoted_paths(file)))
    return set()


def _imported(file: Path, roots: set[Path]) -> Iterator[Path]:
    """Every file that an import in this one could mean. Most do not exist."""
    if file.suffix in SCRIPT_SUFFIXES:
        for name in _SCRIPT_IMPORT.findall(_source(file).decode(errors="replace")):
            for ending in ("", *SCRIPT_SUFFIXES, ".json", "/index.js"):
                yield Path(normpath(file.parent / f"{name}{ending}"))
    elif _is_python(file):
        for level, name in _python_imports(file):
            for root in file.parents[level - 1 : level] if level else roots:
                yield from _modules(root, name)


def _python_imports(file: Path) -> Iterator[tuple[int, str]]:
    """Each import's leading dots, and the name after them."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(_source(file))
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
                yield 0, name


def _modules(root: Path, dotted: str) -> Iterator[Path]:
    for part in filter(str.isidentifier, dotted.split(".")):
        yield from (root / f"{part}.py", root / part / "__init__.py", *root.glob(f"{part}.*so"))
        root /= part


def _is_python(file: Path) -> bool:
    return file.suffix.lower() == ".py" or re.match(rb"#!.*python", _start_of(file)) is not None


def _start_of(file: Path, size: int = 128) -> bytes:
    with suppress(OSError), file.open("rb") as opened:
        return opened.read(size)
    return b""


def _source(file: Path) -> bytes:
    return _start_of(file, MAX_SOURCE_BYTES)


def _walk(home: Path) -> Iterator[Path]:
    for folder, inner, names in os.walk(home):
        inner[:] = [
            name
            for name in inner
            if not (name.startswith(".") or name == "__pycache__" or isfile(Path(folder, name, "pyvenv.cfg")))
        ]
        yield from (Path(folder, name) for name in names if not name.startswith(".") and isfile(Path(folder, name)))


def _is_organisers(file: Path) -> bool:
    """A tournament's file or database, which hold its seed and keys, or what is kept beside a database."""
    if file.suffix.lower() == ".toml":
        with suppress(BadInput):
            return any(key.strip().lower() == "entrant" for key in read_toml(file, MAX_SOURCE_BYTES))
    if re.search(r"-(wal|shm|lock|log|pid|written)$", file.name) and isfile(str(file).rpartition("-")[0]):
        return True
    # One in use is not opened: closing it again would drop SQLite's locks on it.
    return isfile(f"{file}-lock") or _start_of(file)[68:72] == APPLICATION_ID.to_bytes(4, "big")
