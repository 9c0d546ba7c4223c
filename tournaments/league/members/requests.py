"""Reading the command that a member typed after `ssh play@HOST`."""

from __future__ import annotations

import re
from dataclasses import dataclass

from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.files.checking import suggestion

MAX_LINE_CHARS = 1000
DEFAULT_GAMES = 3
MAX_GAMES = 20
HELP = """\
Put one of these after your ssh command:
  league submit < my_bot.py              Send a Python file as your next version.
  league submit --archive < my_bot.zip   Send a tar or a zip of a bot's folder.
  league results [--json]                Show the standings.
  league logs [--games N] [--version N]  Show your faults, notes and output.
To choose a class or settings, name the bot: league submit my_bot.py:Mine < my_bot.py"""
_OPTIONS = {"submit": ("--archive",), "results": ("--json",), "logs": ("--games", "--version")}


@dataclass(frozen=True)
class HelpRequest:
    pass


@dataclass(frozen=True)
class SubmitRequest:
    is_archive: bool = False
    bot: str = ""


@dataclass(frozen=True)
class ResultsRequest:
    as_json: bool = False


@dataclass(frozen=True)
class LogsRequest:
    games: int = DEFAULT_GAMES
    version: int | None = None


Request = HelpRequest | SubmitRequest | ResultsRequest | LogsRequest


def parse_request(line: str) -> Request:
    """The member's shell has taken the quotes off already, so words are split at spaces alone."""
    if len(line) > MAX_LINE_CHARS:
        raise BadInput(f"a command has {MAX_LINE_CHARS:,} characters at most")
    words = re.sub(r"(?i)^\s*nightmarket\b", "", line).split()
    lowered = [word.lower() for word in words]
    if lowered in ([], ["league"], ["help"]) or lowered[:2] == ["league", "help"] or {"-h", "--help"} & set(lowered):
        return HelpRequest()
    if lowered[0] != "league":
        hint = f"did you mean league {lowered[0]}?" if lowered[0] in _OPTIONS else "to play, connect with ssh -t"
        raise BadInput(f"there is no command {quoted(words[0])}; {hint}")
    if (command := lowered[1]) not in _OPTIONS:
        raise BadInput(f"there is no command {quoted(f'league {words[1]}')}; {suggestion(command, _OPTIONS)}")
    options, others = _split_options(command, words[2:])
    if command == "submit":
        if any("<" in word for word in others):
            raise BadInput("leave `<` outside the quotes, so that your own shell sends the file")
        return SubmitRequest("--archive" in options, " ".join(others))
    if others:
        whose = ", and shows only your own" if command == "logs" else ""
        raise BadInput(f"league {command} takes no {quoted(others[0])}{whose}")
    if command == "results":
        return ResultsRequest("--json" in options)
    return LogsRequest(_number(options, "--games", MAX_GAMES) or DEFAULT_GAMES, _number(options, "--version", 999_999))


def _split_options(command: str, words: list[str]) -> tuple[dict[str, str], list[str]]:
    options, others, rest = dict[str, str](), list[str](), iter(words)
    for word in rest:
        name, equals, value = word.lower().partition("=")
        if name in _OPTIONS[command] and (command == "logs" or not equals):
            options[name] = next(rest, "") if command == "logs" and not equals else value
        elif word == "-":  # as other programs name their standard input
            continue
        elif word.startswith(("-", "\N{EN DASH}", "\N{EM DASH}")):
            raise BadInput(f"league {command} has no option {quoted(word)}; {suggestion(name, _OPTIONS[command])}")
        else:
            others.append(word)
    return options, others


def _number(options: dict[str, str], name: str, most: int) -> int | None:
    if name not in options:
        return None
    if not options[name].isdecimal() or not 1 <= int(options[name]) <= most:
        raise BadInput(f"{name} takes a number from 1 to {most:,}")
    return int(options[name])
