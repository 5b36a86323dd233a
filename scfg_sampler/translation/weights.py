"""Feature weights, in cdec's format: a name and a number on each line."""

import math
from collections.abc import Mapping

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import PathLike, replacing
from scfg_sampler.corpus.reader import read_sentences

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
    "FgivenECoherent": -0.03,
    "FgivenEConsistent": -0.03,
    "CountConsistent": 0.0,
    "IsConsistentOnce": -0.1,
    "RulePenalty": 0.05,
    "Nonterminals": 0.0,
    "Inversions": 0.0,
    "UnalignedF": 0.0,
    "UnalignedE": 0.0,
    "Dictionary": 0.0,
    "LanguageModel": 0.25,
    "LanguageModel_OOV": -0.5,
    "WordPenalty": -0.5,
    "Glue": -0.1,
    "PassThrough": -1.0,
}
"""For this package's own grammars: where tuning starts, and what is used without it."""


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
    with replacing(path) as stream:
        stream.write("".join(f"{name} {float(w)!r}\n" for name, w in weights.items()).encode())
