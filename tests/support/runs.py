"""Run folders with made-up traces."""

from dataclasses import replace

import numpy as np

from scfg_sampler import Settings, corpus_from_pairs
from scfg_sampler.folders.run import RunFolder
from scfg_sampler.text.inputs import InputFile


def make_run(path, values=range(31), *, ranks=1, words=("a",), file=None, **settings):
    """The log-likelihood is `values` − 1000. With None, the run has no trace yet."""
    folder = RunFolder(path)
    folder.path.mkdir(parents=True)
    corpus = corpus_from_pairs([([word], ["A"], [(0, 0)]) for word in words])
    if file:
        corpus = replace(corpus, inputs={"bitext": InputFile(file, "0")})
    folder.describe(corpus, Settings(**settings), ranks)
    if values is not None:
        rows = (f"{i}\t{value - 1000}\t70\t9\t{i / 4}" for i, value in enumerate(values))
        header = "iteration\tlog_likelihood\trule_tokens\trule_types\tseconds"
        folder.trace.write_text("\n".join([header, *rows, ""]))
    return path


def make_seeds(parent, chains, **options):
    return [make_run(parent / str(seed), c, seed=seed, **options) for seed, c in enumerate(chains)]


def noise(*shape):
    return np.random.default_rng(0).normal(size=shape)
