"""The past states of a chain, from which its grammar and its posterior are read."""

from collections.abc import Iterable, Iterator
from compression import zstd

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.base.arrays import Bytes
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.forest._decomposition import Decompositions
from scfg_sampler.sampling._derivations import Derivations
from scfg_sampler.sampling.snapshot import Snapshot

History = dict[int, bytes]
"""By iteration, a packed state. Those of neighbouring shares of a corpus join into one."""

_CODE = np.dtype("<u2")
_WORDS_KEPT = 12_000_000
_LEAST_KEPT, _MOST_KEPT = 12, 1 << 16


def stride(iteration: int, n_source_words: int) -> int:
    """The step between the states that are kept for the posterior.

    It doubles as the chain grows, so that they take bounded room and a resumed run keeps the same.
    """
    most = min(max(_WORDS_KEPT // n_source_words, _LEAST_KEPT), _MOST_KEPT)
    return 1 << (max(iteration - 1, 0) // most).bit_length()


def pack(splits: NDArray[np.uint16], cuts: Bytes) -> bytes:
    """Takes under a byte for each node."""
    return zstd.compress((splits << 1 | cuts).astype(_CODE).data, 1)


def unpack(packed: bytes, n_nodes: int) -> tuple[NDArray[np.uint16], Bytes]:
    """The splits and the cuts. Raises ValueError if it is no state with so many nodes."""
    try:
        codes = np.frombuffer(zstd.decompress(packed), _CODE)
    except zstd.ZstdError as error:
        raise ValueError(str(error)) from None
    if len(codes) != n_nodes:
        raise ValueError(f"a past state has {len(codes):,} nodes, and not {n_nodes:,}")
    return codes >> 1, (codes & 1).astype(np.uint8)


def part_of(packed: bytes, present: Snapshot, first: int, last: int) -> bytes:
    """The state of the sentences from `first` up to `last`."""
    if (first, last) == (0, len(present.n_nodes)):
        return packed
    splits, cuts = unpack(packed, len(present.cuts))
    own = present._replace(splits=splits, cuts=cuts).part(first, last)
    return pack(own.splits, own.cuts)


def restore_all(
    states: Iterable[bytes], corpus: Corpus, max_span: int, n_nodes: int, nodes: slice = slice(None)
) -> Iterator[Derivations]:
    """`corpus` may be the stretch of the whole that has these `nodes`."""
    forests = None
    for packed in states:
        forests = forests or Decompositions(corpus)
        splits, cuts = unpack(packed, n_nodes)
        yield Derivations.restore(forests, max_span, splits[nodes], cuts[nodes])
