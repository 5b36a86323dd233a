"""Lining predicted trees up with gold ones: by their words, or by their words' pieces."""

from collections.abc import Sequence
from itertools import compress, pairwise
from operator import eq

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.trees.bracketing import PIECE_MARK, Bracketing


def kept_leaves(
    gold: Sequence[Bracketing], kept: Sequence[list[bool]], trees: Sequence[Bracketing]
) -> list[list[bool]]:
    """Which leaves of `trees` count. Each may have all of its gold tree's words, or those `kept`.

    Some may be spelled otherwise, since parsers write rare words and numbers their own way.
    """
    flags, n_alike, n_words, unlike = [], 0, 0, None
    for number, (right, keep, tree) in enumerate(zip(gold, kept, trees, strict=False), 1):
        is_whole = len(tree.words) == len(keep)
        words = right.words if is_whole else list(compress(right.words, keep))
        if len(tree.words) != len(words):
            raise _mismatch(number, right, tree, f"{len(tree.words)} words, not {len(keep)}")
        flags.append(keep if is_whole else [True] * len(words))
        alike = sum(map(eq, map(str.casefold, words), map(str.casefold, tree.words), strict=False))
        n_alike, n_words = n_alike + alike, n_words + len(words)
        if unlike is None and 2 * alike < len(words):
            unlike = number, right, tree
    if len(trees) != len(gold):
        last = trees[-1].place if trees and trees[-1].place else "the predictions"
        raise InputError(
            f"{last}: there are {len(trees):,} trees, and {len(gold):,} gold trees. "
            "Give one for each line of scfg trees words."
        )
    if unlike and 2 * n_alike < n_words:
        raise _mismatch(*unlike, "other words")
    return flags


def _mismatch(number: int, gold: Bracketing, tree: Bracketing, problem: str) -> InputError:
    return InputError(
        f"{tree.place or f'tree {number}'}: the tree has {problem}. It is {_start(tree)}, and "
        f"{gold.place or 'the gold tree'} is {_start(gold)}. Give a tree for each line of scfg "
        f"trees words, and add {option('bare', True)} if the brackets have no labels."
    )


def _start(tree: Bracketing) -> str:
    return repr(" ".join(tree.words[:12]) + " …" * (len(tree.words) > 12))


def over_pieces(gold: Bracketing, tree: Bracketing) -> Bracketing:
    """If `tree` is over pieces of its words, `gold` with a left-branching subtree for each word."""
    ends = [i for i, leaf in enumerate(tree.words, 1) if not leaf.endswith(PIECE_MARK)]
    if len(tree.words) == len(gold.words) or len(ends) != len(gold.words):
        return gold
    edges = [0, *ends]
    inner = [(start, k) for start, end in pairwise(edges) for k in range(start + 2, end + 1)]
    tags = gold.tags or [""] * len(ends)
    return Bracketing(
        tree.words,
        [(edges[start], edges[end]) for start, end in gold.spans] + inner,
        [*(gold.labels or [""] * len(gold.spans)), *[""] * len(inner)],
        [tag for tag, (a, b) in zip(tags, pairwise(edges), strict=True) for _ in range(a, b)],
        gold.place,
    )
