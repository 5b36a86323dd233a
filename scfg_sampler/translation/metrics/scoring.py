"""BLEU, chrF and TER, and the paired bootstrap test (Koehn 2004), all from sacrebleu.

`references` is always a list of whole texts, each with a line for every sentence.
sacrebleu is slow to import, so the functions import it.
"""

import logging
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, zip_longest
from typing import TYPE_CHECKING, NamedTuple, Unpack, cast

from scfg_sampler.base import _keywords as keywords
from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.options import takes
from scfg_sampler.text.references import Text, check_references, real_references
from scfg_sampler.translation.metrics.settings import BleuSettings, CompareSettings, ScoreSettings
from scfg_sampler.translation.metrics.tokenizers import choose_tokenizer

if TYPE_CHECKING:
    from sacrebleu.metrics.base import Metric

logger = logging.getLogger(__name__)

MIN_SENTENCES = 20
"""For the bootstrap. Resamples of fewer vary too little, so that any difference seems certain."""
MAX_DRAWS = 100_000_000
"""Resamples times sentences. sacrebleu holds them all at once, at up to 80 bytes each."""


@dataclass(frozen=True)
class Score:
    """One system's score by one metric."""

    name: str
    value: float
    """In percent. Lower is better for TER."""
    signature: str
    details: str = ""
    """From `score`: sacrebleu's own line, which for BLEU has the precisions and length ratio."""
    interval: float | None = None
    """From `compare`: half the width of the 95% bootstrap interval. None on too few sentences."""
    p_value: float | None = None
    """From `compare`: of the difference from the first system, in either direction.

    None for the first system itself, and on too few sentences.
    """


@takes(BleuSettings)
def bleu(
    translations: Text,
    references: Sequence[Text],
    *,
    settings: BleuSettings | None = None,
    **options: Unpack[keywords.BleuSettings],
) -> float:
    """Corpus BLEU, in percent."""
    settings = BleuSettings.of(settings, options)
    shared = {name: getattr(settings, name) for name, _ in BleuSettings.keywords()}
    only_bleu = ScoreSettings(metrics=["bleu"], **shared)
    return score(translations, references, settings=only_bleu)["bleu"].value


@takes(ScoreSettings)
def score(
    translations: Text,
    references: Sequence[Text],
    *,
    settings: ScoreSettings | None = None,
    **options: Unpack[keywords.ScoreSettings],
) -> dict[str, Score]:
    """One system's score by each metric."""
    settings = ScoreSettings.of(settings, options)
    [scores] = _score_each(_prepare({"the translation": translations}, references, settings))
    return scores


@takes(CompareSettings)
def compare(
    systems: Mapping[str, Text],
    references: Sequence[Text],
    *,
    settings: CompareSettings | None = None,
    **options: Unpack[keywords.CompareSettings],
) -> dict[str, dict[str, Score]]:
    """Each system's score by each metric, tested against the first system.

    Fewer than 20 sentences are only scored, so that each `interval` and `p_value` is None.
    """
    settings = CompareSettings.of(settings, options)
    if not systems:
        raise InputError("there is no system to compare: give at least one")
    task = _prepare(systems, references, settings)
    n_sentences = len(task.references[0])
    if n_sentences < MIN_SENTENCES:
        logger.warning(
            f"an interval and a p-value need {MIN_SENTENCES} sentences or more, "
            f"so none is given for these {n_sentences}."
        )
        return dict(zip(systems, _score_each(task), strict=True))
    if settings.resamples * n_sentences > MAX_DRAWS:
        raise InputError(
            f"{settings.resamples:,} resamples of {n_sentences:,} sentences would take too much "
            f"memory. Give {option('resamples', MAX_DRAWS // n_sentences)} or less."
        )
    return _bootstrap(task, settings)


class _Task(NamedTuple):
    """What sacrebleu is given. Each sentence has at least one reference."""

    systems: dict[str, Text]
    references: list[Text]
    """Padded with None where a sentence has fewer than others."""
    metrics: dict[str, Metric]


def _prepare(
    systems: Mapping[str, Text], references: Sequence[Text], settings: ScoreSettings
) -> _Task:
    from scfg_sampler.translation.metrics.compiled import Bleu, Chrf, Ter

    for name, translations in systems.items():
        check_references(name, translations, references)
    by_sentence = list(real_references(references))
    if n_left_out := by_sentence.count([]):
        logger.warning(
            f"sentences with no reference are not scored: {n_left_out:,} of {len(by_sentence):,}, "
            f"the first on line {by_sentence.index([]) + 1:,}."
        )
    scored: dict[str, Text] = {
        name: list(compress(text, by_sentence)) for name, text in systems.items()
    }
    usual = choose_tokenizer(list(scored.values()), references)
    is_unspaced = usual in ("zh", "char")
    metrics: dict[str, Metric] = {
        "bleu": Bleu(tokenize=settings.tokenize or usual, lowercase=settings.lowercase, force=True),
        "chrf": Chrf(lowercase=settings.lowercase),
        "ter": Ter(normalized=is_unspaced, asian_support=is_unspaced),
    }
    padded: list[Text] = list(zip_longest(*filter(None, by_sentence)))
    return _Task(scored, padded, {key: metrics[key] for key in settings.metrics})


def _score_each(task: _Task) -> list[dict[str, Score]]:
    def by(metric: Metric, text: Text) -> Score:
        result = metric.corpus_score(text, task.references)
        return Score(result.name, result.score, str(metric.get_signature()), str(result))

    return [
        {key: by(metric, text) for key, metric in task.metrics.items()}
        for text in task.systems.values()
    ]


def _bootstrap(task: _Task, settings: CompareSettings) -> dict[str, dict[str, Score]]:
    from unittest.mock import patch

    from sacrebleu.significance import PairedTest, Result

    # The environment is sacrebleu's only way to take a seed.
    with patch.dict(os.environ, SACREBLEU_SEED=str(settings.seed)):
        signatures, columns = PairedTest(
            list(task.systems.items()), task.metrics, task.references, "bs", settings.resamples
        )()

    scores: dict[str, dict[str, Score]] = {name: {} for name in task.systems}
    for key, (title, signature) in zip(task.metrics, signatures.items(), strict=True):
        results = cast(list[Result], columns[title])
        for name, result in zip(task.systems, results, strict=True):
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
