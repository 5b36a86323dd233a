"""An order of labels in which unary rules can apply."""

from graphlib import CycleError, TopologicalSorter

import numpy as np

from scfg_sampler.base.arrays import Ids
from scfg_sampler.grammar.grammar import Grammar


def rank_labels(grammar: Grammar, n_labels: int) -> tuple[Ids, int]:
    """A rank for each label, so that unary rules lead upwards; and how many do not.

    Those close a cycle, which would give a span endless derivations, and the decoder omits them.
    """
    rules = np.flatnonzero((grammar.sources.lengths() == 1)[grammar.entries[:, 0]])
    symbols = grammar.sources.values[grammar.sources.offsets[grammar.entries[rules, 0]]]
    heads, tails = grammar.heads[rules[symbols < 0]], ~symbols[symbols < 0]
    below: dict[int, set[int]] = {label: set() for label in range(n_labels)}
    for head, tail in zip(heads.tolist(), tails.tolist(), strict=True):
        below[head].add(tail)
    while True:
        try:
            order = list(TopologicalSorter(below).static_order())
            break
        except CycleError as error:
            tail, head = error.args[1][:2]
            below[head].remove(tail)
    ranks = np.argsort(order).astype(np.int32)
    return ranks, int((ranks[heads] <= ranks[tails]).sum())
