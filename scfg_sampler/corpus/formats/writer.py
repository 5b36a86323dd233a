"""Writing a corpus's links."""

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.errors import InputError, check_choice, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.links import unpack_links
from scfg_sampler.storage.outputs import write_lines
from scfg_sampler.text.columns import Column, sentences_of
from scfg_sampler.text.raw.text import RawText
from scfg_sampler.text.unaligned import UnalignedText

LINK_FORMATS = ("links", "bitext")


def write_links(
    corpus: Corpus,
    path: PathLike,
    format: str | None = None,
    text: UnalignedText | RawText | None = None,
) -> None:
    """Writes lines of "links" i-j, or a "bitext" of `source ||| target ||| links`.

    The default is links, unless the text was tokenised here: they would not fit the raw text.
    With the `text` that was aligned, each pair that was skipped has a blank line.
    """
    format = format or ("bitext" if corpus.steps.tokenize or corpus.steps.raw else "links")
    check_choice(option("format"), format, LINK_FORMATS)
    numbers = text.all_lines if text else corpus.line_numbers
    if not np.isin(corpus.line_numbers, numbers).all():
        raise InputError("the text is not the one that the corpus was aligned from")
    packed, ids = np.unique(corpus.links.values, return_inverse=True)
    names = [f"{i}-{j}" for i, j in unpack_links(packed.tolist())]
    fields = [Column("", Sequences(ids.astype(np.int32), corpus.links.offsets), names)]
    if format == "bitext":
        fields[:0] = corpus.columns()
    separator = "\t" if any("|||" in field.tokens for field in fields) else " ||| "
    lines = np.full(len(numbers), "", object)
    rows = zip(*map(sentences_of, fields), strict=True)
    lines[np.searchsorted(numbers, corpus.line_numbers)] = list(map(separator.join, rows))
    write_lines(path, lines)
