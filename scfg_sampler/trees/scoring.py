"""Unlabelled F1 of bracketings against gold trees."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from typing import Unpack

import numpy as np

from scfg_sampler.base import _keywords as keywords
from scfg_sampler.base.arrays import Flags, Integers
from scfg_sampler.base.errors import InputError, check_range, option
from scfg_sampler.base.options import takes
from scfg_sampler.trees.baselines import BASELINES
from scfg_sampler.trees.bracketing import Bracketing, Span
from scfg_sampler.trees.matching import kept_leaves, over_pieces
from scfg_sampler.trees.protocol import Protocol

# A span is one integer: its first word's place among all kept words, and below that its length.
_LENGTH_BITS = 20


@dataclass(frozen=True)
class TreeScore:
    """In percent."""

    sentence_f1: float
    """The mean over sentences. One with no span in either tree scores 100."""
    corpus_f1: float
    precision: float
    recall: float
    """These three pool the spans of all sentences."""
    left_f1: float
    right_f1: float
    """Sentence F1 against left-branching and right-branching trees."""
    label_recall: dict[str, float]
    """For each gold label, the commonest first."""
    n_sentences: int


@takes(Protocol)
def score_trees(
    gold: Sequence[Bracketing],
    systems: Mapping[str, Sequence[Bracketing]] | None = None,
    *,
    seed: int = 0,
    settings: Protocol | None = None,
    **options: Unpack[keywords.Protocol],
) -> dict[str, TreeScore]:
    """The score of each system, and then of each baseline.

    If the first system's trees are over pieces of words, all are scored over those pieces.
    """
    systems = systems or {}
    check_range(option("seed"), seed, 0, 2**64 - 1)
    if clash := systems.keys() & BASELINES:
        raise InputError(f"{min(clash)} is the name of a baseline. Give ./{min(clash)}.")
    first = next(iter(systems.values()), ())
    if len(first) == len(gold):
        gold = list(map(over_pieces, gold, first, strict=False))
    yardstick = _Yardstick(gold, Protocol.of(settings, options), seed)
    found = {name: yardstick.spans_of(trees) for name, trees in systems.items()}
    return {name: yardstick.score(spans) for name, spans in (found | yardstick.baselines).items()}


class _Yardstick:
    def __init__(self, gold: Sequence[Bracketing], protocol: Protocol, seed: int) -> None:
        self._trees, self._protocol = gold, protocol
        self._kept = [protocol.keeps(tree) for tree in gold]
        lengths = self._lengths = np.array([sum(keep) for keep in self._kept], np.int64)
        self._counts = (protocol.min_words <= lengths) & (lengths <= protocol.max_words)
        if not self._counts.any():
            raise InputError(f"no gold tree is left to score with {protocol}. Widen that.")
        self._sentence_at = np.repeat(np.arange(len(gold)), lengths)

        keys, counts = self._keys([tree.spans for tree in gold], self._kept)
        self._gold = _ordered_set(keys[counts])
        labels = (tree.labels or [""] * len(tree.spans) for tree in gold)
        names, ids = np.unique(list(compress(chain(*labels), counts)), return_inverse=True)
        keys = keys[counts]
        by_label = {str(name): _ordered_set(keys[ids == i]) for i, name in enumerate(names)}
        by_label.pop("", None)
        self._by_label = dict(sorted(by_label.items(), key=lambda item: -len(item[1])))

        random, all_kept = np.random.default_rng(seed), [[True] * n for n in lengths.tolist()]
        self.baselines = {
            name: self._distinct([make(len(words), random) for words in all_kept], all_kept)
            for name, make in BASELINES.items()
        }

    def spans_of(self, trees: Sequence[Bracketing]) -> Integers:
        kept = kept_leaves(self._trees, self._kept, trees)
        return self._distinct([tree.spans for tree in trees], kept)

    def score(self, found: Integers) -> TreeScore:
        n_right = int(_among(found, self._gold).sum())
        return TreeScore(
            self._sentence_f1(found, self._gold),
            _percent(2 * n_right, len(found) + len(self._gold)),
            _percent(n_right, len(found)),
            _percent(n_right, len(self._gold)),
            self._sentence_f1(found, self.baselines["left-branching"]),
            self._sentence_f1(found, self.baselines["right-branching"]),
            {
                label: _percent(int(_among(spans, found).sum()), len(spans))
                for label, spans in self._by_label.items()
            },
            int(self._counts.sum()),
        )

    def _sentence_f1(self, found: Integers, gold: Integers) -> float:
        n_right, n_found, n_gold = (
            np.bincount(self._sentence_at[keys >> _LENGTH_BITS], minlength=len(self._trees))
            for keys in (found[_among(found, gold)], found, gold)
        )
        n_spans = n_found + n_gold
        f1 = np.where(n_spans, 200 * n_right / np.maximum(n_spans, 1), 100)
        return float(f1[self._counts].mean())

    def _distinct(self, spans: Sequence[Sequence[Span]], kept: Sequence[list[bool]]) -> Integers:
        keys, counts = self._keys(spans, kept)
        return _ordered_set(keys[counts])

    def _keys(
        self, spans: Sequence[Sequence[Span]], kept: Sequence[list[bool]]
    ) -> tuple[Integers, Flags]:
        """Each span once the words that are not `kept` are gone, and whether it counts."""
        sentences = np.repeat(np.arange(len(spans)), list(map(len, spans)))
        first_words = np.cumsum([0, *map(len, kept)])[sentences]
        n_kept_before = np.cumsum(_flat([[False], *kept]))
        start, end = n_kept_before[_flat(chain(*spans)).reshape(-1, 2).T + first_words]
        counts = self._counts[sentences] & (end - start > 1)
        if not self._protocol.whole_sentence:
            counts &= end - start < self._lengths[sentences]
        return start << _LENGTH_BITS | end - start, counts


def _flat(rows: Iterable[Iterable[int]]) -> Integers:
    return np.fromiter(chain.from_iterable(rows), np.int64)


def _ordered_set(keys: Integers) -> Integers:
    """np.unique hashes, which is many times slower on keys that are nearly in order."""
    keys = np.sort(keys)
    return keys[np.diff(keys, prepend=-1) > 0]


def _among(keys: Integers, ordered: Integers) -> Flags:
    found: Flags = np.searchsorted(ordered, keys, "right") > np.searchsorted(ordered, keys)
    return found


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0
