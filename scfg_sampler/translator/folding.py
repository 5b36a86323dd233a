"""A tuned grammar with each rule's features summed, which is all that translating needs."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from scfg_sampler.grammar.decoding import OWN_FEATURES
from scfg_sampler.grammar.grammar import Grammar, derived
from scfg_sampler.translator.confidence import Confidence

SCORE, TRUST = "RuleScore", "RuleTrust"


def fold(
    grammar: Grammar, weights: Mapping[str, float], confidence: Confidence | None
) -> tuple[Grammar, dict[str, float], Confidence | None]:
    """The same three, with one feature for the search and one for the confidence.

    A folder's model and its export both translate in this form, so that they round alike.
    """
    if grammar.feature_names == (SCORE, TRUST):
        return grammar, dict(weights), confidence
    # The search's limits scale with the largest weight, so that stays the same.
    scale = max(map(abs, weights.values())) or 1.0
    slopes = confidence.slopes if confidence else {}
    sums = np.zeros((2, len(grammar)))
    for name, values in zip(grammar.feature_names, grammar.features, strict=True):
        sums[0] += np.float64(weights.get(name, 0) / scale) * values
        sums[1] += np.float64(slopes.get(name, 0)) * values
    gone = set(grammar.feature_names) - set(OWN_FEATURES)

    def kept(numbers: Mapping[str, float]) -> dict[str, float]:
        return {name: number for name, number in numbers.items() if name not in gone}

    sums[1] = sums[1].astype(np.float16)  # it packs better, and needs no more digits
    return (
        derived(grammar, feature_names=(SCORE, TRUST), features=sums.astype(np.float32)),
        kept(weights) | {SCORE: scale, TRUST: 0.0},
        confidence and replace(confidence, slopes=kept(slopes) | {TRUST: 1.0}),
    )
