"""Which of gettext's two source strings each plural form of a translation stands for."""

import gettext
import re
from collections import Counter
from dataclasses import dataclass

_RULE = re.compile(r"nplurals\s*=\s*(\d+)(?:\s*;\s*plural\s*=([^;]+))?")
_PLACEHOLDER = re.compile(
    r"%%|%(?:\(\w+\)|\d+\$)?[-+#0']*[\d*]*(?:\.[\d*]+)?[hlLqjzt]*[a-zA-Z@]|%\d|\{[^{}]*\}"
)
_MOST_FORMS = 10
_NUMBERS_TRIED = 1000


@dataclass(frozen=True)
class Plurals:
    n_forms: int | None = None
    """None in a template, where each entry's own number of forms holds."""
    form_of_one: int = 0
    is_only_for_one: bool = True
    """False if that form also serves 0, as in French, or 21, as in Russian."""

    @classmethod
    def of(cls, header: str) -> Plurals:
        """Raises ValueError if the `Plural-Forms` header has a rule that cannot be followed."""
        found = _RULE.search(header)
        if not found:
            return cls()
        n_forms = int(found[1])
        if not 1 <= n_forms <= _MOST_FORMS:
            raise ValueError(header)
        rule = gettext.c2py((found[2] or ("n != 1" if n_forms > 1 else "0")).strip())
        try:
            forms = [rule(n) for n in range(_NUMBERS_TRIED)]
        except ZeroDivisionError:
            raise ValueError(header) from None
        return cls(n_forms, forms[1], forms.count(forms[1]) == 1)

    def source_of(self, form: int, singular: str, plural: str, translation: str) -> str:
        """The string that `translation` renders."""
        if form != self.form_of_one or self.n_forms == 1:
            return plural
        # "One file" does not teach "%d файл".
        held = Counter(_placeholders(translation))
        is_plural = Counter(_placeholders(singular)) != held == Counter(_placeholders(plural))
        return plural if is_plural else singular

    def source_for(self, form: int, singular: str, plural: str, flags: list[str]) -> str:
        """The string to translate. msgfmt checks every form against the plural's placeholders."""
        if form != self.form_of_one or self.n_forms == 1:
            return plural
        own, needed = _placeholders(singular), _placeholders(plural)
        if sorted(own) == sorted(needed) and _in_order(own) == _in_order(needed):
            return singular
        if not self.is_only_for_one or not set(own) <= set(needed):
            return plural
        # The form for 1 alone may leave out what is named, and in C also the last arguments.
        if "c-format" in flags:
            return singular if own == needed[: len(own)] else plural
        is_checked = any(flag.endswith("-format") and not flag.startswith("no-") for flag in flags)
        return plural if is_checked and _in_order(own) != _in_order(needed) else singular


def _placeholders(text: str) -> list[str]:
    return [each for each in _PLACEHOLDER.findall(text) if each != "%%"]


def _in_order(placeholders: list[str]) -> list[str]:
    """Those that have no name, so that none can be left out."""
    return [each for each in placeholders if not re.match(r"%\(|\{[^\W\d]", each)]
