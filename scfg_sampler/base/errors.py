"""A user's mistakes."""

from collections.abc import Iterable


class InputError(ValueError):
    """A file or a setting cannot be used. The message gives the place, the cause and the remedy."""


class LineError(Exception):
    """What is wrong with a parser's current line. Its caller adds the place, in an InputError."""


def option_name(field: str) -> str:
    return "--" + field.replace("_", "-")


def check_choice(option: str, value: str, choices: Iterable[str]) -> None:
    if value not in choices:
        raise InputError(f"{option} cannot be {value!r}: choose one of {', '.join(choices)}")


def check_range(option: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise InputError(f"{option} cannot be {value}: give a number from {least:,} to {most:,}")
