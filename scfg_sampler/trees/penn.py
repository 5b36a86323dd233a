"""Reading trees in Penn's brackets, with nltk."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import PathLike, TextFile, read_text
from scfg_sampler.text.columns import line_error
from scfg_sampler.text.options import MAX_WORDS
from scfg_sampler.trees.bracketing import Bracketing, Span, parse_brackets, unescape

# Traces, and the markup of a transcript.
_NOT_WORDS = ("-NONE-", "CODE")


def read_trees(*paths: PathLike, encoding: str = "utf-8", bare: bool = False) -> list[Bracketing]:
    """The trees that have words, without traces or function tags. They may span lines.

    `bare` brackets have no labels or tags, as in `((the cat) sat)`.
    """
    trees: list[Bracketing] = []
    for path in paths:
        file = read_text(path, encoding)
        n_before = len(trees)
        for line, text in _tree_texts(file):
            try:
                tree = from_nltk(parse_brackets(text, bare))
            except ValueError as error:
                problem = f"nltk refuses the tree ({error}). Split the sentence."
                raise line_error(file.name, line, problem) from None
            if len(tree.words) > MAX_WORDS:
                raise line_error(
                    file.name,
                    line,
                    f"the tree has {len(tree.words):,} words, and the limit is {MAX_WORDS:,}. "
                    "Give each sentence a tree of its own.",
                )
            if tree.words:
                trees.append(replace(tree, place=f"{file.name}, line {line + 1}"))
        if len(trees) == n_before:
            raise InputError(f"{file.name} holds no tree with words. Give trees in brackets.")
    return trees


def from_nltk(tree: Any) -> Bracketing:
    """Of an `nltk.Tree`. A node over nothing but one word is that word's tag."""
    words: list[str] = []
    tags: list[str] = []
    spans: list[Span] = []
    labels: list[str] = []
    # A stack, since a right-branching tree is as deep as its sentence is long.
    path = [("", 0, iter([tree]))]
    while path:
        label, start, children = path[-1]
        for child in children:
            if isinstance(child, str):
                words.append(unescape(child))
                tags.append("")
            elif (tag := child.label()) in _NOT_WORDS:
                continue
            elif len(child) == 1 and isinstance(word := next(iter(child)), str):
                words.append(unescape(word))
                tags.append(tag)
            else:
                path.append((tag, len(words), iter(child)))
                break
        else:
            path.pop()
            if path and len(words) > start:
                spans.append((start, len(words)))
                labels.append(_category(label))
    return Bracketing(words, spans, labels, tags)


@cache
def _category(label: str) -> str:
    return re.split("(?<=.)[-=]", label)[0]


def _tree_texts(file: TextFile) -> Iterator[tuple[int, str]]:
    """Each outermost bracket, after its first line's number from 0."""
    data = np.frombuffer(file.utf8, np.uint8)
    line_ends = np.flatnonzero(data == ord("\n"))
    places = np.flatnonzero((data == ord("(")) | (data == ord(")")))
    opens = data[places] == ord("(")
    depths = np.cumsum(np.where(opens, 1, -1))

    def refuse(place: int, problem: str) -> InputError:
        return line_error(file.name, int(np.searchsorted(line_ends, place)), problem)

    remedy = "Balance the brackets, and write those that are words as -LRB- and -RRB-."
    if (depths < 0).any():
        raise refuse(int(places[(depths < 0).argmax()]), f"a ) closes nothing. {remedy}")
    starts, ends = places[opens & (depths == 1)], places[depths == 0] + 1
    if len(starts) > len(ends):
        raise refuse(starts[-1], f"the tree that starts here is never closed. {remedy}")
    for start, end in zip([0, *ends.tolist()], [*starts.tolist(), len(data)], strict=True):
        # Files that were joined may each have begun with a byte-order mark.
        if stray := file.utf8[start:end].decode().replace("\ufeff", "").split():
            place = file.utf8.index(stray[0].encode(), start)
            raise refuse(place, f"{stray[0][:40]!r} is outside any tree. Remove it, or bracket it.")
    lines = np.searchsorted(line_ends, starts).tolist()
    for line, start, end in zip(lines, starts.tolist(), ends.tolist(), strict=True):
        yield line, file.utf8[start:end].decode()
