"""Where a sample uses the rules of a grammar."""

import numpy as np

from scfg_sampler.base._interner import Interner
from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Ids, Integers
from scfg_sampler.base.checks import check_type
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.grammar._uses import list_uses
from scfg_sampler.grammar.grammar import Grammar, check_grammar, renumber_words
from scfg_sampler.sampling.sampled import Sample


def find_uses(grammar: Grammar, sample: Sample) -> Sequences:
    """For each rule, the pairs whose derivation uses it: in order, and once for each use."""
    check_grammar(grammar)
    check_type("sample", sample, Sample)
    corpus = sample.corpus
    table, uses = list_uses(sample.nodes, corpus)
    keys = rule_keys(grammar, table.sources, table.targets, corpus)
    use_keys = uses[:, 1].astype(np.int64) << 32 | uses[:, 2]
    is_wanted = np.isin(uses[:, 1], keys >> 32) & np.isin(uses[:, 2], keys & 0xFFFFFFFF)
    use_keys, sentences = use_keys[is_wanted], uses[is_wanted, 0]
    order = np.argsort(use_keys, kind="stable")
    starts, ends = (np.searchsorted(use_keys[order], keys, side) for side in ("left", "right"))
    lengths = ends - starts
    places = np.arange(lengths.sum()) + np.repeat(ends - np.cumsum(lengths), lengths)
    return Sequences.from_lengths(sentences[order[places]], lengths)


def rule_keys(grammar: Grammar, sources: Sequences, targets: Sequences, corpus: Corpus) -> Integers:
    """For each rule, the rows of its two sides among these distinct ones, packed into a number."""
    keys = np.zeros(len(grammar), np.int64)
    for column, own, words, used, corpus_words in (
        (0, grammar.sources, grammar.source_words, sources, corpus.source_words),
        (1, grammar.targets, grammar.target_words, targets, corpus.target_words),
    ):
        sides = own.take(grammar.entries[:, column])
        keys = keys << 32 | _places(renumber_words(sides, _ids(words, corpus_words)), used)
    return keys


def _ids(words: list[str], known: list[str]) -> list[int]:
    ids = {word: i for i, word in enumerate(known)}
    return [ids.get(word, len(known)) for word in words]


def _places(sides: Sequences, distinct: Sequences) -> Ids:
    """The row of each side in `distinct`, or a number past its end."""
    interner = Interner()
    interner.intern_rows(distinct)
    return interner.intern_rows(sides)
