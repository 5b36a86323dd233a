"""Texts that match line for line: a source and its references, or translations and theirs."""

import os
from collections.abc import Iterator, Sequence
from itertools import permutations

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import PathLike
from scfg_sampler.base.lookalikes import warn_of_lookalike
from scfg_sampler.text.sentences import read_sentences

Text = Sequence[str]
"""A sentence for each line."""


def read_parallel(paths: Sequence[PathLike], encoding: str = "utf-8") -> list[list[str]]:
    """The sentences of each file, which must all have as many."""
    texts = [read_sentences(path, encoding) for path in paths]
    # Blank lines at the end of a file are only extra newlines if another file ends before them.
    n_lines = min(map(len, texts))
    if not any(any(text[n_lines:]) for text in texts):
        texts = [text[:n_lines] for text in texts]
    named = [(os.fspath(path), text) for path, text in zip(paths, texts, strict=True)]
    _check_lengths(named)
    _warn_of_mixed_accents(named)
    return texts


def check_references(name: str, text: Text, references: Sequence[Text]) -> None:
    """Refuses references that are not whole texts, each as long as `text`."""
    if isinstance(text, str):
        raise InputError(f"{name} must be a list of sentences, not one string")
    if not references or any(isinstance(reference, str) for reference in references):
        raise InputError(
            "the references must be a list of one or more texts, each a list of sentences. "
            "For a single reference text, give [sentences]."
        )
    numbered = [(f"reference {n}", reference) for n, reference in enumerate(references, 1)]
    _check_lengths([(name, text), *numbered])
    if not any(line.strip() for reference in references for line in reference):
        raise InputError("the references hold no words. Give a translation on each line.")


def real_references(references: Sequence[Text]) -> Iterator[list[str]]:
    """Each sentence's references. A blank line is no reference.

    A sentence that has none gets an empty list, and its translation must count for nothing.
    """
    return ([line for line in lines if line.strip()] for lines in zip(*references, strict=True))


def _check_lengths(texts: Sequence[tuple[str, Text]]) -> None:
    if len({len(text) for _, text in texts}) > 1:
        counts = ", ".join(f"{name} has {len(text):,}" for name, text in texts)
        raise InputError(
            f"the line counts differ: {counts}. "
            "Each needs one line for every sentence, even an empty one."
        )
    if not texts[0][1]:
        raise InputError(f"{texts[0][0]} is empty. Give a sentence on each line.")


def _warn_of_mixed_accents(texts: Sequence[tuple[str, Text]]) -> None:
    words = {name: dict.fromkeys(" ".join(text).split()) for name, text in texts}
    # Backwards, so that a reference is named before what it is compared with.
    for name, other in permutations(reversed(words), 2):
        if warn_of_lookalike(name, words[name], other, words[other]):
            return
