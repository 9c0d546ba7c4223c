"""Why a command does not run. The system says "no such file" for several causes, and names none of them."""

from __future__ import annotations

import os
import shlex
import shutil
from codecs import BOM_UTF8
from contextlib import suppress

from nightmarket.games.errors import quoted

_PACKAGES = {
    "node": "Node.js 18 or later (Debian: apt install nodejs)",
    "g++": "a C++ compiler (Debian: apt install g++)",
    **dict.fromkeys(("java", "javac"), "a JDK, 17 or later (Debian: apt install default-jdk-headless)"),
}


def command_problem(program: str, folder: str) -> str | None:
    """The cause and its fix, if the program's name or file shows one. `folder` is where it would start."""
    beside = os.path.join(folder, program)
    file = beside if os.sep in program else shutil.which(program)
    if file is not None and os.path.isfile(file):
        return _file_problem(file, program, folder)
    if os.path.isfile(beside):
        return f"a name without a slash is looked for only on PATH; write {quoted(f'./{program}', 200)}"
    if os.path.isdir(beside):
        return "it is a folder; name the program in it"
    if program.startswith("~"):
        return "no shell runs it, so ~ is not expanded; write the whole path"
    if "\\" in program:
        return "a backslash does not separate folders here; write /"
    if file is None:
        return not_installed(program)
    return None


def not_installed(program: str) -> str:
    return f"it is not installed, or not on PATH; install {_PACKAGES.get(program, 'it')}"


def _file_problem(file: str, program: str, folder: str) -> str | None:
    if not os.access(file, os.X_OK):
        return f"it is not executable; run chmod +x {shlex.quote(program) if program.isprintable() else 'on it'}"
    line = b"\0"
    with suppress(OSError), open(file, "rb") as opened:
        line = opened.readline(256)
    if line.startswith(BOM_UTF8 + b"#!"):
        return "a byte-order mark hides its #! line; save it as UTF-8 without one"
    if not line.startswith(b"#!"):
        is_binary = b"\0" in line
        return None if is_binary else "it has no #! line; add one, or put its interpreter first in the command"
    if line.endswith(b"\r\n"):
        return "its #! line has a Windows line ending (CRLF); save it with LF endings"
    interpreter = os.fsdecode(b"".join(line[2:].split()[:1]))
    if not os.path.exists(os.path.join(folder, interpreter)):
        return f"its #! line names {quoted(interpreter, 200)}, which is not on this machine"
    return None
