"""Which files make up a bot.

They are its folder, if that has a `bot.toml`. Otherwise they are the files that its entry names, and the modules that
it imports from beside them, directly or not.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from os.path import expanduser, isdir, isfile, normpath
from pathlib import Path

from nightmarket.ai.bots.bot_folder import MANIFEST, folder_path
from nightmarket.ai.bots.bot_module import python_imports, top_package
from nightmarket.ai.bots.bot_spec import parse_bot
from nightmarket.ai.bots.registry import is_builtin
from nightmarket.ai.programs.folder_files import files_under, leads_out
from nightmarket.games.errors import BadInput
from nightmarket.games.files.reading import read_toml
from nightmarket.tournaments.config.definition import APPLICATION_ID, TUNING_APPLICATION_ID, Entrant
from nightmarket.tournaments.config.play_keys import PLAY_KEYS

MAX_SOURCE_BYTES = 4 * 1024 * 1024
SCRIPT_SUFFIXES = (".js", ".mjs", ".cjs", ".ts")
COMPILED_SUFFIXES = (".so", ".jar", ".class", ".wasm")
SOURCE_SUFFIXES = (
    *SCRIPT_SUFFIXES,
    *(".py", ".rb", ".pl", ".lua", ".php", ".sh", ".jl", ".java", ".kt", ".scala", ".cs", ".go", ".rs", ".swift"),
    *(".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hs", ".ml", ".nim", ".zig"),
)
_SCRIPT_IMPORT = re.compile(r"""\b(?:require|import|from)\s*\(?\s*["'](\.\.?/[^"'\n]+)["']""")
_SHELL_WORD = re.compile(r"""[^\s"'`;&|<>()=:\0]+""")
_FOLDER_ABOVE = re.compile(rb"""\.parent\.parent|parents\[1]|dirname\((os\.path\.)?dirname|["']\.\.["'/]""")
_CLASS_NAME = re.compile(rb"[\w$][\w$/]{0,200}")
_PUBLIC_KEY = re.compile(rb"(?<![\w\"'-])(ssh|ecdsa|sk)-[\w@.-]{1,60}[ \t]+AAAA[\w+/]{16}")
_ORGANISERS_KEYS = {"entrants", "anchors", "members", "opponents"}
_QUOTED = re.compile(r"""(?=["']([^"'\n\0]{1,200})["'])""")


def find_bot_files(folder: Path, entrant: Entrant, is_sandboxed: bool = False) -> set[Path]:
    """`folder` is the tournament's, resolved. Nothing of the bot is run.

    A sandboxed bot's links out of its folder are not followed: a stranger's could lead through the whole machine.
    """
    waiting = list(named_paths(folder, entrant))
    for script in list(filter(_is_shell_script, waiting)):
        waiting += _named_by_shell(source_of(script).decode(errors="replace"), script.parent, folder)
    homes = {path if isdir(path) else path.parent for path in waiting}
    packages = find_packages(waiting)
    # Where `import` looks: beside each named file, above a package that holds one, and where the bot starts.
    roots = homes | {package.parent for package in packages}
    if entrant.command is None or any(word.startswith("-m") for word in entrant.command):
        roots.add(folder)
    for file in waiting.copy():
        waiting += [up / "__init__.py" for up in file.parents if not packages.isdisjoint((up, *up.parents))]
    found: set[Path] = set()
    while waiting:
        if (file := waiting.pop()) not in found and isfile(file) and not is_organisers(file):
            found.add(file)
            if added := _added_to_path(file) - roots:
                roots |= added
                waiting += [each for earlier in found for each in _imported(earlier, roots)]
            waiting += _imported(file, roots)
    # A program may lie deep in its bot's folder, as `team/bin/run` does.
    around = {up for home in homes for up in home.parents if folder in up.parents or up in packages}
    for home in homes | around:
        if isfile(home / MANIFEST) and not is_organisers(home / MANIFEST):
            found.update(files_under(home, home if is_sandboxed else None))
    return {file for file in found if not is_organisers(file)}


def find_packages(files: Iterable[Path]) -> set[Path]:
    """The outermost Python packages that hold these files."""
    sources = (file for file in files if isfile(file) and _is_python(file))
    return {package for file in sources if (package := top_package(file, source_of(file)))}


def find_data_files(bot_files: set[Path], is_sandboxed: bool = False) -> set[Path]:
    """The files and folders beside a bot's source that the source names in quotes, such as its weights."""
    found: set[Path] = set()
    for file in bot_files:
        if _is_python(file) or file.suffix in SCRIPT_SUFFIXES:
            within = file.parent if is_sandboxed else None
            for path in filter(os.path.exists, _quoted_paths(file)):
                if within is None or not leads_out(path, within):
                    found.update(files_under(path, within) if isdir(path) else filter(isfile, [path]))
    return {file for file in found if not is_organisers(file)}


def is_code(file: Path) -> bool:
    """As against data, which a bot may write as it plays."""
    programs = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
    return is_source(file) or file.suffix.lower() in COMPILED_SUFFIXES or _start_of(file).startswith(programs)


def is_source(file: Path) -> bool:
    """Code that people write, as against what a compiler makes of it."""
    return file.suffix.lower() in SOURCE_SUFFIXES or file.name == MANIFEST or _start_of(file).startswith(b"#!")


def named_paths(folder: Path, entrant: Entrant) -> Iterator[Path]:
    if entrant.bot is not None and not is_builtin(entrant.bot):
        bot = parse_bot(entrant.bot)
        yield Path(os.path.realpath(folder_path(bot, folder)))
        if bot.is_file:  # such as its weights
            yield from filter(isfile, (Path(normpath(folder / value)) for value in bot.settings.values()))
    words = entrant.command or ()
    for before, word in zip(("", *words), words, strict=False):
        if re.fullmatch(r"-[a-z]*c", before):  # as in `sh -c`
            yield from _named_by_shell(word, folder)
        if before == "-m" or re.fullmatch(r"-m[\w.]+", word):
            yield from filter(isfile, _modules(folder, f"{word.removeprefix('-m')}.__main__"))
        for name in (word, word.partition("=")[2], *word.split(os.pathsep)):
            if name and os.path.exists(path := Path(normpath(folder / expanduser(name)))):
                yield path
                if isfile(path) and os.path.islink(path) and _is_python(path):
                    yield path.resolve()  # Python imports from beside the link's target
        if isdir(place := Path(normpath(folder / word))) and isfile(place / "__main__.py"):
            yield place / "__main__.py"
        for root in (".", *(part for other in words for part in other.split(os.pathsep))):
            if isfile(main := Path(normpath(folder / root / f"{word.replace('.', '/')}.class"))):
                yield main


def _named_by_shell(text: str, *folders: Path) -> Iterator[Path]:
    """The code that a shell's line names within these folders. A leading `$HERE/` may be any of them."""
    for word in set(_SHELL_WORD.findall(text)):
        for folder in folders:
            path = Path(normpath(folder / re.sub(r"^(\$[^/]*)?/", "", word)))
            if folder in path.parents and isfile(path) and is_code(path):
                yield path


def _quoted_paths(file: Path) -> Iterator[Path]:
    """Each text in quotes, as a path within the file's folder. Most do not exist."""
    for name in set(_QUOTED.findall(source_of(file).decode(errors="replace"))):
        path = Path(normpath(file.parent / name))
        inside = path.relative_to(file.parent).parts if file.parent in path.parents else (".",)
        if not any(part.startswith(".") for part in inside):
            yield path


def _added_to_path(file: Path) -> set[Path]:
    """The folders that a module may put on `sys.path`."""
    if _is_python(file) and re.search(rb"sys\.path|addsitedir", source_of(file)):
        above = [file.parent.parent] if _FOLDER_ABOVE.search(source_of(file)) else []
        return {*filter(isdir, _quoted_paths(file)), *above}
    return set()


def _imported(file: Path, roots: set[Path]) -> Iterator[Path]:
    """Every file that an import in this one could mean. Most do not exist."""
    if file.suffix in SCRIPT_SUFFIXES:
        for name in _SCRIPT_IMPORT.findall(source_of(file).decode(errors="replace")):
            for ending in ("", *SCRIPT_SUFFIXES, ".json", "/index.js"):
                yield Path(normpath(file.parent / f"{name}{ending}"))
        yield file.with_name("package.json")  # it says what kind of module the file is
    elif file.suffix == ".class":
        for class_name in set(_CLASS_NAME.findall(source_of(file))):
            yield from (root / f"{class_name.decode()}.class" for root in roots)
    elif _is_python(file):
        for level, name in python_imports(source_of(file)):
            for root in file.parents[level - 1 : level] if level else roots:
                yield from _modules(root, name)
                if name.endswith(".*"):  # a package's `__all__` may name any of its modules
                    yield from root.joinpath(*name.split(".")[:-1]).glob("*.py") if name != ".*" else ()


def _modules(root: Path, dotted: str) -> Iterator[Path]:
    for part in filter(str.isidentifier, dotted.split(".")):
        yield from (root / f"{part}.py", root / part / "__init__.py", *root.glob(f"{part}.*so"))
        root /= part


def _is_python(file: Path) -> bool:
    return file.suffix.lower() == ".py" or re.match(rb"#!.*python", _start_of(file)) is not None


def _is_shell_script(file: Path) -> bool:
    return isfile(file) and (file.suffix == ".sh" or re.match(rb"#!.*\b(ba|da|z)?sh\b", _start_of(file)) is not None)


def _start_of(file: Path, size: int = 128) -> bytes:
    with suppress(OSError):
        if file.stat().st_size:  # the files of /proc claim to be empty, and reading one may never end
            with file.open("rb") as opened:
                return opened.read(size)
    return b""


def source_of(file: Path) -> bytes:
    return _start_of(file, MAX_SOURCE_BYTES)


def is_organisers(file: Path) -> bool:
    """A tournament's or league's file, its members' keys, its database, or what is kept beside a database."""
    if file.suffix.lower() == ".toml":
        with suppress(BadInput):
            keys = {key.strip().lower().replace("-", "_") for key in read_toml(file, MAX_SOURCE_BYTES)}
            return "entrant" in keys or (
                "game" in keys and bool(keys & _ORGANISERS_KEYS or keys <= {"game", *PLAY_KEYS})
            )
    if re.search(r"-(wal|shm|lock|log|pid|written)$", file.name) and isfile(base := str(file).rpartition("-")[0]):
        return is_organisers(Path(base))
    # One in use is not opened: closing it again would drop SQLite's locks on it.
    if isfile(f"{file}-lock"):
        return True
    start = _start_of(file, 8192)
    return int.from_bytes(start[68:72], "big") in (APPLICATION_ID, TUNING_APPLICATION_ID) or _lists_keys(file, start)


def _lists_keys(file: Path, start: bytes) -> bool:
    """Whether it is in the form of `authorized_keys`."""
    text = start.replace(b"\0", b"")  # Windows may save it as UTF-16
    return _PUBLIC_KEY.search(text) is not None and not is_code(file)
