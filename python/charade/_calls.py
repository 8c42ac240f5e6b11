"""A call of the library: keyword arguments become its options, and its warnings Python's."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from . import _core

COMMANDS = "learn", "run", "compile", "check", "eval"


class CharadeWarning(UserWarning):
    """A warning, as the program would print it."""


class Option(NamedTuple):
    name: str
    argument: str | None  # None for a flag
    help: str
    commands: frozenset[str]


OPTIONS = {
    name.replace("-", "_"): Option(
        name, argument, text, frozenset(c for c, has in zip(COMMANDS, uses, strict=True) if has)
    )
    for name, argument, text, uses in _core.options()
}
del OPTIONS["keep"], OPTIONS["reasons"]  # columns that only the program writes


def option_text(value: object) -> str:
    if isinstance(value, str | bytes | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return ",".join(f"{key}={item}" for key, item in value.items())
    if isinstance(value, Iterable):
        return ",".join(map(str, value))
    return str(value)


def option_pairs(command: str, options: Mapping[str, object]) -> list[tuple[str, str]]:
    pairs = []
    for keyword, value in options.items():
        option = OPTIONS.get(keyword)
        is_fixed = keyword == "cost" and command != "learn"  # a model never changes
        if option is None or command not in option.commands or is_fixed:
            raise TypeError(f"'{keyword}' is not an option of '{command}'")
        if value is None:
            continue
        text = option_text(value)
        if text or isinstance(value, str):  # an empty list asks for nothing
            pairs.append((option.name, text if option.argument else text.lower()))
    return pairs


class Call:
    """As a context, gives the first argument of `_core`'s functions, and then issues warnings."""

    def __init__(
        self,
        command: str,
        options: Mapping[str, object],
        ask: Callable[[str], bool] | None = None,
    ) -> None:
        self.messages: list[tuple[bool, str]] = []
        self.setup = option_pairs(command, options), self.messages, ask

    def __enter__(self) -> Any:
        return self.setup

    def __exit__(self, *failure: object) -> None:
        for is_warning, text in self.messages:
            if is_warning:
                warnings.warn(text.rstrip(), CharadeWarning, stacklevel=3)

    def summary(self) -> str:
        return "".join(text for is_warning, text in self.messages if not is_warning)
