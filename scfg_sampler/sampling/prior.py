"""A user's own base measure, and the tables from which the core reads any."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import inf, log
from numbers import Real
from typing import NamedTuple, Self

import numpy as np

from scfg_sampler.base.arrays import Floats
from scfg_sampler.base.checks import check_type
from scfg_sampler.base.errors import InputError, option
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.storage.digests import digest

Weights = Mapping[str, float] | Callable[[str], float]

_SMALLEST = 5e-324


@dataclass(frozen=True, kw_only=True)
class Prior:
    """P0(r) = length(ℓ) · ∏ weight(w) over r's words. What is left out stays the model's own."""

    source_weight: Weights | None = None
    target_weight: Weights | None = None
    """In the place of unigram(w)^(γ/2), which a word keeps if a mapping lacks it."""
    length: Callable[[int], float] | None = None
    """In the place of Pois(ℓ). It is asked for every ℓ from 0 to the longest pair's length."""


class BaseMeasure(NamedTuple):
    """Of the whole corpus, even where a chain has only a share. All are natural logarithms."""

    source: Floats
    target: Floats
    """By word id."""
    lengths: Floats
    """By ℓ, up to the longest that a rule can have. Empty for Pois(ℓ)."""
    max_length: int
    power: float
    """To which the words' figures are raised."""

    @classmethod
    def of(cls, corpus: Corpus, settings: Settings, prior: Prior | None = None) -> Self:
        # Scope is at most one more than the nonterminals, and each of those replaces two words.
        longest = int((corpus.source.lengths() + corpus.target.lengths()).max())
        source, target = (
            np.log(np.maximum(np.bincount(rows.values), 1) / len(rows.values))
            for rows in (corpus.source, corpus.target)
        )
        own = cls(source, target, np.zeros(0), longest, settings.gamma / 2)
        if prior is None:
            return own
        check_type("prior", prior, Prior)
        if law := prior.length:
            # A law underflows to 0 at lengths that no chain would use.
            logs = [_log(f"length({n})", law(n), 0) for n in range(longest + 1)]
            own = own._replace(lengths=np.array(logs))
        if prior.source_weight is None and prior.target_weight is None:
            return own
        if settings.model != "lexical":
            raise InputError(
                f"{settings.model} does not charge for words. For their weights, give "
                f"{option('model', 'lexical')}."
            )
        return own._replace(
            source=_weights("source", prior.source_weight, corpus.source_words, own.power * source),
            target=_weights("target", prior.target_weight, corpus.target_words, own.power * target),
            power=1.0,
        )

    def check(self, corpus: Corpus) -> None:
        """Raises ValueError unless it has a sound figure for every word and rule of `corpus`."""
        longest = (corpus.source.lengths() + corpus.target.lengths()).max()
        if (
            len(self.source) <= corpus.source.values.max()
            or len(self.target) <= corpus.target.values.max()
            or self.max_length < longest
            or len(self.lengths) not in (0, self.max_length + 1)
            or not all((np.abs(part) < 750).all() for part in self[:3])
        ):
            raise ValueError("the base measure must be that of a corpus that includes this one")

    def digest(self) -> str:
        return digest(self.source, self.target, self.lengths)


def _weights(side: str, weights: Weights | None, words: Sequence[str], usual: Floats) -> Floats:
    if weights is None:
        return usual
    if isinstance(weights, Mapping) and weights and weights.keys().isdisjoint(words):
        raise InputError(
            f"{side}_weight has no word of the corpus's {side}, such as {words[-1]!r}. Give the "
            "words as the corpus has them, each for its own side."
        )
    weigh = weights.get if isinstance(weights, Mapping) else weights
    given = zip(words, map(weigh, words), usual.tolist(), strict=False)
    return np.array(
        [
            own if weight is None else _log(f"{side}_weight({word!r})", weight, _SMALLEST)
            for word, weight, own in given
        ]
    )


def _log(name: str, value: object, least: float) -> float:
    if not (isinstance(value, Real) and least <= float(value) < inf):
        raise InputError(
            f"the prior's {name} is {value!r}. Give a finite number above 0, and not its logarithm."
        )
    return log(max(float(value), _SMALLEST))
