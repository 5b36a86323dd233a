"""BLEU, chrF and TER, and the paired bootstrap test (Koehn 2004), all from sacrebleu.

`references` is always a list of whole texts, each with a line for every sentence.
sacrebleu is slow to import, so the functions import it.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from scfg_sampler.base.errors import InputError, check_choice, check_range, option
from scfg_sampler.text.references import Text, check_references

if TYPE_CHECKING:
    from sacrebleu.metrics.base import Metric

METRICS = ("bleu", "chrf", "ter")
# sacrebleu's other tokenisers need a further package or a download.
TOKENIZERS = ("none", "13a", "intl", "char", "zh")
RESAMPLES = 1000
SEED = 12345
MAX_DRAWS = 100_000_000
"""Resamples times sentences. sacrebleu holds them all at once, at up to 80 bytes each."""


@dataclass(frozen=True)
class Score:
    name: str
    value: float
    """In percent. Lower is better for TER."""
    signature: str
    details: str = ""
    """From `score`: sacrebleu's own line, which for BLEU has the precisions and length ratio."""
    interval: float | None = None
    """From `compare`: half the width of the 95% bootstrap interval."""
    p_value: float | None = None
    """From `compare`: of the difference from the baseline, whichever system is the better."""


def bleu(translations: Text, references: Sequence[Text]) -> float:
    """Corpus BLEU on the text as it is tokenised, in percent."""
    return score(translations, references, metrics=["bleu"])["bleu"].value


def score(
    translations: Text,
    references: Sequence[Text],
    *,
    metrics: Sequence[str] = METRICS,
    tokenize: str = "none",
) -> dict[str, Score]:
    """One system's score by each metric."""
    check_references("the translation", translations, references)
    scores = {}
    for key, metric in _metrics(metrics, tokenize).items():
        result = metric.corpus_score(translations, references)
        scores[key] = Score(result.name, result.score, str(metric.get_signature()), str(result))
    return scores


def compare(
    systems: Mapping[str, Text],
    references: Sequence[Text],
    *,
    metrics: Sequence[str] = METRICS,
    tokenize: str = "none",
    resamples: int = RESAMPLES,
    seed: int = SEED,
) -> dict[str, dict[str, Score]]:
    """Each system's score by each metric, tested against the first system."""
    from unittest.mock import patch

    from sacrebleu.significance import PairedTest, Result

    check_range(option("resamples"), resamples, 2, 100_000)
    check_range(option("seed"), seed, 1, 2**32 - 1)  # sacrebleu takes 0 to mean unseeded
    if not systems:
        raise InputError("there is no system to compare: give at least one")
    for name, translations in systems.items():
        check_references(name, translations, references)
    if resamples * (n_sentences := len(references[0])) > MAX_DRAWS:
        raise InputError(
            f"{resamples:,} resamples of {n_sentences:,} sentences would take too much memory. "
            f"Give {option('resamples')} {MAX_DRAWS // n_sentences} or less."
        )
    chosen = _metrics(metrics, tokenize)
    # The environment is sacrebleu's only way to take a seed.
    with patch.dict(os.environ, SACREBLEU_SEED=str(seed)):
        signatures, columns = PairedTest(
            list(systems.items()), chosen, references, "bs", resamples
        )()

    scores: dict[str, dict[str, Score]] = {name: {} for name in systems}
    for key, (title, signature) in zip(chosen, signatures.items(), strict=True):
        results = cast(list[Result], columns[title])
        for name, result in zip(systems, results, strict=True):
            # sacrebleu gives its least p-value to a system that is the same as the baseline.
            is_tie = result is not results[0] and result.score == results[0].score
            scores[name][key] = Score(
                title,
                result.score,
                str(signature),
                interval=float(result.ci or 0),
                p_value=1.0 if is_tie else result.p_value,
            )
    return scores


def _metrics(keys: Sequence[str], tokenize: str) -> dict[str, "Metric"]:
    from scfg_sampler.translation.metrics.compiled import Bleu, Chrf, Ter

    check_choice(option("tokenize"), tokenize, TOKENIZERS)
    for key in keys:
        check_choice(option("metrics"), key, METRICS)
    metrics: dict[str, Metric] = {
        "bleu": Bleu(tokenize=tokenize, force=True),
        "chrf": Chrf(),
        "ter": Ter(),
    }
    return {key: metrics[key] for key in keys}
