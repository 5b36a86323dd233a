"""What the reader of a format finds: pairs, and the lines of those that teach nothing."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from scfg_sampler.base.errors import InputError

Languages = tuple[str | None, str | None]

UNTRANSLATED = "untranslated"


def error_at(file: str, line: int, message: str) -> InputError:
    """An error about `line`, which counts from 1, as every line in this package does."""
    return InputError(f"{file}, line {line}: {message}")


def listed(names: Iterable[object], most: int = 8) -> str:
    shown = list(map(str, names))
    return ", ".join(shown[:most]) + (", …" if len(shown) > most else "")


@dataclass
class Entries:
    languages: Languages = (None, None)
    sources: list[str] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    skipped: dict[str, list[int]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def add(self, line: int, source: str, target: str, doubt: str | None = None) -> None:
        """Keeps the pair, unless a side is blank or there is a `doubt`, such as "fuzzy"."""
        if not source.strip():
            self.skip(line, "empty")
        elif not target.strip():
            self.skip(line, UNTRANSLATED)
        elif doubt:
            self.skip(line, doubt)
        else:
            self.sources.append(source)
            self.targets.append(target)
            self.lines.append(line)

    def skip(self, line: int, reason: str) -> None:
        self.skipped.setdefault(reason, []).append(line)
