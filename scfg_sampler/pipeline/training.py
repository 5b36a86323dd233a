"""From raw pairs to a model: an experiment with one system, which learns from every pair."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Unpack

from scfg_sampler.base import _keywords as keywords
from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import PathLike
from scfg_sampler.base.options import takes
from scfg_sampler.corpus.formats.raw import raw_from_pairs
from scfg_sampler.pipeline.experiment.data import GivenSet
from scfg_sampler.pipeline.experiment.experiment import Experiment, run_experiment
from scfg_sampler.pipeline.experiment.progress import OnProgress
from scfg_sampler.pipeline.experiment.settings import ExperimentSettings
from scfg_sampler.sampling.ranks import Ranks
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.text.raw.text import RawText


@takes(ExperimentSettings)
def train(
    text: RawText | Iterable[tuple[str, str]],
    out: PathLike | None = None,
    *,
    dev: GivenSet = None,
    test: GivenSet = None,
    lm: PathLike | None = None,
    lm_texts: PathLike | Sequence[PathLike] = (),
    dictionary: PathLike | None = None,
    encoding: str = "utf-8",
    threads: int | None = None,
    ranks: Ranks | None = None,
    overwrite: bool = False,
    on_notice: Callable[[str], None] = lambda message: None,
    on_progress: OnProgress = lambda done, total, stage: None,
    settings: ExperimentSettings | None = None,
    **options: Unpack[keywords.ExperimentSettings],
) -> Experiment:
    """Makes a tuned model of what `read_raw` gave, or of (source, target) strings.

    It is `run_experiment` with the default schedule as its one system, and no test set held out.
    """
    if isinstance(text, str | os.PathLike):
        raise InputError("train takes pairs. For a file, give it what read_raw gives.")
    return run_experiment(
        text if isinstance(text, RawText) else raw_from_pairs(text),
        out,
        dev=dev,
        test=False if test is None else test,
        lm=lm,
        lm_texts=lm_texts,
        dictionary=dictionary,
        encoding=encoding,
        threads=threads,
        ranks=ranks,
        overwrite=overwrite,
        on_notice=on_notice,
        on_progress=on_progress,
        settings=ExperimentSettings.of(settings, {"systems": [Settings.schedule]}),
        **options,
    )
