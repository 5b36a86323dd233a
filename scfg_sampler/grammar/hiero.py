"""Chiang's (2007) heuristic grammar, the baseline for sampled ones."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from math import log
from typing import Any, Self, Unpack

import numpy as np

from scfg_sampler.base import _keywords as keywords
from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.memory import explaining_memory
from scfg_sampler.base.options import Options, declare, takes
from scfg_sampler.base.resources import available_memory
from scfg_sampler.corpus.corpus import Corpus, check_corpus
from scfg_sampler.grammar._hiero import count_hiero
from scfg_sampler.grammar._occurrences import Occurrences
from scfg_sampler.grammar._rule_counts import FragmentReader, RuleCounts
from scfg_sampler.grammar.count_table import CountTable
from scfg_sampler.grammar.features import score_rules
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.selection import take_rules
from scfg_sampler.grammar.significance import by_significance, significances, threshold

PRESETS: dict[str, dict[str, Any]] = {
    "loose": {"min_hole": 1, "tight": False, "fractional": False, "coherent": True},
    "tight": {"min_hole": 1, "tight": True, "fractional": False, "coherent": False},
    "moses": {"min_hole": 2, "tight": False, "fractional": True, "coherent": False},
}

_MOST_SYMBOLS = 99
"""cdec reads no nonterminal past [X,99], and no sentence is likely to match a longer rule."""
_LEAST_PEAK_BYTES = 135  # for each rule, while it is scored
_FORECAST_PAIRS, _POWER_FALL = 100, 0.03
_DOUBT = 1.6  # the real peak may be this many times the forecast
_ROUNDING = 1e-9  # of a sum of fractional counts


def _by_preset(name: str, meaning: str, within: tuple[int, int] | None = None) -> Any:
    shown = {preset: values[name] for preset, values in PRESETS.items()}
    listed = (f"{k}: {('no', 'yes')[v] if isinstance(v, bool) else v}" for k, v in shown.items())
    return declare(None, f"{meaning} ({'; '.join(listed)})", within=within)


@dataclass(frozen=True, kw_only=True)
class HieroSettings(Options):
    """The options of Hiero's extraction and pruning. Each amends the preset."""

    preset: str = declare(
        "loose",
        "loose phrases, Chiang's tight ones, which need less memory, or the defaults of Moses",
        choices=PRESETS,
    )
    max_span: int = declare(
        10, "words on either side of the phrase pair that a rule comes from", within=(1, 10**6)
    )
    max_source_symbols: int = declare(
        5, "words and nonterminals in a rule's source", within=(1, _MOST_SYMBOLS)
    )
    max_target_symbols: int = declare(99, "and in its target", within=(1, _MOST_SYMBOLS))
    max_nonterminals: int = declare(2, "in a rule", within=(0, _MOST_SYMBOLS))
    max_scope: int = declare(
        2,
        "places where a source nonterminal touches the rule's edge or another one",
        within=(0, _MOST_SYMBOLS),
    )
    min_hole: int | None = _by_preset(
        "min_hole", "source words that a nonterminal stands for", (1, 10**6)
    )
    tight: bool | None = _by_preset("tight", "a phrase begins and ends with aligned words")
    adjacent_nonterminals: bool = declare(False, "nonterminals may be neighbours in the source")
    aligned_terminal: bool = declare(True, "a rule keeps at least one link")
    fractional: bool | None = _by_preset("fractional", "a phrase pair's rules share a count of 1")
    coherent: bool | None = _by_preset(
        "coherent", "add EgivenFCoherent, a rule's count over all occurrences of its source"
    )
    min_count: float = declare(0.0, "keep rules with at least this count", within=(0, 10**12))
    significance: str | float | None = declare(
        None,
        "keep rules that pass Fisher's test: alpha+epsilon, alpha-epsilon or a value of -ln p",
        metavar="LEVEL",
    )
    most_significant: int | None = declare(
        None, "keep the N rules that do best in that test", within=(1, 10**12)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, value in PRESETS[self.preset].items():
            if getattr(self, name) is None:
                object.__setattr__(self, name, value)
        if self.significance is not None:
            threshold(self.significance, n_pairs=1)

    def amended(self, options: Mapping[str, Any]) -> Self:
        unset = dict.fromkeys(PRESETS[self.preset]) if "preset" in options else {}
        return super().amended({**unset, **options})

    @classmethod
    def from_preset(cls, preset: str, **options: Any) -> Self:
        return cls(preset=preset, **options)


@takes(HieroSettings)
def extract_hiero(
    corpus: Corpus,
    *,
    settings: HieroSettings | None = None,
    **options: Unpack[keywords.HieroSettings],
) -> Grammar:
    """The Hiero grammar of `corpus`. Limits that leave no rule are refused."""
    settings = HieroSettings.of(settings, options)
    check_corpus(corpus)
    with explaining_memory("extracting Hiero's rules", _remedy(settings)):
        grammar = _prune(_score(corpus, settings), corpus, settings)
    if not len(grammar):
        raise InputError(
            "no Hiero rule is left. Loosen the limits or the pruning, or check the links."
        )
    return grammar


def check_hiero_fits(corpus: Corpus, settings: HieroSettings) -> list[str]:
    """Refuses, in a small share of the time, an extraction that would run out of memory.

    It returns a note if the forecast is too close to tell.
    """
    memory = available_memory()
    n_rules = forecast_rules(corpus, settings, int(memory / _LEAST_PEAK_BYTES / _DOUBT))
    if n_rules is None:
        return []
    forecast = (
        f"Hiero would have about {n_rules / 1e6:,.0f} million rules, which need "
        f"{n_rules * _LEAST_PEAK_BYTES / 1e9:.1f} GB or more, and this process may use "
        f"{memory / 1e9:.1f} GB. {_remedy(settings)}."
    )
    if n_rules * _LEAST_PEAK_BYTES > memory:
        raise InputError(forecast)
    return [f"Memory may run out: {forecast}"]


def forecast_rules(corpus: Corpus, settings: HieroSettings, limit: int) -> float | None:
    """About how many rules extraction counts, if that is over `limit`.

    Their number grows as a power of the pairs, of at most 1. Two samples give that power.
    """

    def count(n_pairs: int) -> int:
        counts = RuleCounts()
        rows = np.linspace(0, len(corpus) - 1, n_pairs).round().astype(np.int64)
        count_hiero(FragmentReader(corpus.take(rows), counts), asdict(settings), limit)
        return max(len(counts.drain().counts), 1)

    n_few = min(len(corpus), _FORECAST_PAIRS)
    if count(n_few) * len(corpus) / n_few <= limit / 2:
        return None
    n_small, n_large = (max(len(corpus) // share, 1) for share in (96, 24))
    small, large = count(n_small), count(n_large)
    is_measured = n_large > n_small and large < limit  # counting stops at the limit
    power = log(large / small) / log(n_large / n_small) if is_measured else 1
    # The power falls as the corpus grows.
    n_rules: float = large * (len(corpus) / n_large) ** (min(power, 1) - _POWER_FALL)
    return n_rules if n_rules > limit else None


def _score(corpus: Corpus, settings: HieroSettings) -> Grammar:
    table = _count(corpus, settings)
    occurrences = None
    if settings.coherent:
        occurrences = Occurrences(table.sources, corpus.source, settings.max_span).counts()
    return score_rules(table, corpus, occurrences=occurrences)


def _count(corpus: Corpus, settings: HieroSettings) -> CountTable:
    counts = RuleCounts()
    memory = available_memory()
    max_rules = memory // _LEAST_PEAK_BYTES
    n_read = count_hiero(FragmentReader(corpus, counts), asdict(settings), max_rules)
    if n_read < len(corpus):
        raise InputError(
            f"the first {n_read:,} of {len(corpus):,} pairs give over {max_rules:,} Hiero rules, "
            f"and the {memory / 1e9:.1f} GB that this process may use hold no more. "
            f"{_remedy(settings)}."
        )
    return counts.drain()


def _remedy(settings: HieroSettings) -> str:
    tighter = "" if settings.tight else f"{option('preset', 'tight')} or "
    return f"Give {tighter}a lower {option('max_span')}, or sample a grammar instead"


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
