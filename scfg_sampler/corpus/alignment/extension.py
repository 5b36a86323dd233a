"""Links for a few new pairs, from an HMM (Vogel, Ney and Tillmann 1996) that starts with the
counts of a corpus's links."""

from typing import NamedTuple

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Floats, Ids, Integers
from scfg_sampler.corpus.alignment.aligner import symmetrised
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.links import link_positions
from scfg_sampler.text.columns import Column
from scfg_sampler.text.letters import stem_ids

_ITERATIONS = 2
_LONGEST_JUMP = 12
_NEW_WORD = 1.0
"""The count that each word keeps for translations that it has not had."""
_SAME_STEM = 0.3
"""The count that a word has for its own stem, as in a name or a loan."""


class _Side(NamedTuple):
    old: Sequences
    linked: Integers
    """For each link, the place of its word among the values of `old`."""
    new: Sequences


def extend_links(
    corpus: Corpus, links: Sequences, source: Column, target: Column, stem: int
) -> Sequences:
    """For new pairs in the corpus's word ids, with any new words after those."""
    ids = np.split(stem_ids([*source.tokens, *target.tokens], stem or None), [len(source.tokens)])
    f, e = (
        _Side(
            _renumbered(old, stems),
            old.offsets[links.row_numbers()] + places,
            _renumbered(new.lines, stems),
        )
        for old, new, stems, places in zip(
            (corpus.source, corpus.target),
            (source, target),
            ids,
            link_positions(links),
            strict=True,
        )
    )
    return symmetrised(source.lines, target.lines, _choose(f, e), _choose(e, f))


def _renumbered(rows: Sequences, ids: Ids) -> Sequences:
    return Sequences(ids[rows.values], rows.offsets)


def _choose(given: _Side, emitted: _Side) -> Ids:
    """For each new emitted word, the position that it is linked to, or −1."""
    n_words = 1 + max(
        int(rows.values.max()) for side in (given, emitted) for rows in (side.old, side.new)
    )
    pairs = [(np.array(given.new[n]), np.array(emitted.new[n])) for n in range(len(given.new))]
    keys, places = np.unique(
        np.concatenate([(f[None] << 32 | e[:, None]).ravel() for f, e in pairs]),
        return_inverse=True,
    )
    linked = given.old.values[given.linked]
    old = np.sort(linked.astype(np.int64) << 32 | emitted.old.values[emitted.linked])
    counts = np.searchsorted(old, keys, "right") - np.searchsorted(old, keys)
    counts = counts + _SAME_STEM * (keys >> 32 == keys & 0xFFFFFFFF)
    totals = np.bincount(linked, minlength=n_words)[keys >> 32]
    unlinked = np.bincount(np.delete(emitted.old.values, emitted.linked), minlength=n_words)
    uniform = 1 / len(np.unique(emitted.old.values))
    alone = (unlinked + uniform) / len(emitted.old.values)
    jumps, expected = _jumps(given, emitted), np.zeros(len(keys))
    for _ in range(_ITERATIONS):
        all_counts = totals + np.bincount(keys >> 32, expected)[keys >> 32]
        chances = ((counts + expected + _NEW_WORD * uniform) / (all_counts + _NEW_WORD))[places]
        tables = np.split(chances, np.cumsum([len(f) * len(e) for f, e in pairs]))
        found = [
            _posterior(t.reshape(len(e), -1), alone[e], jumps)
            for t, (_, e) in zip(tables, pairs, strict=False)
        ]
        expected = np.bincount(places, np.concatenate([each.ravel() for each in found]))
    chosen = [np.where(p.max(axis=1) > 1 - p.sum(axis=1), p.argmax(axis=1), -1) for p in found]
    return np.concatenate(chosen).astype(np.int32)


def _jumps(given: _Side, emitted: _Side) -> Floats:
    """The weight of each distance between the links of neighbours. Longer ones share the ends'."""
    order = np.lexsort((given.linked, emitted.linked))
    is_next = np.diff(emitted.linked[order]) == 1
    distances = np.diff(given.linked[order])[is_next].clip(-_LONGEST_JUMP, _LONGEST_JUMP)
    counts = np.bincount(distances + _LONGEST_JUMP, minlength=2 * _LONGEST_JUMP + 1) + 1.0
    counts[[0, -1]] = counts[[1, -2]]
    return counts


def _posterior(chances: Floats, alone: Floats, jumps: Floats) -> Floats:
    """For each emitted word, the probability of a link to each position. `chances` has that shape.

    A word with no link leaves the position where it is.
    """
    places = np.arange(chances.shape[1])
    moves = jumps[
        (places - np.append(places, -1)[:, None]).clip(-_LONGEST_JUMP, _LONGEST_JUMP)
        + _LONGEST_JUMP
    ]
    moves /= moves.sum(axis=1, keepdims=True)
    state, moves = moves[-1], moves[:-1]
    linked, ahead = np.empty_like(chances), np.empty_like(chances)
    for j, own in enumerate(chances):
        linked[j] = (state @ moves if j else state) * own
        ahead[j] = linked[j] + alone[j] * state
        state = ahead[j] / ahead[j].sum()
    behind = np.ones(len(places))
    for j in reversed(range(len(chances))):
        linked[j] *= behind / (ahead[j] @ behind)
        behind = moves @ (behind * chances[j]) + alone[j] * behind
        behind /= behind.sum()
    return linked
