"""Turning the text of a bot's settings into values."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from enum import Enum
from inspect import Parameter, signature, unwrap
from math import isfinite
from pathlib import Path
from types import NoneType, SimpleNamespace, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from nightmarket.games.errors import BadInput, quoted

SettingValue = bool | int | float | str

_FLAGS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_NUMBER = re.compile(r"[+-]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)(e[+-]?[0-9]+)?", re.IGNORECASE)
# In the order in which a union's members are tried.
_WORDS: dict[object, str] = {
    NoneType: "none",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    Path: "a path",
    str: "text",
}


def untyped_value(text: str) -> SettingValue:
    """Where nothing gives the type: a number, true or false if it reads as one, and otherwise text."""
    if _NUMBER.fullmatch(text) and isfinite(number := float(text)):
        with suppress(ValueError):
            return int(text) if abs(int(text)) < 2**63 else text
        return number
    return {"true": True, "false": False}.get(text.lower(), text)


def class_settings(bot_class: type) -> dict[str, Parameter]:
    """The keyword arguments of `__init__`. Each `annotation` is the type to convert to, or `Any`."""
    found: dict[str, Parameter] = {}
    for init in _inits(bot_class):
        for each in list(signature(init).parameters.values())[1:]:
            if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
                kind = _type_of(each, getattr(unwrap(init), "__globals__", {}))
                found.setdefault(each.name, each.replace(annotation=kind))
        if not _takes_any(init):
            break  # otherwise `**settings` may be passed up
    return found


def _inits(bot_class: type) -> list[Callable[..., None]]:
    return [vars(owner)["__init__"] for owner in bot_class.__mro__[:-1] if "__init__" in vars(owner)]


def _takes_any(function: Callable[..., object]) -> bool:
    return any(each.kind is each.VAR_KEYWORD for each in signature(function).parameters.values())


def keyword_arguments(bot_class: type, settings: Mapping[str, str]) -> dict[str, object]:
    """Raises `BadInput` unless the class can be called with them."""
    known, name = class_settings(bot_class), bot_class.__name__
    # Keys that it neither names nor could pass up are its own to check.
    takes_any = _takes_any(bot_class) and all(map(_takes_any, _inits(bot_class)))
    spellings = {key.lower(): key for key in known}
    arguments: dict[str, object] = {}
    for written, text in settings.items():
        key = written if written in known else spellings.get(written.lower(), written)
        if key in arguments:
            raise BadInput(f"{name} is given {key} twice")
        if key not in known and not takes_any:
            raise BadInput(f"{name} has no setting {quoted(key)}; {_offer(known)}")
        kind = known[key].annotation if key in known else Any
        try:
            arguments[key] = _convert(text, kind)
        except (ValueError, KeyError):
            raise BadInput(f"{name}'s {key} must be {_describe(kind)}, not {quoted(text)}; {_offer(known)}") from None
    try:
        signature(bot_class).bind(**arguments)
    except TypeError as error:
        raise BadInput(f"{name}() is {error}; give it a default, or give it as a setting; {_offer(known)}") from None
    return arguments


def _type_of(parameter: Parameter, names: dict[str, Any]) -> object:
    if parameter.annotation is not parameter.empty:
        # One at a time, since an annotation may use a name that is imported only for a type checker.
        with suppress(Exception):
            return get_type_hints(SimpleNamespace(__annotations__={"it": parameter.annotation}), names)["it"]
    default = parameter.default
    if default is None or default is parameter.empty:
        return Any
    return Path if isinstance(default, Path) else type(default)


def _members(kind: Any) -> list[Any]:
    """The types that a union allows, the narrowest first."""
    if get_origin(kind) not in (Union, UnionType):
        return [kind]
    return sorted(get_args(kind), key=lambda member: list(_WORDS).index(member) if member in _WORDS else -1)


def _choices(kind: Any) -> dict[str, object]:
    if get_origin(kind) is Literal:
        return {str(choice): choice for choice in get_args(kind)}
    return dict(kind.__members__) if isinstance(kind, type) and issubclass(kind, Enum) else {}


def _convert(text: str, kind: Any) -> object:
    for member in _members(kind):
        with suppress(ValueError, KeyError):
            return _convert_to_one(text, member)
    raise ValueError(text)


def _convert_to_one(text: str, kind: Any) -> object:
    if kind in (Any, object):
        return untyped_value(text)
    if choices := _choices(kind):
        return choices[text] if text in choices else {k.lower(): v for k, v in choices.items()}[text.lower()]
    if kind is NoneType:
        return {"none": None, "null": None}[text.lower()]
    if kind is bool:
        return _FLAGS[text.lower()]
    if kind not in _WORDS or (kind is float and not isfinite(float(text))):
        raise ValueError(text)
    return kind(text)


def _describe(kind: Any) -> str:
    if kind in (Any, object):
        return "anything"
    members = sorted(_members(kind), key=lambda member: member is NoneType)
    words = [" or ".join(_choices(member)) or _WORDS.get(member) for member in members]
    unwritable = f"of type {getattr(kind, '__name__', kind)}, which a setting cannot give"
    return " or ".join(filter(None, words)) or unwritable


def _offer(known: Mapping[str, Parameter]) -> str:
    if not known:
        return "it takes none, since its __init__ has no keyword arguments"
    return "its settings are: " + ", ".join(f"{key} ({_describe(each.annotation)})" for key, each in known.items())
