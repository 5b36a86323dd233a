"""The ARPA format of back-off n-gram models, with KenLM's conventions."""

import re
from pathlib import Path

import numpy as np
from xopen import xopen

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import PathLike, TextFile, read_text, replacing
from scfg_sampler.grammar._text import Spelling
from scfg_sampler.translation._arpa import NgramReader, format_ngrams
from scfg_sampler.translation.ngram_model import BEGIN, END, NgramModel, Ngrams

_ABSENT_UNKNOWN = -100.0
"""The log probability of an unknown word in a model without <unk>."""
_NGRAMS_PER_WRITE = 16384
_DATA = re.compile(rb"^[ \t]*\\data\\\s", re.MULTILINE)
_COUNT = re.compile(rb"\s*ngram\s+(\d+)\s*=\s*(\d+)")
_NEXT_TOKEN = re.compile(rb"\s*(\S*)")


def read_arpa(path: PathLike, encoding: str = "utf-8") -> NgramModel:
    """Reads a plain or compressed ARPA file."""
    text = read_text(path, encoding)
    counts, offset = _read_counts(text)
    reader = NgramReader(text.utf8)
    orders = []
    for order, count in enumerate(counts, 1):
        offset = _skip(text, offset, f"\\{order}-grams:")
        if count > len(text.utf8) - offset:
            raise _error(text, offset, f"the file is too short for its {count:,} {order}-grams")
        try:
            orders.append(reader.read(offset, order, count))
        except ValueError as error:
            raise _error(text, reader.offset, str(error)) from None
        offset = reader.offset
    _skip(text, _skip(text, offset, "\\end\\"), "")
    words = reader.words()
    for word in (BEGIN, END):
        if word not in orders[0].words:
            raise InputError(
                f"{text.name}: {words[word]} is not among the 1-grams. Estimate the model with "
                "sentence boundaries, as scfg lm does."
            )
    orders[0] = _by_word(orders[0], len(words))
    orders[-1].backoffs[:] = 0  # the longest n-grams are never a context
    return NgramModel(words, orders)


def write_arpa(model: NgramModel, path: PathLike) -> None:
    """Writes the model, gzipped if the name ends in .gz."""
    spelling = Spelling(model.words, [], in_order=False)
    packing = "gz" if Path(path).suffix == ".gz" else None
    with replacing(path) as stream, xopen(stream, "wb", threads=0, format=packing) as out:
        out.write(b"\\data\\\n")
        for order, ngrams in enumerate(model.orders, 1):
            out.write(b"ngram %d=%d\n" % (order, len(ngrams.words)))
        for order, ngrams in enumerate(model.orders, 1):
            out.write(b"\n\\%d-grams:\n" % order)
            for first in range(0, len(ngrams.words), _NGRAMS_PER_WRITE):
                rows = slice(first, first + _NGRAMS_PER_WRITE)
                out.write(format_ngrams(ngrams, spelling, rows, order < len(model.orders)))
        out.write(b"\n\\end\\\n")


def _read_counts(text: TextFile) -> tuple[list[int], int]:
    """The number of n-grams of each order, and where the header ends."""
    data = _DATA.search(text.utf8)
    if data is None or text.utf8.startswith(b"iARPA"):
        raise InputError(
            f"{text.name} is not an ARPA file, which starts with \\data\\. Make one from text "
            "with scfg lm."
        )
    counts: list[int] = []
    offset = data.end()
    while (line := _COUNT.match(text.utf8, offset)) and int(line[1]) == len(counts) + 1:
        counts.append(int(line[2]))
        offset = line.end()
    if line or not counts:
        raise _error(text, line.end() if line else offset, f"expected 'ngram {len(counts) + 1}='")
    return counts, offset


def _skip(text: TextFile, offset: int, expected: str) -> int:
    """Where the next token ends, which must be `expected`. The end of the file is ""."""
    token = _NEXT_TOKEN.match(text.utf8, offset)
    assert token is not None
    if token[1].decode() != expected:
        wanted, found = (t or "the end of the file" for t in (expected, token[1].decode()))
        raise _error(text, token.start(1), f"expected {wanted}, not {found}")
    return token.end()


def _error(text: TextFile, offset: int, cause: str) -> InputError:
    line = text.utf8.count(b"\n", 0, offset) + 1
    return InputError(f"{text.name}, line {line}: {cause}. Copy or estimate the model again.")


def _by_word(unigrams: Ngrams, n_words: int) -> Ngrams:
    placed = Ngrams(
        np.arange(n_words, dtype=np.int32)[:, None],
        np.full(n_words, _ABSENT_UNKNOWN, np.float32),
        np.zeros(n_words, np.float32),
    )
    placed.log_probabilities[unigrams.words[:, 0]] = unigrams.log_probabilities
    placed.backoffs[unigrams.words[:, 0]] = unigrams.backoffs
    return placed
