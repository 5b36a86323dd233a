"""The ARPA format of back-off n-gram models, with KenLM's conventions."""

import re
from contextlib import closing

import numpy as np

from scfg_sampler.base.checks import check_type
from scfg_sampler.base.errors import InputError, LineError
from scfg_sampler.base.files import PathLike, read_blocks
from scfg_sampler.base.memory import explaining_memory
from scfg_sampler.grammar._text import Spelling
from scfg_sampler.storage.outputs import packing
from scfg_sampler.translation.lm._arpa import ArpaReader, format_ngrams
from scfg_sampler.translation.lm.ngram_model import BEGIN, END, UNKNOWN, NgramModel, Ngrams

_ABSENT_UNKNOWN = -100.0
"""The log probability of an unknown word in a model without <unk>."""
_NGRAMS_PER_WRITE = 16384


def read_arpa(path: PathLike) -> NgramModel:
    """Reads a plain or compressed ARPA file in UTF-8."""
    with (
        explaining_memory(f"reading {path}", "Use a pruned model, or one of lower order"),
        closing(read_blocks(path)) as blocks,
    ):
        reader = ArpaReader(blocks)
        while (line := reader.line()) != "\\data\\":
            if line in ("", "iARPA"):
                raise InputError(
                    f"{path} is not an ARPA file, which is text that starts with \\data\\. "
                    "Give the model in that form, or make one with scfg lm."
                )
        try:
            orders = _read_orders(reader)
        except LineError as error:
            raise InputError(
                f"{path}, line {reader.line_number}: {error}. Copy or estimate the model again."
            ) from None
        except UnicodeDecodeError:
            raise InputError(
                f"{path}, line {reader.line_number}: the text is not UTF-8. Convert it with iconv."
            ) from None
    words = reader.words
    for word in (BEGIN, END):
        if word not in orders[0].words:
            raise InputError(
                f"{path}: {words[word]} is not among the 1-grams. Estimate the model with "
                "sentence boundaries, as scfg lm does."
            )
    if UNKNOWN not in orders[0].words and "<UNK>" in words:
        for ngrams in orders:
            ngrams.words[ngrams.words == words.index("<UNK>")] = UNKNOWN
    orders[0] = _by_word(orders[0], len(words))
    orders[-1].backoffs[:] = 0  # the longest n-grams are never a context
    return NgramModel(words, orders)


def write_arpa(model: NgramModel, path: PathLike) -> None:
    """Writes the model, compressed if the name ends in .gz, .bz2, .xz or .zst."""
    check_type("model", model, NgramModel)
    model.check()
    spelling = Spelling(model.words)
    with packing(path) as out:
        out.write(b"\\data\\\n")
        for order, ngrams in enumerate(model.orders, 1):
            out.write(b"ngram %d=%d\n" % (order, len(ngrams.words)))
        for order, ngrams in enumerate(model.orders, 1):
            out.write(b"\n\\%d-grams:\n" % order)
            for first in range(0, len(ngrams.words), _NGRAMS_PER_WRITE):
                rows = slice(first, first + _NGRAMS_PER_WRITE)
                out.write(format_ngrams(ngrams, spelling, rows, order < len(model.orders)))
        out.write(b"\n\\end\\\n")


def _read_orders(reader: ArpaReader) -> list[Ngrams]:
    counts: list[int] = []
    while (line := reader.line()) != "\\1-grams:" or not counts:
        count = re.fullmatch(rf"ngram {len(counts) + 1} ?= ?([0-9]{{1,9}})", line)
        if count is None:
            raise _unexpected(f"'ngram {len(counts) + 1}=COUNT', under a billion", line)
        counts.append(int(count[1]))
    orders = []
    for order, n_ngrams in enumerate(counts, 1):
        orders.append(reader.ngrams(order, n_ngrams))
        heading = f"\\{order + 1}-grams:" if order < len(counts) else "\\end\\"
        if (line := reader.line()) != heading:
            raise _unexpected(f"{heading} after {n_ngrams:,} {order}-grams", line)
    if line := reader.line():
        raise _unexpected("the end of the file", line)
    return orders


def _unexpected(wanted: str, line: str) -> LineError:
    return LineError(f"expected {wanted}, not {line[:60] or 'the end of the file'}")


def _by_word(unigrams: Ngrams, n_words: int) -> Ngrams:
    placed = Ngrams(
        np.arange(n_words, dtype=np.int32)[:, None],
        np.full(n_words, _ABSENT_UNKNOWN, np.float32),
        np.zeros(n_words, np.float32),
    )
    placed.log_probabilities[unigrams.words[:, 0]] = unigrams.log_probabilities
    placed.backoffs[unigrams.words[:, 0]] = unigrams.backoffs
    return placed
