"""Features that judge a rule by its words, for where the rule's own counts are too few."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Floats, Ids
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.links import link_positions
from scfg_sampler.grammar._lexicon import Lexicon
from scfg_sampler.grammar._word_costs import Model1, uncopied_costs, unlinked_costs
from scfg_sampler.grammar.grammar import Grammar, renumber_words
from scfg_sampler.grammar.rescoring import row_sums, with_features
from scfg_sampler.grammar.selection import take_rules
from scfg_sampler.text.letters import stem_ids
from scfg_sampler.text.raw.tokens import is_word, letters

_MODEL1_STEM, _LEXICON_STEM = 5, 4
_CONTENT = 0.25
"""A word that is unlinked less often than this has something to translate."""
_PRIOR_USES = 2
"""The weight of a word's kind beside its own uses, in its chance of being copied."""


def with_word_features(
    grammar: Grammar, corpus: Corpus, others: Sequence[Sequences] = ()
) -> Grammar:
    """For a grammar of `corpus`, and of any `others` of its alignments.

    A rule that turns a content word into nothing is left out.
    """
    pooled = corpus.with_alignments(others)
    source, target = (_unlinked_shares(pooled, side) for side in (0, 1))
    is_empty = (row_sums(grammar.targets, grammar.targets.values >= 0) == 0)[grammar.entries[:, 1]]
    if is_empty.any():
        n_content = unlinked_costs(grammar, 0, (source < _CONTENT).astype(np.float64))
        grammar = take_rules(grammar, ~is_empty | (n_content == 0))
    stemmed, sides = _stemmed(corpus, grammar, _MODEL1_STEM)
    forward, backward = Model1(stemmed.source, stemmed.target).costs(*sides, grammar.entries)
    del sides
    return with_features(
        grammar,
        DroppedF=unlinked_costs(grammar, 0, -np.log10(source)),
        InsertedE=unlinked_costs(grammar, 1, -np.log10(target)),
        Model1EgivenF=forward,
        Model1FgivenE=backward,
        **(_spelling_features(grammar, corpus, pooled) if corpus.steps.raw else {}),
    )


def _spelling_features(grammar: Grammar, corpus: Corpus, pooled: Corpus) -> dict[str, ArrayLike]:
    stemmed, sides = _stemmed(pooled, grammar, _LEXICON_STEM)
    sizes = np.array([*(len(letters(word)) for word in grammar.target_words), 0])
    n_letters = row_sums(grammar.targets, sizes[np.maximum(grammar.targets.values, -1)])
    spellings = stem_ids([*corpus.source_words, *corpus.target_words], None)
    twins, own = np.split(spellings, [len(corpus.source_words)])
    costs = -np.log10(1 - _copied_shares(corpus, twins, own))
    targets = renumber_words(grammar.targets, own)
    return {
        "StemEgivenF": Lexicon(stemmed).costs(*sides, grammar.links, grammar.entries)[0],
        "Letters": n_letters[grammar.entries[:, 1]] / 10,
        "NotCopied": uncopied_costs(grammar.sources, targets, grammar.entries, twins, costs),
    }


def _stemmed(
    corpus: Corpus, grammar: Grammar, length: int
) -> tuple[Corpus, tuple[Sequences, Sequences]]:
    """The corpus, and the grammar's sources and targets, with the ids of stems."""
    f, e = (stem_ids(words, length) for words in (corpus.source_words, corpus.target_words))
    source, target = renumber_words(corpus.source, f), renumber_words(corpus.target, e)
    stemmed = replace(corpus, source=source, target=target)
    return stemmed, (renumber_words(grammar.sources, f), renumber_words(grammar.targets, e))


def _unlinked_shares(corpus: Corpus, side: int) -> Floats:
    column = corpus.columns()[side]
    rows, n_words = column.lines, len(column.tokens)
    is_unlinked = np.ones(len(rows.values))
    is_unlinked[rows.offsets[corpus.links.row_numbers()] + link_positions(corpus.links)[side]] = 0
    n_unlinked, n_uses = (np.bincount(rows.values, each, n_words) for each in (is_unlinked, None))
    return (n_unlinked + 0.05) / (n_uses + 1.0)


def _copied_shares(corpus: Corpus, source_spellings: Ids, target_spellings: Ids) -> Floats:
    """For each source word, how often its translation has it too, as that of a name does."""
    source, target = (
        rows.row_numbers().astype(np.int64) << 32 | spellings[rows.values]
        for rows, spellings in (
            (corpus.source, source_spellings),
            (corpus.target, target_spellings),
        )
    )
    words, n_words = corpus.source.values, len(corpus.source_words)
    n_copied, n_uses = (np.bincount(words, w, n_words) for w in (np.isin(source, target), None))
    kinds = np.array([2 * is_word(word) + word.islower() for word in corpus.source_words])
    by_kind = (np.bincount(kinds, n_copied / np.maximum(n_uses, 1)) + 0.5) / (
        np.bincount(kinds) + 1
    )
    shares: Floats = (n_copied + _PRIOR_USES * by_kind[kinds]) / (n_uses + _PRIOR_USES)
    return shares
