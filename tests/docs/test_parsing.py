"""Commands inside sentences, and those that cannot run in a test, go through their own programs' parsers."""

import argparse
import configparser
import importlib
import importlib.util
import re
import subprocess
import sys
import tomllib

import pytest

from nightmarket.cli.commands import command_line
from tests.docs.manual import CANNOT_RUN, ROOT, RUN_ELSEWHERE, blocks, shell_lines, spans

CLI = command_line()


class Parsed(Exception):
    """Stops a benchmark once it has read its options."""


def parse_nightmarket(words):
    """A sentence may leave out what is required, but what it gives must be right."""
    command, rest = CLI, list(words)
    while hasattr(command, "commands") and rest and not rest[0].startswith("-"):
        command = command.commands[rest.pop(0)]
    try:
        command.make_context("nightmarket", rest)
    except Exception as error:
        if type(error).__name__ != "MissingParameter":  # Typer does not export it
            raise


def parse_python(words):
    name = words[1] if words[0] == "-m" else words[0].removesuffix(".py").replace("/", ".")
    if name == "team.bot":  # the reader's own
        return
    assert importlib.util.find_spec(name)
    if not name.startswith("benchmarks.") or not (options := words[2 if words[0] == "-m" else 1 :]):
        return
    parse = argparse.ArgumentParser.parse_known_args

    def parse_and_stop(parser, *_):
        assert parse(parser, options)[1] == []
        raise Parsed

    main = importlib.import_module(name).main
    with pytest.MonkeyPatch.context() as patch, pytest.raises(Parsed):
        patch.setattr(argparse.ArgumentParser, "parse_known_args", parse_and_stop)
        main()


def parse_make(words):
    assert set(words) <= set(re.findall(r"^\.PHONY:(.*)", (ROOT / "Makefile").read_text(), re.MULTILINE)[0].split())


def parse_pip(words):
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert set(re.findall(r"\.\[(\w+)\]", " ".join(words))) <= set(extras)


def parse_ssh(words):
    # With -G it prints its settings, and connects to nothing.
    subprocess.run(["ssh", "-G", "-F", "/dev/null", *words], check=True, capture_output=True, stdin=subprocess.DEVNULL)


def parse_dask(words):
    command = importlib.import_module(f"distributed.cli.dask_{words[0]}").main
    assert not command.make_context("dask", words[1:]).params["preload_argv"]  # where it puts unknown options


PARSERS = {
    "nightmarket": parse_nightmarket,
    "python": parse_python,
    "make": parse_make,
    "pip": parse_pip,
    "ssh": parse_ssh,
    "dask": parse_dask,
}


def parse(words):
    PARSERS[words[0]](words[1:])


def inline_commands():
    """With `nightmarket` put back where a page leaves it out, optional parts included, and a number for `N`."""
    for span in spans():
        first, _, rest = span.text.partition(" ")
        is_other = rest.startswith("=") or (first == "play" and span.page.endswith(("-rules.md", "-view.md")))
        if rest and not is_other and first in (*PARSERS, *CLI.commands):
            words = span._replace(text=re.sub(r"(?<= )\[([^]]*)\]", r"\1", span.text)).words
            yield ("nightmarket",) * (first in CLI.commands) + tuple("2" if word == "N" else word for word in words)


def is_setting(line):
    return line.words[0] in ("export", "for")


UNRUN = {tuple(line.words) for line in shell_lines() if not line.can_run and not is_setting(line)}


def test_every_command_that_is_not_run_parses():
    commands = sorted({*inline_commands(), *UNRUN})
    assert {words[0] for words in commands} == set(PARSERS)
    for words in commands:
        print(*words, file=sys.stderr)  # a failure shows which it was
        parse(list(words))


@pytest.mark.parametrize(
    "wrong",
    [
        "nightmarket tournament run --dry",
        "nightmarket tournament walk",
        "nightmarket play merchants --players few",
        "nightmarket bot list all",
        "python -m benchmarks.engine --minutes 1",
        "python -m benchmarks.nothing",
        "make nothing",
        "pip install .[nothing]",
        "ssh -p port play@HOST",
        "dask worker tcp://127.0.0.1:1 --no-such-thing",
    ],
)
def test_a_wrong_command_does_not_parse(wrong):
    with pytest.raises(Exception):  # noqa: B017, for each parser has its own
        parse(wrong.split())


def test_options_named_alone_exist():
    def options(command):
        own = {name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)}
        return own.union(*map(options, getattr(command, "commands", {}).values()))

    known = options(CLI)
    of_dask = options(importlib.import_module("distributed.cli.dask_worker").main)
    named = [(span.page, span.text.split()[0]) for span in spans() if re.match(r"--\w", span.text)]
    unknown = {name for page, name in named if name not in (known | of_dask if "clusters" in page else known)}
    assert named and not unknown


def test_dask_knows_the_variables_set_for_it():
    import dask.config
    import distributed  # noqa: F401, for its defaults

    script = "\n".join(line.text for line in shell_lines() if not line.can_run and is_setting(line))
    printed = subprocess.run(["sh", "-ec", f"{script}\nenv"], env={}, check=True, capture_output=True, text=True).stdout
    names = re.findall(r"^DASK_(\w+)=", printed, re.MULTILINE)
    assert names
    for name in names:
        dask.config.get(name.lower().replace("__", "."), config=dask.config.merge(*dask.config.defaults))


def test_the_systemd_unit_starts_a_host():
    (block,) = blocks("ini")
    unit = configparser.ConfigParser()
    unit.read_string(block.text)
    program, *words = unit["Service"]["ExecStart"].split()
    assert program.endswith("/nightmarket") and words[0] == "host"
    parse_nightmarket(words)


def test_every_block_is_of_a_kind_that_is_checked():
    unknown = [block for block in blocks() if block.kind not in ("sh", "python", "toml", "json", "ini")]
    assert [(block.page, block.text[:7]) for block in unknown if block.can_run] == [
        ("docs/bots/protocol.md", "→ hello")
    ]


def test_the_exceptions_are_all_needed():
    code = [*blocks(), *shell_lines(), *spans()]
    assert all(any(re.search(pattern, each.text) for each in code) for pattern in CANNOT_RUN)
    for page, (file, test) in RUN_ELSEWHERE.items():
        assert page in (ROOT / file).read_text().split(f"def {test}(")[1].split("\ndef ")[0]
