"""The chrF that a translation can be expected to have, from 0 to 1, by ridge regression."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log

import numpy as np

from scfg_sampler.base.arrays import Floats
from scfg_sampler.text.raw.tokens import is_word, letters
from scfg_sampler.text.references import Text, real_references
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.translation.decoder.kbest import KBest

_SHAPES = ("shortness", "log length", "length ratio", "guessed", "same words", "same letters")
_RIDGES = 10 * 3.0 ** np.arange(7)
"""The one that best predicts each dev line from the others is taken."""
_SMOOTHING = 2
"""Words added to a length, so that no mean over a very short line is extreme."""
_STORED, _STORED_WEIGHT = 0.8, 5
"""What a stored translation is expected to score, and as how many sentences that counts."""


@dataclass(frozen=True)
class Confidence:
    intercept: float
    slopes: dict[str, float]
    """For each of the decoder's features, per source word, and each of a sentence's shapes."""
    stored: float
    """That of a translation from the training pairs."""

    def of(self, measures: Floats, feature_names: Sequence[str]) -> float:
        slopes = [self.slopes.get(name, 0) for name in (*feature_names, *_SHAPES)]
        return float(np.clip(self.intercept + (measures * slopes).sum(), 0, 1))


def measure(best: KBest, steps: TextSteps) -> Floats:
    """What the confidence in the best translation depends on."""
    source, target = best.source, best.text(0).split()
    n_words, (n_letters, n_written) = max(len(source), 1), map(_size, (source, target))
    guessed = steps.raw.source.guessed if steps.raw else str
    same = list(filter(set(source).__contains__, target))
    shapes = [
        1 / (n_words + _SMOOTHING),
        log(n_words),
        log(n_written / n_letters),
        sum(guessed(word) != word for word in source) / n_words,
        sum(word.islower() and is_word(word) for word in same) / n_words,
        _size([word for word in same if not word.islower()]) / n_written,
    ]
    return np.append(best.features[0] / (n_words + _SMOOTHING), shapes)


def fit_on_dev(
    texts: Sequence[str],
    references: Sequence[Text],
    measures: Sequence[Floats],
    stored: Sequence[str],
    feature_names: Sequence[str],
) -> Confidence:
    """A line that has a `stored` translation tells of those alone."""
    from scfg_sampler.translation.metrics.compiled import Chrf  # sacrebleu is slow to import

    metric, lines = Chrf(), enumerate(real_references(references))
    scores = {n: metric.sentence_score(texts[n], own).score / 100 for n, own in lines if own}
    by_rules = [n for n in scores if not stored[n]]
    found = [score for n, score in scores.items() if stored[n]]
    return _fit(
        [measures[n] for n in by_rules], [scores[n] for n in by_rules], feature_names, found
    )


def _fit(
    measures: Sequence[Floats],
    scores: Sequence[float],
    feature_names: Sequence[str],
    stored_scores: Sequence[float],
) -> Confidence:
    """From the `scores` of translations by rules, and those of the stored ones."""
    stored = (sum(stored_scores) + _STORED * _STORED_WEIGHT) / (len(stored_scores) + _STORED_WEIGHT)
    if not scores:
        return Confidence(0.5, {}, stored)
    x, y = np.array(measures), np.array(scores)
    means, spreads = x.mean(axis=0), np.where(np.ptp(x, axis=0) > 1e-9, x.std(axis=0), np.inf)
    x = (x - means) / spreads
    u, sizes, vt = np.linalg.svd(x, full_matrices=False)
    along = np.einsum("sk,s->k", u, y - y.mean())

    def error_if_left_out(ridge: float) -> float:
        shares = sizes**2 / (sizes**2 + ridge)
        misses = y - y.mean() - np.einsum("sk,k->s", u, shares * along)
        return float(np.square(misses / (1 - np.einsum("sk,k->s", u**2, shares))).sum())

    ridge = min(_RIDGES, key=error_if_left_out)
    slopes = np.einsum("kf,k->f", vt, along * sizes / (sizes**2 + ridge)) / spreads
    named = dict(zip((*feature_names, *_SHAPES), slopes.tolist(), strict=True))
    return Confidence(float(y.mean() - (slopes * means).sum()), named, stored)


def _size(words: Sequence[str]) -> int:
    return max(sum(len(letters(word)) for word in words), 1)
