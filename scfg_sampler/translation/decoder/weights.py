"""Feature weights, in cdec's format: a name and a number on each line."""

import math
from collections.abc import Mapping, Sequence

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.grammar.decoding import model_features
from scfg_sampler.grammar.selection import CONSISTENT_COUNT
from scfg_sampler.storage.outputs import write_lines
from scfg_sampler.text.sentences import read_sentences

DEFAULT_WEIGHTS = {
    "EgivenF": -0.2,
    "FgivenE": -0.1,
    "LexEgivenF": -0.1,
    "LexFgivenE": -0.1,
    "CountEF": 0.05,
    "CountF": -0.05,
    "IsSingletonFE": -0.05,
    "IsSingletonF": -0.02,
    "EgivenFCoherent": -0.1,
    "DroppedF": -0.02,
    "InsertedE": -0.08,
    "Model1EgivenF": -0.03,
    "Model1FgivenE": -0.05,
    "StemEgivenF": -0.04,
    "Letters": 0.25,
    "NotCopied": -0.4,
    "Dictionary": 0.0,
    "LanguageModel": 0.25,
    "LanguageModel_OOV": -0.5,
    "WordPenalty": -0.5,
    "Glue": 0.0,  # from below 0, Hiero's tuning can settle on a worse optimum
    "PassThrough": -1.0,
}
"""For this package's own grammars: where tuning starts, and what is used without it."""

_SMALL_WEIGHTS = DEFAULT_WEIGHTS | {
    "EgivenF": -0.05,
    "LexEgivenF": -0.07,
    "LexFgivenE": -0.04,
    "CountEF": 0.0,
    "CountF": -0.02,
    "IsSingletonFE": -0.03,
    "IsSingletonF": 0.0,
    "EgivenFCoherent": -0.2,
    "FgivenECoherent": -0.02,
    "FgivenEConsistent": -0.08,
    CONSISTENT_COUNT: -0.02,
    "IsConsistentOnce": -0.3,
    "RulePenalty": 0.06,
    "Nonterminals": 0.03,
    "Inversions": 0.0,
    "UnalignedF": 0.0,
    "UnalignedE": 0.0,
    "WordPenalty": -0.6,
    "Glue": -0.1,
    "PassThrough": -0.5,
}
"""For a small grammar: about the medians of those that were tuned on five corpora's dev sets."""

_RAW_WEIGHTS = _SMALL_WEIGHTS | {
    "EgivenF": -0.03,
    "FgivenE": -0.1,
    "LexEgivenF": 0.0,
    "LexFgivenE": -0.01,
    "IsSingletonFE": 0.0,
    "IsSingletonF": -0.07,
    "EgivenFCoherent": -0.15,
    CONSISTENT_COUNT: 0.03,
    "IsConsistentOnce": -0.17,
    "RulePenalty": 0.1,
    "Nonterminals": 0.0,
    "Inversions": -0.35,
    "UnalignedE": 0.07,
    "DroppedF": -0.05,
    "InsertedE": -0.17,
    "Model1EgivenF": -0.07,
    "Model1FgivenE": -0.09,
    "Glue": -0.03,
}
"""For a small grammar of raw text: about the medians of eight tasks."""


def default_weights(feature_names: Sequence[str], has_lm: bool = True) -> dict[str, float]:
    """Untuned weights for a grammar with these features, and for the decoder's own."""
    weights = _SMALL_WEIGHTS if CONSISTENT_COUNT in feature_names else DEFAULT_WEIGHTS
    if weights is _SMALL_WEIGHTS and "Letters" in feature_names:
        weights = _RAW_WEIGHTS
    if foreign := set(feature_names) - set(weights):
        raise InputError(
            f"there are no default weights for the grammar's feature {min(foreign)}. "
            f"Give {option('weights')}, with a number for each feature's name."
        )
    # Most of the reward for a word only offsets its cost in the language model.
    weights = weights if has_lm else weights | {"WordPenalty": -0.2}
    return {name: weights[name] for name in model_features(feature_names)}


def read_weights(path: PathLike) -> dict[str, float]:
    weights: dict[str, float] = {}
    for number, line in enumerate(read_sentences(path, None), 1):
        if not line or line.startswith("#"):
            continue
        try:
            name, text = line.replace("=", " ").split()
            value = float(text)
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise InputError(
                f"{path}, line {number}: cannot read {line[:60]!r}. Write a feature's name and a "
                "number with a decimal point, as in 'LanguageModel 0.25'."
            )
        if weights.setdefault(name, value) != value:
            raise InputError(f"{path}, line {number}: {name} has two weights. Remove one.")
    if not weights:
        raise InputError(f"{path} holds no weights. Write lines such as 'LanguageModel 0.25'.")
    return weights


def write_weights(weights: Mapping[str, float], path: PathLike) -> None:
    write_lines(path, (f"{name} {float(weight)!r}" for name, weight in weights.items()))
