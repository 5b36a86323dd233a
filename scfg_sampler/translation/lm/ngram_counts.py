"""The distinct n-grams of a text, and how often each occurs."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike as OsPath
from typing import NamedTuple

import numpy as np

from scfg_sampler.base.arrays import Ids, Integers
from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import PathLike, read_text
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.grammar.escaping import escape
from scfg_sampler.text.columns import Column
from scfg_sampler.translation.lm.ngram_model import BEGIN, END, SPECIAL_WORDS

Text = Corpus | Column | PathLike | Iterable[str]
"""A corpus's target side, a file with a sentence on each line, or the sentences themselves."""


class NgramCounts(NamedTuple):
    """The n-grams of one order, sorted by their words."""

    words: Ids
    """Shape (number of n-grams, n)."""
    counts: Integers
    prefixes: Ids
    suffixes: Ids
    """The number, in the order below, of the n-gram less its last word, and less its first."""


def join_texts(texts: Sequence[Text], encoding: str) -> tuple[Ids, list[str]]:
    """All sentences end to end, each between <s> and </s>, and the word for each id."""
    columns = [read_column(text, encoding) for text in texts]
    spellings = [list(map(escape, column.tokens)) for column in columns]
    words = SPECIAL_WORDS + sorted(set().union(*spellings))
    ids = {word: number for number, word in enumerate(words)}
    parts = []
    for column, spelling in zip(columns, spellings, strict=True):
        lines = column.lines
        tokens = np.array([ids[word] for word in spelling], np.int32)[lines.values]
        places = np.repeat(lines.offsets, 2)[1:-1]
        parts.append(np.insert(tokens, places, np.tile([BEGIN, END], len(lines))))
    return np.concatenate(parts), words


def count_ngrams(tokens: Ids, n_words: int, order: int) -> Iterator[NgramCounts]:
    """Orders 1 to `order`. Every word is a unigram, even one that does not occur."""
    words = np.arange(n_words, dtype=np.int32)[:, None]
    empty = np.zeros(n_words, np.int32)
    yield NgramCounts(words, np.bincount(tokens, minlength=n_words), empty, empty)
    # The number of the n-gram that ends at each position, where the sentence has room for one.
    ending = tokens.copy()
    ends = np.arange(len(tokens), dtype=np.int32)
    for _ in range(1, order):
        ends = ends[tokens[ends] != END] + 1
        keys = ending[ends - 1].astype(np.int64) * n_words + tokens[ends]
        ranking = np.argsort(keys)
        keys, ends = keys[ranking], ends[ranking]
        del ranking
        is_first = np.diff(keys, prepend=-1) != 0
        firsts = np.flatnonzero(is_first)
        examples = ends[firsts]
        prefixes, suffixes = ending[examples - 1], ending[examples]
        words = np.column_stack([words.take(prefixes, axis=0), tokens[examples]])
        yield NgramCounts(words, np.diff(firsts, append=len(keys)), prefixes, suffixes)
        ending[ends] = np.cumsum(is_first, dtype=np.int32) - 1


def read_column(text: Text, encoding: str) -> Column:
    if isinstance(text, Column):
        return text
    if isinstance(text, Corpus):
        return text.columns()[1]
    if isinstance(text, str | OsPath):
        column = Column.of(read_text(text, encoding))
    else:
        column = Column.from_sentences("the text", text)
    if not column.tokens:
        raise InputError(f"{column.file} has no words. Give tokenised text, a sentence a line.")
    return column.head(column.n_filled_lines())
