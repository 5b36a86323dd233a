"""The training pairs behind a rule."""

from collections.abc import Sequence
from functools import reduce
from itertools import islice
from typing import NamedTuple

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Integers
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.grammar._recount import recount
from scfg_sampler.grammar.grammar import Rule

N_LINES = 3
_MOST_TRIED = 100


class _Pair(NamedTuple):
    source: Sequences
    target: Sequences
    links: Sequences


class _Index:
    """The pairs that have each word of one side."""

    def __init__(self, rows: Sequences, words: Sequence[str]) -> None:
        self.ids = {word: number for number, word in enumerate(words)}
        keys = np.unique(rows.values.astype(np.int64) << 32 | rows.row_numbers())
        self._pairs = keys & 0xFFFFFFFF
        self._starts = np.searchsorted(keys, np.arange(len(words) + 1) << 32)

    def pairs(self, word: str) -> Integers:
        at = self.ids.get(word)
        return (
            self._pairs[:0] if at is None else self._pairs[self._starts[at] : self._starts[at + 1]]
        )


class Evidence:
    def __init__(self, corpus: Corpus, others: Sequence[Sequences]) -> None:
        """`others` are the corpus's other alignments."""
        self._corpus, self._alignments = corpus, [corpus.links, *others]
        self._source = _Index(corpus.source, corpus.source_words)
        self._target = _Index(corpus.target, corpus.target_words)

    def lines(self, rule: Rule) -> list[int]:
        """Those of the latest pairs whose links allow the rule.

        For a rule that no phrase gives, such as a back-off rule, it is enough to have its words.
        """
        sides = (self._source, rule.source), (self._target, rule.target)
        found = [index.pairs(s) for index, side in sides for s in side if isinstance(s, str)]
        pairs = reduce(_common, sorted(found, key=len)) if found else np.arange(len(self._corpus))
        if not (tried := pairs[::-1][:_MOST_TRIED].tolist()):
            return []
        f = Sequences.from_rows(
            [[self._source.ids[s] if isinstance(s, str) else -1 for s in rule.source]]
        )
        e = Sequences.from_rows(
            [[self._target.ids[s] if isinstance(s, str) else -s for s in rule.target]]
        )
        allowing = (p for p in tried if recount(f, e, np.arange(2), self._pair(p))[0].any())
        chosen = list(islice(allowing, N_LINES)) or (
            tried[:N_LINES] if len(pairs) <= _MOST_TRIED else []
        )
        return sorted(self._corpus.line_numbers[chosen].tolist())

    def _pair(self, row: int) -> _Pair:
        """Once with each alignment."""
        source, target = (
            Sequences.from_rows([side[row]] * len(self._alignments))
            for side in (self._corpus.source, self._corpus.target)
        )
        return _Pair(source, target, Sequences.from_rows([each[row] for each in self._alignments]))


def _common(few: Integers, many: Integers) -> Integers:
    return few[many[np.searchsorted(many, few).clip(max=len(many) - 1)] == few] if len(few) else few
