"""From the text of a grammar file to a `Grammar`."""

import re
from collections.abc import Callable
from contextlib import closing
from itertools import chain
from typing import NamedTuple

import numpy as np

from scfg_sampler.base._interner import Interner
from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.errors import InputError, LineError, option
from scfg_sampler.base.files import PathLike, read_blocks
from scfg_sampler.grammar._reader import RuleReader
from scfg_sampler.grammar.escaping import ESCAPES
from scfg_sampler.grammar.grammar import Grammar, renumber_words

_HEAD_FIRST = re.compile(rb"\s*\[[^\s\[\]]+\]\s+\|\|\|")


class Reading(NamedTuple):
    grammar: Grammar
    doubt: str
    """How the file was read, if it could be cdec's or Joshua's and the two would differ."""


def read_grammar(path: PathLike, format: str | None) -> Reading:
    """Parses a file, in order. With no `format`, the file's own look decides."""
    reader, chosen = _parse(path, format)
    source_tokens = reader.source_words.to_strings()
    target_tokens = reader.target_words.to_strings()
    doubt = ""
    if format is None and chosen == "cdec":
        if reader.saw_unnamed:
            doubt = "It was read as cdec's. Its values have no names, and Joshua negates those."
        else:
            chosen, doubt = _tell_by_words(source_tokens + target_tokens)

    unescape = ESCAPES[chosen].unescape
    source_words, sources = _unescaped(source_tokens, reader.sources, unescape)
    target_words, targets = _unescaped(target_tokens, reader.targets, unescape)
    links = reader.links.to_sequences()
    names, labels = tuple(reader.names.to_strings()), tuple(reader.labels.to_strings())
    entries, heads, counts, features = reader.arrays()
    if not len(entries):
        raise InputError(f"{path} holds no rules. Check that it was written whole.")
    if "CountEF" in names and not counts.any():
        counts = 10 ** features[names.index("CountEF")].clip(0, 300).astype(np.float64) - 1
    sides = (source_words, target_words, sources, targets)
    return Reading(Grammar(*sides, links, entries, counts, names, features, labels, heads), doubt)


def _parse(path: PathLike, format: str | None) -> tuple[RuleReader, str]:
    with closing(read_blocks(path)) as blocks:
        first = next(blocks, b"\n")
        format = format or ("cdec" if _HEAD_FIRST.match(first) else "moses")
        reader = RuleReader(format)
        try:
            for block in chain([first], blocks):
                reader.read(block)
        except LineError as error:
            raise InputError(
                f"{path}, line {reader.line_number}: {error} (It was read as a {format} grammar; "
                f"{option('format', as_flag='--grammar-format')} names another.)"
            ) from None
    return reader, format


def _tell_by_words(tokens: list[str]) -> tuple[str, str]:
    """With named values, cdec's files and Joshua's differ only in their escapes."""
    renamed = [token for token in tokens if "-" in token and _from_joshua(token) != token]
    if not renamed or set("[]|") & set("".join(tokens)):
        return "cdec", ""
    # Treebank tokenisers also write -lsb-, but not as part of [X] or |||.
    for token in renamed:
        if ESCAPES["cdec"].escape(word := _from_joshua(token)) != word:
            return "joshua", f"It was read as Joshua's, where the word {token} stands for {word}."
    word = _from_joshua(renamed[0])
    return "cdec", f"It was read as cdec's. In Joshua's, the word {renamed[0]} stands for {word}."


def _from_joshua(token: str) -> str:
    return ESCAPES["joshua"].unescape(token)


def _unescaped(
    tokens: list[str], sides: Interner, unescape: Callable[[str], str]
) -> tuple[list[str], Sequences]:
    ids: dict[str, int] = {}
    new_ids = [ids.setdefault(word, len(ids)) for word in map(unescape, tokens)]
    rows = sides.to_sequences()
    if len(ids) < len(tokens):  # two spellings of one word
        rows = renumber_words(rows, new_ids)
    return list(ids), rows
