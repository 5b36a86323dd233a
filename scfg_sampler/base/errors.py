"""A user's mistakes."""

from collections.abc import Container, Iterable, Mapping


class InputError(ValueError):
    """A file or a setting cannot be used. The message gives the place, the cause and the remedy."""


class LineError(Exception):
    """What is wrong with a parser's current line. Its caller adds the place, in an InputError."""


def option_name(field: str) -> str:
    return "--" + field.replace("_", "-")


def changed_options(
    before: Mapping[str, object], after: Mapping[str, object], may_change: Container[str] = ()
) -> list[str]:
    """A phrase for each field that both have, with different values."""
    return [
        f"{option_name(name)} was {old}, not {after[name]}"
        for name, old in before.items()
        if name in after and after[name] != old and name not in may_change
    ]


def check_choice(option: str, value: str, choices: Iterable[str]) -> None:
    if value not in choices:
        raise InputError(f"{option} cannot be {value!r}: choose one of {', '.join(choices)}")


def check_range(option: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise InputError(f"{option} cannot be {value}: give a number from {least:,} to {most:,}")
