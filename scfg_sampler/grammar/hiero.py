"""Chiang's (2007) heuristic grammar, the baseline for sampled ones."""

import os
from dataclasses import asdict, dataclass
from operator import index
from typing import Any, Self

import numpy as np

from scfg_sampler.base.errors import InputError, check_choice, check_range, option_name
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.grammar._hiero import count_hiero
from scfg_sampler.grammar._occurrences import Occurrences
from scfg_sampler.grammar._rule_counts import CountTable, FragmentReader, RuleCounts
from scfg_sampler.grammar.features import score_rules
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.selection import take_rules
from scfg_sampler.grammar.significance import by_significance, significances, threshold

PRESETS: dict[str, dict[str, Any]] = {
    "tight": {},
    "loose": {"tight": False, "coherent": True},
    "moses": {"tight": False, "min_hole": 2, "fractional": True},
}

# cdec reads no nonterminal past [X,99], and no sentence is likely to match a longer rule.
_RANGES = {
    "max_span": (1, 10**6),
    "max_source_symbols": (1, 99),
    "max_target_symbols": (1, 99),
    "max_nonterminals": (0, 99),
    "max_scope": (0, 99),
    "min_hole": (1, 10**6),
}
_LEAST_PEAK_BYTES = 135  # for each rule, while it is scored
_ROUNDING = 1e-9  # of a sum of fractional counts


@dataclass(frozen=True, kw_only=True)
class HieroSettings:
    """Each field is the option of `scfg hiero` that has its name."""

    max_span: int = 10
    max_source_symbols: int = 5
    max_target_symbols: int = 99
    max_nonterminals: int = 2
    max_scope: int = 2
    min_hole: int = 1
    tight: bool = True
    adjacent_nonterminals: bool = False
    aligned_terminal: bool = True
    fractional: bool = False
    coherent: bool = False
    min_count: float = 0.0
    significance: str | float | None = None
    most_significant: int | None = None

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            check_range(option_name(name), index(getattr(self, name)), least, most)
        check_range("--min-count", self.min_count, 0, 10**12)
        if self.significance is not None:
            threshold(self.significance, n_pairs=1)
        if self.most_significant is not None:
            check_range("--most-significant", index(self.most_significant), 1, 10**12)

    @classmethod
    def from_preset(cls, preset: str = "tight", **options: Any) -> Self:
        check_choice("--preset", preset, PRESETS)
        return cls(**PRESETS[preset] | options)


def extract_hiero(corpus: Corpus, preset: str = "tight", **options: Any) -> Grammar:
    """The Hiero grammar of `corpus`. The options, fields of `HieroSettings`, amend the preset."""
    settings = HieroSettings.from_preset(preset, **options)
    return _prune(_score(corpus, settings), corpus, settings)


def _score(corpus: Corpus, settings: HieroSettings) -> Grammar:
    table = _count(corpus, settings)
    occurrences = None
    if settings.coherent:
        occurrences = Occurrences(table.sources, corpus.source, settings.max_span).counts()
    return score_rules(table, corpus, occurrences=occurrences)


def _count(corpus: Corpus, settings: HieroSettings) -> CountTable:
    counts = RuleCounts()
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    max_rules = memory // _LEAST_PEAK_BYTES
    n_read = count_hiero(FragmentReader(corpus, counts), asdict(settings), max_rules)
    if n_read < len(corpus):
        raise InputError(
            f"the first {n_read:,} of {len(corpus):,} pairs give over {max_rules:,} Hiero rules, "
            f"and this machine's {memory / 1e9:.0f} GB hold no more. Choose the preset tight or "
            "lower limits, or sample a grammar: in scfg experiment, give --systems type."
        )
    return counts.drain()


def _prune(grammar: Grammar, corpus: Corpus, settings: HieroSettings) -> Grammar:
    if settings.min_count:
        grammar = take_rules(grammar, grammar.counts >= settings.min_count - _ROUNDING)
    if settings.significance is None and settings.most_significant is None:
        return grammar
    scores = significances(grammar, corpus, settings.max_span)
    kept = np.flatnonzero(scores >= threshold(settings.significance or 0, len(corpus)))
    if settings.most_significant is not None:
        kept = np.sort(by_significance(grammar, scores, kept)[: settings.most_significant])
    return take_rules(grammar, kept)
