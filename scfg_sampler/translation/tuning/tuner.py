"""Decodes the dev set, adds its k-best lists to the pool, fits weights to the pool, and repeats."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Unpack

import numpy as np

from scfg_sampler.base import _keywords as keywords
from scfg_sampler.base.arrays import Floats, Ids
from scfg_sampler.base.options import Options, declare, takes
from scfg_sampler.text.references import Text, check_references
from scfg_sampler.text.sentences import count_words
from scfg_sampler.translation.decoder.decoder import Decoder
from scfg_sampler.translation.decoder.rescoring import FEATURES
from scfg_sampler.translation.decoder.search import EFFORTS, MAX_POP_LIMIT
from scfg_sampler.translation.metrics._bleu import corpus_bleu
from scfg_sampler.translation.team import Team
from scfg_sampler.translation.tuning._pool import Pool, corpus_objective
from scfg_sampler.translation.tuning.candidates import (
    Candidates,
    dev_pairs,
    length_ratio,
    score_list,
)
from scfg_sampler.translation.tuning.optimisers import (
    METHODS,
    fit_length,
    move_towards,
    relative_size,
    shortening,
)
from scfg_sampler.translation.tuning.probe import choose_probes, fit_real_length
from scfg_sampler.translation.tuning.rescoring import describe_gain, tune_rescoring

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
_FULL_EFFORT_WORDS, _LEAST_EFFORT = 12_000, 0.3
"""A dev set with more words is searched with less effort. Its weights hold for the full search."""
_CHEAP_WORDS = 100_000
"""Until the passes have decoded this many, one is tried even if the pool expects nothing of it."""
_LENGTH_RATIOS = 0.9, 1.05
"""A pass aims at a ratio between these, even if the pool has no candidates of that length."""
_COLLAPSE = 0.92
"""A move is halved if the probes' BLEU falls below this share of what it was."""
_MOST_RETREATS = 3


@dataclass(frozen=True, kw_only=True)
class TuningSettings(Options):
    """The options of tuning."""

    method: str = declare("mira", "the optimiser", choices=METHODS)
    passes: int = declare(10, "decode the dev set at most this often", within=(1, 1000))
    kbest: int = declare(
        100, "distinct translations of each sentence in a pass", within=(2, 100_000)
    )
    pop_limit: int | None = declare(
        None,
        "the decoder's while tuning (default: none)",
        within=(1, MAX_POP_LIMIT),
    )
    tolerance: float = declare(
        0.05,
        f"stop when {PATIENCE} passes in a row gain no more BLEU than this, or the next is "
        "expected to gain no more",
        within=(0, 100),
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
    objective: float
    """What tuning raises: BLEU, or for raw text about the mean of BLEU and chrF."""
    length_ratio: float
    n_candidates: int
    """In the pool, with this pass's."""
    seconds: float
    """Since tuning began."""


@dataclass(frozen=True)
class Tuning:
    passes: list[TuningPass]
    """Of the search alone, as is `bleu`."""
    weights_with_rescoring: dict[str, float] | None = None
    rescoring: str = ""
    """A sentence on what a rescorer gains."""

    @property
    def best(self) -> TuningPass:
        return max(self.passes, key=lambda each: each.objective)

    @property
    def weights(self) -> dict[str, float]:
        return self.weights_with_rescoring or self.best.weights

    @property
    def bleu(self) -> float:
        return self.best.bleu

    def __str__(self) -> str:
        if self.best.number == 1:
            return f"No pass did better than the starting weights, at dev BLEU {self.bleu:.2f}."
        first = self.passes[0].bleu
        return f"Dev BLEU went from {first:.2f} to {self.bleu:.2f}, in pass {self.best.number}."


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
    result = tune_on(Team(decoder, threads), sources, references, settings, on_pass)
    if not decoder.rescorer:
        return result
    gain = tune_rescoring(decoder, sources, references, threads, settings.seed)
    return replace(result, weights_with_rescoring=decoder.weights, rescoring=describe_gain(*gain))


def tune_on(
    team: Team,
    sources: Text,
    references: Sequence[Text],
    settings: TuningSettings,
    on_pass: Callable[[TuningPass], None],
) -> Tuning:
    """As `tune`, with all of a team."""
    decoder = team.decoder
    search, weights = decoder.options, decoder.weights
    share = np.clip(_FULL_EFFORT_WORDS / count_words(sources), _LEAST_EFFORT, 1)
    effort = max(search.effort * share, EFFORTS[0])
    decoder.options = replace(search, pop_limit=settings.pop_limit, effort=effort)
    if decoder.rescorer:
        decoder.set_weights(weights | dict.fromkeys(FEATURES, 0.0))
    try:
        result = _Tuner(team, dev_pairs(decoder, sources, references), settings).run(on_pass)
        weights = result.weights
    finally:
        decoder.options = search
        decoder.set_weights(weights)
    return result


class _Tuner:
    def __init__(
        self, team: Team, dev: list[tuple[str, list[str]]], settings: TuningSettings
    ) -> None:
        self._team, self._dev, self._settings = team, dev, settings
        self._names = team.decoder.feature_names
        self._n_words = count_words([source for source, _ in dev])
        self._penalty = self._names.index("WordPenalty")
        self._candidates = Candidates(len(self._names))
        self._score = partial(score_list, is_raw=team.decoder.steps.raw is not None)
        self._rng = np.random.default_rng(settings.seed)

    def run(self, on_pass: Callable[[TuningPass], None]) -> Tuning:
        settings, start = self._settings, time.perf_counter()
        weights = np.array([*self._team.decoder.weights.values()])
        result, radius = Tuning([]), RADIUS
        stats_by_pass = []
        while True:
            translations, stats = self._decode_all(weights)
            pool = self._candidates.pool()
            figures = corpus_bleu(stats), corpus_objective(stats), length_ratio(stats), len(pool)
            latest = TuningPass(
                len(result.passes) + 1,
                self._team.decoder.weights,
                translations,
                *figures,
                time.perf_counter() - start,
            )
            gain = latest.objective - result.best.objective if result.passes else 0
            result.passes.append(latest)
            stats_by_pass.append(stats)
            on_pass(latest)
            if latest.number == settings.passes or _has_stalled(result.passes, settings.tolerance):
                return result
            if gain > CLEAR:
                radius *= 2
            elif gain < -CLEAR:
                latest, radius = result.best, radius / 2
            before = np.array([*latest.weights.values()])
            fitted = METHODS[settings.method](pool, before, self._rng)
            goal = fit_length(pool, move_towards(pool, before, fitted, STEP), self._penalty)
            expected_gain = pool.objective(goal) - pool.objective(before)
            is_dear = len(result.passes) * self._n_words > _CHEAP_WORDS
            if is_dear and len(result.passes) >= PATIENCE and expected_gain <= settings.tolerance:
                return result
            weights = self._move(pool, before, goal, stats_by_pass[latest.number - 1], radius)

    def _move(self, pool: Pool, weights: Floats, goal: Floats, stats: Ids, radius: float) -> Floats:
        """The next pass's weights, towards `goal` from those of a pass that had these `stats`."""
        move = (goal - weights) * min(1, radius / relative_size(pool, goal - weights, weights))
        probes = choose_probes(stats)
        # The probes differ from the whole set as they did in that pass.
        bias = max(length_ratio(stats[probes]), 0.01) / max(length_ratio(stats), 0.01)
        ratio = bias * np.clip(length_ratio(pool.stats[pool.choices(goal)]), *_LENGTH_RATIOS)

        def decode(weights: Floats) -> Ids:
            self._set(weights)
            lists = self._team.map(self._score, [self._dev[sentence] for sentence in probes], 1)
            return np.array([each.stats[0] for each in lists])

        for _ in range(_MOST_RETREATS):
            shorten = shortening(pool, weights + move, self._penalty)
            moved, found = fit_real_length(decode, weights + move, shorten, ratio)
            if corpus_objective(found) >= _COLLAPSE * corpus_objective(stats[probes]):
                break
            move /= 2
        return moved

    def _decode_all(self, weights: Floats) -> tuple[list[str], Ids]:
        """Adds the k-best lists to the pool, and gives the best texts and their statistics."""
        self._set(weights)
        lists = self._team.map(self._score, self._dev, self._settings.kbest)
        for sentence, each in enumerate(lists):
            if self._dev[sentence][1]:
                self._candidates.add(sentence, each.features, each.stats)
        return [each.best_text for each in lists], np.array([each.stats[0] for each in lists])

    def _set(self, weights: Floats) -> None:
        named = dict(zip(self._names, weights.tolist(), strict=True))
        if named != self._team.decoder.weights:  # the rules that the probes scored are kept
            self._team.decoder.set_weights(named)


def _has_stalled(passes: list[TuningPass], tolerance: float) -> bool:
    scores = [each.objective for each in passes]
    return len(scores) > PATIENCE and max(scores[-PATIENCE:]) <= max(scores[:-PATIENCE]) + tolerance
