"""From the text of a grammar file to a `Grammar`."""

import re
from collections.abc import Callable
from contextlib import closing
from itertools import chain

import numpy as np

from scfg_sampler.base._interner import Interner
from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.errors import InputError, LineError, option
from scfg_sampler.base.files import PathLike, read_blocks
from scfg_sampler.grammar._reader import RuleReader
from scfg_sampler.grammar.escaping import ESCAPES
from scfg_sampler.grammar.grammar import Grammar, renumber_words

_HEAD_FIRST = re.compile(rb"\s*\[[^\s\[\]]+\]\s+\|\|\|")


def read_grammar(path: PathLike, format: str | None) -> Grammar:
    """Parses a file, in order. With no `format`, the file must itself settle how it is read."""
    reader, chosen = _parse(path, format)
    source_tokens = reader.source_words.to_strings()
    target_tokens = reader.target_words.to_strings()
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
    if format is None and chosen == "cdec" and not reader.saw_short_form:
        if features[reader.unnamed_features].any():
            raise _undecided(path, "it has values with no names, which Joshua negates")
        _require_plain_words(path, source_tokens + target_tokens)
    sides = (source_words, target_words, sources, targets)
    try:
        return Grammar(*sides, links, entries, counts, names, features, labels, heads)
    except ValueError as error:
        raise InputError(f"{path}: {error}. Correct the file.") from None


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


def _require_plain_words(path: PathLike, tokens: list[str]) -> None:
    """Refuses a word that could be one of Joshua's escapes, unless the file cannot be Joshua's."""
    # Joshua's grammars never hold a bracket or a bar in a word.
    if any(mark in "".join(tokens) for mark in "[]|"):
        return
    for token in tokens:
        if "-" in token or "&#45;" in token:
            word = ESCAPES["joshua"].unescape(token)
            if word not in (token, ESCAPES["cdec"].unescape(token)):
                raise _undecided(path, f"it has the word {token}, which Joshua writes for {word}")


def _undecided(path: PathLike, cause: str) -> InputError:
    cdec, joshua = (option("format", f, as_flag="--grammar-format") for f in ("cdec", "joshua"))
    return InputError(f"{path} could be cdec's or Joshua's, and {cause}. Give {cdec} or {joshua}.")


def _unescaped(
    tokens: list[str], sides: Interner, unescape: Callable[[str], str]
) -> tuple[list[str], Sequences]:
    ids: dict[str, int] = {}
    new_ids = [ids.setdefault(word, len(ids)) for word in map(unescape, tokens)]
    rows = sides.to_sequences()
    if len(ids) < len(tokens):  # two spellings of one word
        rows = renumber_words(rows, new_ids)
    return list(ids), rows
