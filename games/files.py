"""Reading the files that users type or edit."""

import re
import tomllib
from pathlib import Path
from typing import Any

from nightmarket.games.errors import BadInput, quoted


def read_text(path: Path, most_bytes: int) -> str:
    """A UTF-8 file's text, or `BadInput` naming the file and the cause."""
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
        if len(data) > most_bytes:
            raise BadInput(f"{path}: larger than the limit of {most_bytes // 1024:,} KiB")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise BadInput(f"{path}: cannot read it: {error.strerror}") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path}: not UTF-8 text; save it again with the encoding UTF-8") from None


def read_toml(path: Path, most_bytes: int) -> dict[str, Any]:
    """A TOML file's content, or `BadInput` with the line at fault and its likely cause."""
    source = read_text(path, most_bytes)
    try:
        return tomllib.loads(source)
    except RecursionError:
        raise BadInput(f"{path}: nested too deeply") from None
    except ValueError as error:
        lines = source.rstrip().split("\n")
        problem = str(error)[:200].replace("at end of document", f"at line {len(lines)}, the end of the file")
        number = re.search(r"at line (\d+)", problem)
        line = lines[min(int(number[1]), len(lines)) - 1].strip() if number else ""
        raise BadInput(
            f"{path}: not valid TOML: {problem}. {_likely_cause(problem, line)}{quoted(line, 100)}"
        ) from None


def _likely_cause(problem: str, line: str) -> str:
    if re.search("[“”‘’，：＝\u00a0\u3000]", line):
        return "Type plain quotes, commas and spaces, not curly or wide ones, in: "
    if "Unclosed" in problem:
        return "A comma or a closing bracket may be missing on the line before, or in: "
    return "The line is: "
