"""The format of the HLT-NAACL 2003 shared task: a link a line, with its sentence's number."""

import re
from dataclasses import replace

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Integers
from scfg_sampler.base.files import TextFile
from scfg_sampler.corpus.formats._link_formats import parse_naacl
from scfg_sampler.corpus.formats.parallel import ParallelText
from scfg_sampler.corpus.links import WrittenLinks
from scfg_sampler.text.columns import Column, line_error

_START = re.compile(rb"\s*+\d++\s++\d++\s++\d")
_NUMBER_TAG = re.compile(r"snum=([0-9]{1,9})>")


def is_naacl(text: TextFile) -> bool:
    return _START.match(text.utf8) is not None


def untagged(text: ParallelText) -> tuple[ParallelText, Integers]:
    """The text without the task's `<s snum=1> ... </s>`, if it has them, and each pair's number."""
    (source, numbers), (target, others) = _untagged(text.source), _untagged(text.target)
    for line in np.flatnonzero(numbers != others)[:1].tolist():
        raise target.error(
            line,
            f"this is sentence {others[line]}, and in {source.file} it is {numbers[line]}. "
            "Give the two sides in the same order.",
        )
    return replace(text, source=source, target=target), numbers


def naacl_links(text: TextFile, numbers: Integers) -> WrittenLinks:
    """The links of the pairs that have these `numbers`."""
    parsed, sentences = parse_naacl(text.utf8, text.name)
    for at in np.flatnonzero(~np.isin(sentences, numbers))[:1].tolist():
        raise line_error(
            text.name,
            parsed[0][at],
            f"the text has no sentence {sentences[at]} among its {len(numbers):,}. Check that the "
            "links were made for this text, and that they count its lines from 1.",
        )
    order = np.argsort(numbers).astype(np.int32)
    pairs = order[np.searchsorted(numbers[order], sentences)]
    return WrittenLinks(text.name, "NAACL", len(numbers), pairs, *parsed)


def _untagged(side: Column) -> tuple[Column, Integers]:
    if "<s" not in side.tokens or side.lines[0][:1] != [side.tokens.index("<s")]:
        return side, np.arange(len(side.lines)) + 1
    values, offsets = side.lines.values, side.lines.offsets
    filled = np.flatnonzero(side.lines.lengths())
    numbers = -np.arange(len(side.lines))  # no link names a blank line, for the first is not blank
    seen = set()
    for line in filled.tolist():
        row = values[offsets[line] : offsets[line + 1]]
        tags = [side.tokens[token] for token in (*row[:2], row[-1])]
        tag = _NUMBER_TAG.fullmatch(tags[1])
        if not tag or tags[::2] != ["<s", "</s>"] or int(tag[1]) in seen:
            raise side.error(line, "expected '<s snum=N> words </s>', with a new N on each line.")
        numbers[line] = int(tag[1])
        seen.add(int(tag[1]))
    starts, ends = offsets[filled], offsets[filled + 1]
    words = np.delete(values, np.concatenate([starts, starts + 1, ends - 1]))
    lines = Sequences.from_lengths(words, np.maximum(side.lines.lengths() - 3, 0))
    return replace(side, lines=lines), numbers
