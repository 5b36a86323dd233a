"""Decodes the dev set, adds its k-best lists to the pool, fits weights to the pool, and repeats."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Unpack

import numpy as np

from scfg_sampler.base import _keywords as keywords
from scfg_sampler.base.options import Options, declare, takes
from scfg_sampler.text.references import Text, check_references
from scfg_sampler.translation.decoder.decoder import MAX_POP_LIMIT, Decoder
from scfg_sampler.translation.metrics._bleu import corpus_bleu
from scfg_sampler.translation.tuning.candidates import LENGTH, REFERENCE_LENGTH, Candidates
from scfg_sampler.translation.tuning.optimisers import (
    METHODS,
    fit_length,
    move_towards,
    relative_size,
)

STEP = 0.5
"""How far a pass moves towards the optimiser's weights. A pool tells little of weights far from
those that filled it, and with whole steps the length ratio swings from pass to pass."""
RADIUS = 0.25
"""The longest move at first, relative to the weights. A longer one can let in translations that
the pool knows nothing of, such as those that repeat a word without end."""
CLEAR = 1.0
"""A pass this much BLEU above all before it doubles the radius. One this much below the best
halves it, and the next move starts from the best."""
PATIENCE = 3


@dataclass(frozen=True, kw_only=True)
class TuningSettings(Options):
    """The options of tuning."""

    method: str = declare("mira", "the optimiser", choices=METHODS)
    passes: int = declare(10, "decode the dev set at most this often", within=(1, 1000))
    kbest: int = declare(
        100, "distinct translations of each sentence in a pass", within=(2, 100_000)
    )
    pop_limit: int = declare(
        30,
        "the decoder's while tuning; the weights hold for a wider search",
        within=(1, MAX_POP_LIMIT),
    )
    tolerance: float = declare(
        0.05, f"stop when {PATIENCE} passes in a row gain no more BLEU than this", within=(0, 100)
    )
    seed: int = declare(
        0, "the same seed gives the same weights, on any number of threads", within=(0, 2**64 - 1)
    )


@dataclass(frozen=True)
class TuningPass:
    """One decoding of the dev set."""

    number: int
    """From 1. The first pass has the weights that tuning began with."""
    weights: dict[str, float]
    translations: list[str]
    """In the model's tokens."""
    bleu: float
    length_ratio: float
    n_candidates: int
    """In the pool, with this pass's."""
    seconds: float
    """Since tuning began."""


@dataclass(frozen=True)
class Tuning:
    passes: list[TuningPass]

    @property
    def best(self) -> TuningPass:
        return max(self.passes, key=lambda each: each.bleu)

    @property
    def weights(self) -> dict[str, float]:
        return self.best.weights

    @property
    def bleu(self) -> float:
        return self.best.bleu


@takes(TuningSettings)
def tune(
    decoder: Decoder,
    sources: Text,
    references: Sequence[Text],
    *,
    threads: int | None = None,
    on_pass: Callable[[TuningPass], None] = lambda _: None,
    settings: TuningSettings | None = None,
    **options: Unpack[keywords.TuningSettings],
) -> Tuning:
    """Starts from the decoder's weights, and leaves it with those that translated `sources` best.

    `references` is a list of whole texts. They and the sources go through the decoder's steps.
    """
    settings = TuningSettings.of(settings, options)
    check_references("the source", sources, references)
    references = [decoder.steps.target.apply_all(text) for text in references]
    search, weights = decoder.options, decoder.weights
    decoder.options = replace(search, pop_limit=settings.pop_limit)
    try:
        result = _run_passes(decoder, sources, references, settings, threads, on_pass)
        weights = result.weights
    finally:
        decoder.options = search
        decoder.set_weights(weights)
    return result


def _run_passes(
    decoder: Decoder,
    sources: Text,
    references: Sequence[Text],
    settings: TuningSettings,
    threads: int | None,
    on_pass: Callable[[TuningPass], None],
) -> Tuning:
    start = time.perf_counter()
    rng = np.random.default_rng(settings.seed)
    names = decoder.feature_names
    candidates = Candidates(references, len(names))
    result, radius = Tuning([]), RADIUS
    while True:
        translations, stats = [], []
        lists = decoder.decode_all(sources, settings.kbest, unique=True, threads=threads)
        for sentence, kbest in enumerate(lists):
            translations.append(kbest.texts[0])
            stats.append(candidates.add(sentence, kbest.texts, kbest.features)[0])
        pool, totals = candidates.pool(), np.sum(stats, axis=0)
        latest = TuningPass(
            len(result.passes) + 1,
            decoder.weights,
            translations,
            corpus_bleu(np.array(stats)),
            float(totals[LENGTH] / max(totals[REFERENCE_LENGTH], 1)),
            len(pool),
            time.perf_counter() - start,
        )
        gain = latest.bleu - result.bleu if result.passes else 0
        result.passes.append(latest)
        on_pass(latest)
        if latest.number == settings.passes or _has_stalled(result.passes, settings.tolerance):
            break
        if gain > CLEAR:
            radius *= 2
        elif gain < -CLEAR:
            latest, radius = result.best, radius / 2
        weights = np.array([*latest.weights.values()])
        target = move_towards(pool, weights, METHODS[settings.method](pool, weights, rng), STEP)
        move = fit_length(pool, target, names.index("WordPenalty")) - weights
        weights += move * min(1, radius / relative_size(pool, move, weights))
        decoder.set_weights(dict(zip(names, weights.tolist(), strict=True)))
    return result


def _has_stalled(passes: list[TuningPass], tolerance: float) -> bool:
    scores = [each.bleu for each in passes]
    return len(scores) > PATIENCE and max(scores[-PATIENCE:]) <= max(scores[:-PATIENCE]) + tolerance
