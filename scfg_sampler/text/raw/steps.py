"""The fitted steps of a pair of languages, and the training pairs after them."""

from collections import Counter, defaultdict, deque
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from scfg_sampler.text.raw.patterns import pattern
from scfg_sampler.text.raw.protected import identity
from scfg_sampler.text.raw.side import RawSide, numbering_of
from scfg_sampler.text.raw.tokens import bare, is_literal, is_word, masked

_LEFT_OUT = 0.9
_NUMBERED = 0.05, 0.25
"""The least share of lines that have a numbering: with a mark, and bare, as a quantity is."""
_LEAST_PAIRS, _LEAST_DICE = 3, 0.5
_FIRST_LETTER = pattern(r"\p{L}")
_HAS_A_WORD = pattern(r"1?\d|[1-9]0+(?<!\d{4})|10+")
"""Numbers that one word may name. So no rule can write a year."""


class MaskedPair(NamedTuple):
    source: list[str]
    target: list[str]
    anchors: list[int]
    """The source's place and the target's of each mask, in turn."""


@dataclass(frozen=True, repr=False)
class RawSteps:
    source: RawSide
    target: RawSide
    capitals_after: tuple[bool, bool] = (False, True)
    """Whether a translation begins with a capital, if its source is in lower case and if not."""
    number_words: tuple[tuple[str, str], ...] = ()
    """The source words that translations write in digits, each with those."""

    @classmethod
    def fit(cls, sources: Sequence[str], targets: Sequence[str]) -> tuple[Self, list[MaskedPair]]:
        source, source_rows = RawSide.fit(sources, True, _numbering(sources, targets))
        target, target_rows = RawSide.fit(targets, False, _numbering(targets, sources))
        literals = set(filter(is_literal, set().union(*source_rows, *target_rows)))
        pairs = [mask_pair(f, e, literals) for f, e in zip(source_rows, target_rows, strict=True)]
        return cls(
            source, target, _capitals(sources, targets), _number_words(pairs, literals)
        ), pairs

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        source, target = (
            RawSide(**record[name] | {"numbering": tuple(record[name]["numbering"])})
            for name in ("source", "target")
        )
        after_lower, after_others = record["capitals_after"]
        words = tuple((word, digits) for word, digits in record["number_words"])
        return cls(source, target, (after_lower, after_others), words)

    def apply_to_pair(self, source: str, target: str) -> MaskedPair:
        """As a training pair is prepared."""
        sides = self.source.tokenize(source).split(), self.target.tokenize(target).split()
        return mask_pair(*sides, set(filter(is_literal, sides[0] + sides[1])))

    def extended(
        self, sources: Sequence[str], targets: Sequence[str]
    ) -> tuple[Self, list[MaskedPair]]:
        """As `fit`, but these steps stay as they are, and only learn the new words."""
        pairs = [
            self.apply_to_pair(self.source.unnumbered(f), self.target.unnumbered(e))
            for f, e in zip(sources, targets, strict=True)
        ]
        pairs = [pair._replace(source=list(map(self.source.known, pair.source))) for pair in pairs]
        source = self.source.with_words(pair.source for pair in pairs)
        target = self.target.with_words(pair.target for pair in pairs)
        return replace(self, source=source, target=target), pairs

    def names(self, words: Iterable[object], token: str) -> bool:
        """Whether one of the source `words` is the name of the number `token`."""
        return any((word, bare(token)) in self.number_words for word in words)

    def as_written_by_rules(self, token: str) -> str:
        """For the language model, which is asked about masks and the digits of number words."""
        is_named = any(digits == bare(token) for _, digits in self.number_words)
        return token if is_named else masked(token)


def mask_pair(source: list[str], target: list[str], literals: Container[str]) -> MaskedPair:
    """Masks those of the `literals` that are on both sides. The others teach no rule."""
    pair = MaskedPair(source, target, [])
    if not (places := [i for i, token in enumerate(source) if token in literals]):
        return pair
    waiting: dict[object, deque[int]] = defaultdict(deque)
    for j, token in enumerate(target):
        if token in literals:
            waiting[identity(bare(token))].append(j)
    for i in places:
        if others := waiting[identity(bare(source[i]))]:
            j = others.popleft()
            source[i] = target[j] = masked(source[i])
            pair.anchors.extend((i, j))
    return pair


def _numbering(lines: Sequence[str], translations: Sequence[str]) -> list[str]:
    seen: Counter[str] = Counter()
    left_out: Counter[str] = Counter()
    for line, translation in zip(lines, translations, strict=True):
        number, shape, _ = numbering_of(line)
        if number:
            seen[shape] += 1
            left_out[shape] += number not in translation
    return sorted(
        shape
        for shape, n in left_out.items()
        if n >= max(_LEFT_OUT * seen[shape], _NUMBERED[shape == "0 "] * len(lines), _LEAST_PAIRS)
    )


def _is_lower(text: str) -> bool:
    return bool((found := _FIRST_LETTER.search(text)) and found[0].islower())


def _capitals(sources: Sequence[str], targets: Sequence[str]) -> tuple[bool, bool]:
    starts = Counter(zip(*(map(_is_lower, side) for side in (sources, targets)), strict=True))
    return starts[True, False] > starts[True, True], starts[False, False] >= starts[False, True]


def _number_words(pairs: Sequence[MaskedPair], literals: set[str]) -> tuple[tuple[str, str], ...]:
    """A word counts if it is the best sign of a number that only the target has."""
    small = {token for token in literals if _HAS_A_WORD.fullmatch(bare(token))}
    seen = {(*p.source, "", *p.target): p for p in pairs if not small.isdisjoint(p.target)}
    together: dict[str, Counter[str]] = defaultdict(Counter)
    totals: Counter[str] = Counter()
    for pair in seen.values():
        for digits in set(map(bare, small.intersection(pair.target))):
            together[digits].update({w for w in pair.source if is_word(w) and w == w.lower()})
            totals[digits] += 1
    candidates = set().union(*together.values())
    counts = Counter(word for pair in pairs for word in candidates.intersection(pair.source))
    found = []
    for digits, words in sorted(together.items()):
        dice = {
            w: 2 * n / (counts[w] + totals[digits])
            for w, n in sorted(words.items())
            if n >= _LEAST_PAIRS
        }
        best = max(dice, key=dice.__getitem__, default=None)
        if best and dice[best] >= _LEAST_DICE:
            found.append((best, digits))
    return tuple(found)
