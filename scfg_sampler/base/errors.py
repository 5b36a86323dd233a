"""A user's mistakes, and how a message names an option."""

from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf
from shlex import quote


class InputError(ValueError):
    """A file or a setting cannot be used. The message gives the place, the cause and the remedy."""


class LineError(Exception):
    """What is wrong with a parser's current line. Its caller adds the place, in an InputError."""


@dataclass(frozen=True)
class _Naming:
    as_flags: bool = False
    prefix: str = ""


# One for the process, and no context variable, so that worker threads name options alike.
_naming = _Naming()


def option(keyword: str, value: object = None, *, as_flag: str | None = None) -> str:
    """An option as the user would write it: `max_span=7` in Python, `--max-span 7` in a command.

    With no `value` it is the name alone. `as_flag` is the command's name for it, if that differs.
    """
    if not _naming.as_flags:
        return _naming.prefix + keyword + ("" if value is None else f"={value!r}")
    name = as_flag or flag(_naming.prefix + keyword)
    return name if value is None or value is True else f"{name} {quote(str(value))}"


def flag(keyword: str) -> str:
    return "--" + keyword.replace("_", "-")


@contextmanager
def naming_options(*, as_flags: bool = False, prefix: str = "") -> Iterator[None]:
    """Within the block, `option` gives flags if `as_flags`, and puts `prefix` before each name."""
    global _naming
    before = _naming
    _naming = _Naming(before.as_flags or as_flags, prefix)
    try:
        yield
    finally:
        _naming = before


def changed_options(
    before: Mapping[str, object], after: Mapping[str, object], may_change: Container[str] = ()
) -> list[str]:
    """A phrase for each option that both have, with different values."""
    return [
        f"{option(name)} was {old}, not {after[name]}"
        for name, old in before.items()
        if name in after and after[name] != old and name not in may_change
    ]


def check_choice(what: str, value: object, choices: Iterable[object]) -> None:
    if value not in list(choices):
        listed = ", ".join(map(str, choices))
        raise InputError(f"{what} cannot be {value!r}: choose one of {listed}")


def check_range(what: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        wanted = f"of {least:,} or more" if most == inf else f"from {least:,} to {most:,}"
        raise InputError(f"{what} cannot be {value}: give a number {wanted}")
