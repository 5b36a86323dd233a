"""From raw pairs to a model: an experiment with one system, which learns from every pair."""

import os
from collections.abc import Iterable
from typing import Any

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import PathLike
from scfg_sampler.corpus.formats.raw import raw_from_pairs
from scfg_sampler.pipeline.experiment.data import GivenSet
from scfg_sampler.pipeline.experiment.experiment import Experiment, run_experiment
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.text.raw.text import RawText


def train(
    text: RawText | Iterable[tuple[str, str]],
    out: PathLike | None = None,
    *,
    dev: GivenSet = None,
    test: GivenSet = None,
    **options: Any,
) -> Experiment:
    """Makes a tuned model of what `read_raw` gave, or of (source, target) strings.

    No test set is held out. The `options` are those of `run_experiment`.
    """
    if isinstance(text, str | os.PathLike):
        raise InputError("train takes pairs. For a file, give it what read_raw gives.")
    pairs = text if isinstance(text, RawText) else raw_from_pairs(text)
    options = {"systems": [Settings.schedule], **options}
    return run_experiment(pairs, out, dev=dev, test=False if test is None else test, **options)
