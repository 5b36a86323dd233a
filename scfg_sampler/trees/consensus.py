"""The sampler's target-side brackets, as a consensus over samples."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from scfg_sampler.base.errors import check_range, option
from scfg_sampler.sampling.chain import Chain
from scfg_sampler.text.columns import rows_of
from scfg_sampler.trees.bracketing import Bracketing

SAMPLES = 20


def consensus_trees(chain: Chain, samples: int = SAMPLES) -> list[Bracketing]:
    """For each pair, the target spans that a rule covers in over half of the samples.

    The first sample is the chain's state, and each other is a sweep later. Two such spans share a
    sample, so they cannot cross.
    """
    check_range(option("samples"), samples, 1, 100_000)
    keys, votes = np.zeros(0, np.int64), np.zeros(0)
    for sample in range(samples):
        if sample:
            chain.sweep()
        nodes = chain.state.derivations.cut_spans()
        _, _, start, end = nodes.values.reshape(-1, 4).T
        new = nodes.row_numbers()[::4].astype(np.int64) << 32 | start << 16 | end
        keys, places = np.unique(np.concatenate([keys, new]), return_inverse=True)
        votes = np.bincount(places, np.concatenate([votes, np.ones(len(new))]))
    keys, corpus = keys[2 * votes > samples], chain.corpus
    spans = list(zip((keys >> 16 & 0xFFFF).tolist(), (keys & 0xFFFF).tolist(), strict=True))
    bounds = np.searchsorted(keys >> 32, np.arange(len(corpus) + 1)).tolist()
    sentences = rows_of(corpus.target, corpus.target_words)
    return [
        Bracketing(s, spans[a:b]) for s, (a, b) in zip(sentences, pairwise(bounds), strict=True)
    ]


def trees_for(
    gold: Sequence[Bracketing], trees: Sequence[Bracketing]
) -> tuple[list[Bracketing], list[Bracketing]]:
    """For each gold sentence, the last of `trees` with the same words in any case, or a flat tree.

    Also gives the gold trees that got a flat one.
    """
    by_words = {" ".join(tree.words).casefold(): tree for tree in trees}
    found = [(tree, by_words.get(" ".join(tree.words).casefold())) for tree in gold]
    missing = [tree for tree, match in found if match is None]
    return [match or Bracketing(tree.words, []) for tree, match in found], missing
