"""From files to a checked corpus."""

from collections.abc import Iterable, Sequence

import numpy as np

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import PathLike, TextFile, read_text
from scfg_sampler.corpus.columns import Column, split_bitext
from scfg_sampler.corpus.corpus import Corpus, InputFile
from scfg_sampler.corpus.links import Link, parse_links

MAX_WORDS = 2000
"""The longest sentence that is read."""

Sentence = str | Sequence[str]


def read_corpus(
    source: PathLike, target: PathLike, alignment: PathLike, *, encoding: str = "utf-8"
) -> Corpus:
    """Reads three files with a line for each pair: two of tokenised text, one of links `i-j`."""
    columns, inputs = [], {}
    for option, path in {"source": source, "target": target, "alignment": alignment}.items():
        text = read_text(path, encoding)
        columns.append(Column.of(text))
        inputs[option] = InputFile(text.name, text.sha256)
    return _build(columns, inputs)


def read_bitext(path: PathLike, *, encoding: str = "utf-8") -> Corpus:
    """Reads one file of lines `source ||| target ||| links`."""
    text = read_text(path, encoding)
    return _build(split_bitext(Column.of(text)), {"bitext": InputFile(text.name, text.sha256)})


def read_sentences(path: PathLike, encoding: str = "utf-8") -> list[str]:
    """Each line of a tokenised text, with one space between its words."""
    lines = read_text(path, encoding).utf8.split(b"\n")
    if not lines[-1]:
        lines.pop()
    return [b" ".join(line.split()).decode() for line in lines]


def corpus_from_pairs(pairs: Iterable[tuple[Sentence, Sentence, str | Iterable[Link]]]) -> Corpus:
    """Makes a corpus of (source, target, links), each given as text or as a list."""
    lines: tuple[list[str], ...] = ([], [], [])
    for number, (source, target, links) in enumerate(pairs, 1):
        spelled = links if isinstance(links, str) else [f"{i}-{j}" for i, j in links]
        for column, item in zip(lines, (source, target, spelled), strict=True):
            line = item.replace("\n", " ") if isinstance(item, str) else " ".join(item)
            if not isinstance(item, str) and line.encode().split() != [w.encode() for w in item]:
                raise InputError(
                    f"pair {number}: a word is empty or holds white space, which would shift "
                    "the links. Split it, or join its parts with another character."
                )
            column.append(line + "\n")
    names = ("the sources", "the targets", "the links")
    texts = [TextFile(name, "".join(c).encode(), "") for name, c in zip(names, lines, strict=True)]
    return _build([Column.of(text) for text in texts], {})


def _build(columns: list[Column], inputs: dict[str, InputFile]) -> Corpus:
    source, target, alignment = _to_equal_length(columns)
    for side in (source, target):
        lengths = side.lines.lengths()
        for line in np.flatnonzero(lengths > MAX_WORDS)[:1].tolist():
            raise side.error(
                line,
                f"the sentence has {lengths[line]:,} words, and the limit is {MAX_WORDS:,}. "
                "Split the pair or remove it.",
            )
    links = parse_links(alignment, source, target)

    is_empty = (source.lines.lengths() == 0) | (target.lines.lengths() == 0)
    is_linked = links.lengths() > 0
    kept = np.flatnonzero(is_linked)
    if not len(kept):
        raise InputError(
            f"{alignment.file}: no sentence pair has a link, so there is nothing to learn from. "
            "Give word-aligned text, with links such as 0-0 1-2."
        )
    reasons = {"empty": is_empty, "unlinked": ~is_linked & ~is_empty}
    skipped = {why: (np.flatnonzero(is_so) + 1).tolist() for why, is_so in reasons.items()}
    source_ids, source_words = source.select(kept)
    target_ids, target_words = target.select(kept)
    return Corpus(
        source_ids,
        target_ids,
        links.take(kept),
        source_words,
        target_words,
        line_numbers=(kept + 1).astype(np.int32),
        skipped={why: lines for why, lines in skipped.items() if lines},
        inputs=inputs,
    )


def _to_equal_length(columns: list[Column]) -> list[Column]:
    # Blank lines at the end of a file are only extra newlines if another file ends before them.
    shortest = min(columns, key=lambda column: len(column.lines))
    n_lines = len(shortest.lines)
    if any(column.n_filled_lines() > n_lines for column in columns):
        counts = ", ".join(f"{column.file} has {len(column.lines):,}" for column in columns)
        raise shortest.error(
            n_lines,
            f"the file ends early, so the line counts differ: {counts}. "
            "Each file needs one line for every sentence pair, even an empty one.",
        )
    return [column.head(n_lines) for column in columns]
