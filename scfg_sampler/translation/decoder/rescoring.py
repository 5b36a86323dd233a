"""A second look at the search's best translations, by a model too slow for the search itself."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Floats
from scfg_sampler.translation.decoder.kbest import KBest
from scfg_sampler.translation.metrics._chrf import expected_matches

N_RESCORED = 12
FEATURES = (
    "Network",
    "NetworkReversed",
    "NetworkUnknown",
    "NetworkWords",
    "NetworkOwn",
    "Consensus1",
    "Consensus2",
)
_CONSENSUS_ORDER = 4
_TEMPERATURE = 3
"""Of the search's scores, in units of the language model's."""


class Judgement(NamedTuple):
    own: list[list[str]]
    """The model's own translations that were not among those given."""
    scores: Floats
    """For each text, given and then own: log10 of its probability left to right and right to
    left, and its number of words that the model does not know."""


class Rescorer(Protocol):
    def judge(
        self, source: Sequence[str], words: Sequence[str], texts: Sequences, proposes: bool
    ) -> Judgement:
        """`texts` index the `words`."""


def rescored(
    best: KBest, rescorer: Rescorer, weights: Floats, unit: float, may_write: Callable[[str], bool]
) -> KBest:
    """The list in its new order, with FEATURES in its last columns, which had 0.

    The model's own translations join it, if it `may_write` each word of them and of the source.
    They have no rules, and take the search's features from its best translation.
    """
    own, scores = rescorer.judge(
        best.source, best.words, best.tokens, all(map(may_write, best.source))
    )
    n_found = len(best.scores)
    ids = {word: number for number, word in enumerate(best.words)}
    rows = Sequences.from_rows([[ids.setdefault(w, len(ids)) for w in text] for text in own])
    tokens = Sequences.joined([best.tokens, rows])
    is_own = np.arange(len(tokens)) >= n_found
    shares = np.pad(10 ** ((best.scores - best.scores[0]) / unit / _TEMPERATURE), (0, len(own)))
    matches = expected_matches(tokens, shares / shares.sum(), _CONSENSUS_ORDER)
    features = best.features[np.arange(len(tokens)) * ~is_own]
    features[:, -len(FEATURES) :] = np.column_stack(
        [scores, tokens.lengths(), is_own, matches[:, 0], matches[:, 1:].sum(axis=1)]
    )
    totals = np.einsum("kf,f->k", features, weights)
    is_usable = np.array([True] * n_found + [all(map(may_write, text)) for text in own])
    order = np.argsort(-totals, kind="stable")
    steps = Sequences.joined([best.steps, Sequences.from_rows([[]] * len(own))])
    whole = replace(
        best, words=list(ids), tokens=tokens, features=features, scores=totals, steps=steps
    )
    return whole.take(order[is_usable[order]])
