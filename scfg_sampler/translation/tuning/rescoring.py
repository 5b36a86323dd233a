"""Fits the weights of a rescorer's features. The search's stay, so one pool serves."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from scfg_sampler.text.references import Text
from scfg_sampler.translation.decoder.decoder import Decoder
from scfg_sampler.translation.decoder.rescoring import FEATURES, N_RESCORED
from scfg_sampler.translation.tuning._pool import corpus_objective
from scfg_sampler.translation.tuning.candidates import Candidates, ScoredList, dev_pairs, score_list
from scfg_sampler.translation.tuning.optimisers import fit_length, mira

_START = {"Network": 1.0, "NetworkReversed": 1.0, "NetworkUnknown": -1.0, "NetworkWords": 1.0}
"""In units of the language model's weight."""
_ROUNDS = 3
_LEAST_SHARE = 0.05
"""The search's score keeps a positive weight, since the others are divided by it."""


def tune_rescoring(
    decoder: Decoder, sources: Text, references: Sequence[Text], threads: int | None, seed: int
) -> tuple[float, float]:
    """Sets the decoder's weights, and gives the objective without rescoring and with it.

    If rescoring gains nothing, its weights are 0, which turns it off.
    """
    dev = dev_pairs(decoder, sources, references)
    search = decoder.weights | dict.fromkeys(FEATURES, 0.0)
    score = partial(score_list, is_raw=decoder.steps.raw is not None)

    def decode(weights: dict[str, float], k: int) -> list[ScoredList]:
        decoder.set_weights(weights)
        return list(decoder.map(score, (each for each in dev if each[1]), k, True, threads))

    def objective(weights: dict[str, float]) -> float:
        return corpus_objective(np.array([each.stats[0] for each in decode(weights, 1)]))

    start = {name: _START.get(name, 0) * abs(search["LanguageModel"]) for name in FEATURES}
    candidates, values = Candidates(1 + len(FEATURES)), np.array([*search.values()])
    for sentence, each in enumerate(decode(search | start, N_RESCORED)):
        features = np.einsum("kf,f->k", each.features, values), each.features[:, -len(FEATURES) :]
        candidates.add(sentence, np.column_stack(features), each.stats)
    pool, rng = candidates.pool(), np.random.default_rng(seed)
    weights = np.array([1, *start.values()])
    for _ in range(_ROUNDS):
        weights = mira(pool, weights, rng)
    weights[0] = max(weights[0], _LEAST_SHARE * np.abs(weights).max())
    weights = fit_length(pool, weights / weights[0], 1 + FEATURES.index("NetworkWords"))
    fitted = dict(zip(FEATURES, weights[1:].tolist(), strict=True))
    before, after = objective(search), objective(search | fitted)
    decoder.set_weights(search | fitted if after > before else search)
    return before, max(before, after)


def describe_gain(before: float, after: float) -> str:
    if after > before:
        return f"Rescoring raises the dev score from {before:.2f} to {after:.2f}."
    return "Rescoring gains nothing on dev, so its weights are 0."
