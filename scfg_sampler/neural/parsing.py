"""From the distances of a network's tokens to trees over words, or over their pieces."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Integers
from scfg_sampler.base.errors import check_choice, check_range, option
from scfg_sampler.text.columns import Column, rows_of
from scfg_sampler.trees.bracketing import PIECE_MARK, Bracketing
from scfg_sampler.trees.splitting import SPLITS, split_by_distance


class Distances(NamedTuple):
    """Of one sentence."""

    leaves: list[str]
    values: NDArray[np.float32]
    """[layers, leaves]: between each leaf and the one before it. PRPN has one layer."""

    def tree(self, layer: int | None = None, split: str = SPLITS[0]) -> Bracketing:
        """Layers count from 1. The default is the middle one, which Shen et al. found best."""
        layer = len(self.values) // 2 + 1 if layer is None else layer
        check_range(option("layer"), layer, 1, len(self.values))
        check_choice(option("split"), split, SPLITS)
        return Bracketing(self.leaves, split_by_distance(self.values[layer - 1].tolist(), split))


def leaf_distances(
    text: Column, word_sizes: Integers, values: NDArray[np.float32], cut: Callable[[str], list[str]]
) -> list[Distances]:
    """`values` is [layers, all tokens of `text`]. A leaf has the distance of its first token.

    `cut` gives the text of each of a word's tokens, or else the word whole.
    """
    of_words = [list(_leaves(cut(word))) for word in text.tokens]
    names = [name for leaves in of_words for _, name in leaves]
    within = np.array([place for leaves in of_words for place, _ in leaves], np.int64)
    by_word = Sequences.from_lengths(np.arange(len(names)), list(map(len, of_words)))
    leaves = by_word.take(text.lines.values)
    first_tokens = np.cumsum(word_sizes) - word_sizes
    values = values[:, np.repeat(first_tokens, leaves.lengths()) + within[leaves.values]]
    lines = Sequences(leaves.values, leaves.offsets[text.lines.offsets])
    bounds = pairwise(lines.offsets.tolist())
    return [
        Distances(row, values[:, start:end])
        for row, (start, end) in zip(rows_of(lines, names), bounds, strict=True)
    ]


def _leaves(pieces: list[str]) -> Iterator[tuple[int, str]]:
    """Each leaf of a word, after the place of its first token."""
    # The mark of a word's start may be a token alone, which has no text, so it joins the next.
    first = 0 if pieces[0] else 1
    for place in range(first, len(pieces)):
        mark = PIECE_MARK if place < len(pieces) - 1 else ""
        yield 0 if place == first else place, pieces[place] + mark
