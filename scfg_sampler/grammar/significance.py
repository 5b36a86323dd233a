"""The significance test of Johnson, Martin, Foster and Kuhn (2007)."""

from math import inf, log

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Floats, Ids, Integers
from scfg_sampler.base.errors import InputError, option
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.grammar._fisher import fisher_test
from scfg_sampler.grammar._occurrences import Occurrences
from scfg_sampler.grammar.grammar import Grammar

_EPSILON = 1e-6
_FROM_ALPHA = {"alpha+epsilon": _EPSILON, "alpha-epsilon": -_EPSILON}


def significances(grammar: Grammar, corpus: Corpus, max_span: int) -> Floats:
    """For each rule, −ln of the chance that its sides would share so many sentence pairs.

    The grammar must have been made from `corpus`, whose word ids it uses.
    """
    return fisher_test(
        *_sentences(grammar.sources, grammar.entries[:, 0], corpus.source, max_span),
        *_sentences(grammar.targets, grammar.entries[:, 1], corpus.target, max_span),
        len(corpus),
    )


def by_significance(grammar: Grammar, scores: Floats, rules: Integers) -> Integers:
    """The `rules`, the most significant first."""
    # Of equals, the more used rule wins, and then the shorter, which applies more often.
    lengths = grammar.sources.lengths()[grammar.entries[rules, 0]]
    return rules[np.lexsort((lengths, -grammar.counts[rules], -scores[rules]))]


def threshold(level: str | float, n_pairs: int) -> float:
    """`level` as a number. Alpha is the significance of two sides that occur once, together."""
    if level in _FROM_ALPHA:
        return log(n_pairs) + _FROM_ALPHA[str(level)]
    try:
        if 0 <= float(level) < inf:
            return float(level)
    except ValueError:
        pass
    raise InputError(
        f"{option('significance')} cannot be {level!r}: give {', '.join(_FROM_ALPHA)} or a number "
        "from 0"
    )


def _sentences(
    sides: Sequences, rows: Ids, text: Sequences, max_span: int
) -> tuple[Sequences, Ids]:
    occurrences = Occurrences(sides, text, max_span)
    return occurrences.sentences(), occurrences.patterns[rows]
