"""The one exception that stands for a user's mistake."""

from collections.abc import Iterable


class InputError(ValueError):
    """A file or a setting cannot be used. The message gives the place, the cause and the remedy."""


def option_name(field: str) -> str:
    return "--" + field.replace("_", "-")


def check_choice(option: str, value: str, choices: Iterable[str]) -> None:
    if value not in choices:
        raise InputError(f"{option} cannot be {value!r}: choose one of {', '.join(choices)}")


def check_range(option: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise InputError(f"{option} cannot be {value}: give a number from {least:,} to {most:,}")
