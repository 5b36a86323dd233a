"""Patterns over Unicode's properties. They are slow to compile, and many commands need none."""

from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    import regex


class _Pattern:
    def __init__(self, text: str) -> None:
        self._text = text

    def __getattr__(self, name: str) -> Any:
        import regex

        vars(self)[name] = method = getattr(regex.compile(self._text, regex.V1), name)
        return method


def pattern(text: str) -> regex.Pattern[str]:
    """Is compiled when it is first used. Sets may be nested, and combined by -- and &&."""
    return cast("regex.Pattern[str]", _Pattern(text))
