"""One tree for each sentence, from many samples of its derivation."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from scfg_sampler.base.errors import check_choice, check_range, option
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.forest.nodes import SIDES
from scfg_sampler.sampling._derivations import Derivations
from scfg_sampler.sampling.chain import Chain
from scfg_sampler.text.columns import rows_of
from scfg_sampler.trees._expected_f1 import choose_spans
from scfg_sampler.trees.bracketing import Bracketing

SAMPLES = 20
TREES = ("majority", "expected-f1")


def consensus_trees(
    chain: Chain, samples: int = SAMPLES, tree: str = "majority"
) -> list[Bracketing]:
    """As `summarise` for the target, of the chain's state and of those of the next sweeps."""
    check_range(option("samples"), samples, 1, 100_000)

    def states() -> Iterator[tuple[Derivations, int]]:
        for sample in range(samples):
            if sample:
                chain.sweep()
            yield chain.state.derivations, 1

    return summarise(chain.corpus, states(), "target", tree)


def summarise(
    corpus: Corpus, samples: Iterable[tuple[Derivations, int]], side: str, tree: str
) -> list[Bracketing]:
    """Each sample comes with how often it was drawn.

    A majority tree has the spans that a rule covers in over half of them. Two such spans share a
    sample, so they cannot cross. The other has the highest mean F1 against the whole bracketings.
    """
    check_choice(option("side"), side, SIDES)
    check_choice(option("tree"), tree, TREES)
    keys, votes, total = np.zeros(0, np.int64), np.zeros(0), 0
    for derivations, n_draws in samples:
        nodes = derivations.spans(only_cut=tree == "majority")
        start, end = nodes.values.reshape(-1, 2, 2)[:, SIDES.index(side)].T
        new = nodes.row_numbers()[::4].astype(np.int64) << 32 | start << 16 | end
        keys, places = np.unique(np.concatenate([keys, new]), return_inverse=True)
        votes = np.bincount(places, np.concatenate([votes, np.full(len(new), n_draws)]))
        total += n_draws
    rows = getattr(corpus, side)
    if tree == "majority":
        keys = keys[2 * votes > total]
    else:
        keys = keys[choose_spans(keys, votes / total, rows.lengths())]
    spans = list(zip((keys >> 16 & 0xFFFF).tolist(), (keys & 0xFFFF).tolist(), strict=True))
    bounds = np.searchsorted(keys >> 32, np.arange(len(corpus) + 1)).tolist()
    sentences = rows_of(rows, getattr(corpus, f"{side}_words"))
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
