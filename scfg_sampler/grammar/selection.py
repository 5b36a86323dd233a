"""Smaller grammars: cut to a size, or filtered to the sentences to be translated.

Rules keep their order and their features.
"""

from collections.abc import Iterable
from operator import index

import numpy as np
from numpy.typing import ArrayLike

from scfg_sampler.base.checks import check_many, check_type, check_values
from scfg_sampler.base.errors import InputError, option
from scfg_sampler.grammar._matching import match_sides
from scfg_sampler.grammar.grammar import Grammar, derived, renumber_words
from scfg_sampler.grammar.sharing import compact, greatest
from scfg_sampler.sampling.ranks import ALONE, Ranks
from scfg_sampler.text._tokens import split_tokens

CONSISTENT_COUNT = "CountConsistent"


def take_rules(grammar: Grammar, indices: ArrayLike) -> Grammar:
    """The rules at `indices`, in that order; or those where a mask is true."""
    rules = np.asarray(indices)
    rules = np.flatnonzero(rules) if rules.dtype == bool else rules.astype(np.int64, copy=False)
    sides = grammar.sources, grammar.targets, grammar.links
    sources, targets, links, entries = compact(sides, grammar.entries[rules])
    return derived(
        grammar,
        sources=sources,
        targets=targets,
        links=links,
        entries=entries,
        counts=grammar.counts[rules],
        features=grammar.features.take(rules, axis=1),
        heads=grammar.heads[rules],
    )


def limit_rules(grammar: Grammar, max_rules: int) -> Grammar:
    """The `max_rules` rules of most worth, among them the best one-word rule of each word with one.

    A rule's worth is its count, times the square root of any consistent count that it has. Of
    equals, those with shorter source sides are kept, for they apply more often.
    """
    check_type("grammar", grammar, Grammar)
    check_values("counts", grammar.counts, 0)
    if index(max_rules) < len(grammar) and not grammar.counts.any():
        raise InputError(
            f"{option('max_rules')} goes by counts, and this grammar has neither Moses's counts "
            f"nor a CountEF feature. Leave {option('max_rules')} out, or filter the grammar to a "
            "test set."
        )
    return best_rules(grammar, index(max_rules), ALONE)


def best_rules(grammar: Grammar, max_rules: int, ranks: Ranks) -> Grammar:
    """As `limit_rules`, for this rank's stretch of a grammar."""
    if max_rules >= sum(ranks.all_gather(len(grammar))):
        return grammar
    worth = grammar.counts.copy()
    if CONSISTENT_COUNT in grammar.feature_names:
        worth *= 10 ** (grammar.feature(CONSISTENT_COUNT).clip(0, 30).astype(np.float64) / 2)
    sides = grammar.entries[:, 0]
    lengths = grammar.sources.lengths()[sides]
    short = np.flatnonzero(lengths == 1)
    short = short[np.argsort(-worth[short], kind="stable")]
    symbols = grammar.sources.values[grammar.sources.offsets[sides[short]]]
    distinct, firsts = np.unique(symbols, return_index=True)
    needed = short[firsts[distinct >= 0]]
    n_needed = sum(ranks.all_gather(len(needed)))
    least = max(n_needed, 1)
    if max_rules < least:
        raise InputError(
            f"{option('max_rules', max_rules)} is too few to keep a rule for each of the "
            f"{n_needed:,} source words that have one of their own. Give at least {least}."
        )

    worth[needed] = np.inf
    return take_rules(grammar, greatest([worth, -lengths], max_rules, ranks))


def filter_rules(grammar: Grammar, sentences: Iterable[str]) -> Grammar:
    """The rules whose source side occurs in one of the tokenised `sentences`.

    No span limit is assumed, so the sentences decode as before under any.
    """
    check_type("grammar", grammar, Grammar)
    check_many("sentences", sentences)
    text = "\n".join(sentence.replace("\n", " ") for sentence in sentences)
    lines, tokens = split_tokens(text.encode())
    ids = {word: i for i, word in enumerate(grammar.source_words)}
    n_words = len(grammar.source_words)
    check_values("the rules' ids of source_words", grammar.sources.values, most=n_words - 1)
    known = renumber_words(lines, [ids.get(token, n_words) for token in tokens])
    return take_rules(grammar, match_sides(grammar.sources, known)[grammar.entries[:, 0]])
