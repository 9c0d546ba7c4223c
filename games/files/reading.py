"""Reading the files that users type or edit."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.files.typing_slips import likely_slip, wide_sign

MAX_KEY_PARTS = 16
MAX_WORD_CHARS = 500
MAX_NESTING = 32
# Each form also matches when it is not closed, so that the search never goes back.
_STRING_OR_COMMENT = re.compile(
    r"""
      "{3} (?: [^"\\]++ | \\. | "(?!"") )*+ "{0,5}
    | '{3} (?: [^']++ | '(?!'') )*+ '{0,5}
    | " (?: [^"\\\n]++ | \\[^\n] )*+ "?
    | ' [^'\n]*+ '?
    | \# [^\n]*+
    """,
    re.VERBOSE | re.DOTALL,
)


def read_text(path: Path, most_bytes: int) -> str:
    """A UTF-8 file's text, or `BadInput` naming the file and the cause."""
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
        if len(data) > most_bytes:
            raise BadInput(f"{path}: larger than the limit of {most_bytes // 1024:,} KiB")
        return data.decode("utf-8-sig")
    except OSError as error:
        advice = likely_slip(path.name) if isinstance(error, FileNotFoundError) else ""
        raise BadInput(f"{path}: cannot read it: {error.strerror}{advice}") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path}: not UTF-8 text; save it again with the encoding UTF-8") from None


def read_toml(path: Path, most_bytes: int) -> dict[str, Any]:
    """A TOML file's content, or `BadInput` with the line at fault and its likely cause."""
    return parse_toml(read_text(path, most_bytes), path)


def parse_toml(source: str, path: Path | str) -> dict[str, Any]:
    """`read_toml` for text in hand, such as a plug-in's file. `path` is only for the messages."""
    _check_lengths(path, source)
    try:
        content = tomllib.loads(source)
    except RecursionError:
        raise BadInput(f"{path}: nested too deeply") from None
    except ValueError as error:
        lines = source.rstrip().split("\n")
        problem = str(error)[:200].replace("at end of document", f"at line {len(lines)}, the end of the file")
        number = re.search(r"at line (\d+)", problem)
        line = lines[min(int(number[1]), len(lines)) - 1].strip(" \t\r")[:1000] if number else ""
        raise BadInput(
            f"{path}: not valid TOML: {problem}. {_likely_cause(problem, line)}{quoted(line, 100)}"
        ) from None
    _check_nesting(path, content)
    return content


def read_json(path: Path, most_bytes: int) -> Any:
    """A JSON file's content, which can be printed and written again, or `BadInput` as for `read_toml`."""
    source = read_text(path, most_bytes)
    try:
        content = json.loads(source)
        _check_nesting(path, [content])
        json.dumps(content, ensure_ascii=False).encode()
    except RecursionError:
        raise BadInput(f"{path}: nested too deeply") from None
    except UnicodeEncodeError as error:
        half = quoted(error.object[error.start])
        raise BadInput(f"{path}: {half} is half a character, as from an emoji that was cut; delete it") from None
    except json.JSONDecodeError as error:
        raise BadInput(f"{path}: not valid JSON: {error}; {_likely_json_cause(source, error.pos)}") from None
    except ValueError:
        raise BadInput(f"{path}: it has a number of thousands of digits") from None
    return content


def _check_lengths(path: Path | str, source: str) -> None:
    """The parser's time and memory grow with the square of a key's parts, and a huge number cannot be printed."""
    bare = _STRING_OR_COMMENT.sub(lambda found: "\n" * found[0].count("\n") or " ", source)
    for number, line in enumerate(bare.split("\n"), 1):
        if any(key.count(".") >= MAX_KEY_PARTS for key in re.split("[=,]", line)):
            raise BadInput(f"{path}: line {number}: a dotted key may have {MAX_KEY_PARTS} parts at most")
        if any(len(word) > MAX_WORD_CHARS for word in re.findall(r"\w+", line)):
            raise BadInput(f"{path}: line {number}: a number or a key may have {MAX_WORD_CHARS} characters at most")


def _check_nesting(path: Path | str, content: object) -> None:
    level: list[Any] = [content]
    for _ in range(MAX_NESTING):
        inside = (value for outer in level for value in (outer.values() if isinstance(outer, dict) else outer))
        level = [value for value in inside if isinstance(value, dict | list)]
    if level:
        raise BadInput(f"{path}: nested too deeply")


def _likely_cause(problem: str, line: str) -> str:
    bare = _STRING_OR_COMMENT.sub('""', line)
    if "\r" in line:
        return "Its lines end in CR alone, as on an old Mac; save it with LF or CRLF. It begins: "
    if line.startswith("```"):
        return "Delete the lines that mark a block of code, such as: "
    if re.search(r"Unescaped|Invalid hex|Escaped character", problem) or "\\" in bare:
        return r"Write a path in quotes and with /, not \ as on Windows, in: "
    if advice := wide_sign(bare) or (line.count('"') % 2 and wide_sign("".join(re.findall("[“”＂」]", line)))):
        return f"{advice[0].upper()}{advice[1:]}, in: "
    if word := re.search(r"[\w-]*[^\W\x00-\x7f][\w-]*", bare):
        return f'A key or a text that is not in English letters needs quotes, like "{word[0][:40]}", in: '
    if "Expected '='" in problem and ":" in bare:
        return "Write = between a key and its value, not a colon, in: "
    if bare.count("{") > bare.count("}") and not bare.endswith("["):
        return "What is in { } must stay on one line, but for a list in [ ]. Join the lines, or add the } to: "
    if "immutable namespace" in problem and (section := re.fullmatch(r"\[\[\s*(\w+)\s*\]\]", bare)):
        name = section[1][:40]
        return f"The file already has {name} = [ … ]. Add this entry there, in {{ }}, or delete that list. It begins: "
    if "Unclosed" in problem:
        return "A comma or a closing bracket may be missing on the line before, or in: "
    if "Invalid value" in problem and re.search(r"=\s*[A-Za-z]", bare):
        return "Text needs quotes, and true and false are in lower case, in: "
    return "The line is: "


def _likely_json_cause(source: str, at: int) -> str:
    before, after = source[:at].rstrip(), source[at:].rstrip()
    if not after:
        return "the file is cut short" if before else "the file is empty"
    if before.endswith(",") and after[0] in "]}":
        return f"delete the comma before {after[0]}"
    return wide_sign(after[0]) or f"it goes wrong at {quoted(after.splitlines()[0])}"
