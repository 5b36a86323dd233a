"""A chain's state as plain arrays, and the checked way back from them."""

from collections.abc import Iterable
from operator import index
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.base.arrays import Bytes, Ids
from scfg_sampler.base.checks import check_values, checked_array
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.forest._decomposition import Decompositions
from scfg_sampler.sampling._derivations import Derivations


class _Fields(NamedTuple):
    iteration: int
    alpha: float
    discount: float
    n_nodes: Ids
    """The number of nodes in each sentence's tree."""
    splits: NDArray[np.uint16]
    """For each node, top-down: where its right child starts in the source, or 0 if not binary."""
    cuts: Bytes


class Snapshot(_Fields):
    """All that a chain needs to go on as if it had never stopped."""

    __slots__ = ()

    def __new__(
        cls,
        iteration: int,
        alpha: float,
        discount: float,
        n_nodes: Ids,
        splits: NDArray[np.uint16],
        cuts: Bytes,
    ) -> Self:
        """Raises ValueError if these cannot be the state of any chain."""
        if index(iteration) < 0 or not (0 < alpha < np.inf and 0 <= discount < 1):
            raise ValueError(
                f"no chain is at iteration {iteration} with alpha {alpha} and discount {discount}"
            )
        n_nodes = checked_array("n_nodes", n_nodes, np.int32, (None,))
        check_values("n_nodes", n_nodes, 1)
        shape = (int(n_nodes.sum()),)
        splits = checked_array("splits", splits, np.uint16, shape)
        cuts = checked_array("cuts", cuts, np.uint8, shape)
        return super().__new__(
            cls, index(iteration), float(alpha), float(discount), n_nodes, splits, cuts
        )

    def part(self, first: int, last: int) -> Snapshot:
        """The snapshot of the sentences from `first` up to `last`."""
        nodes = slice(self.n_nodes[:first].sum(), self.n_nodes[:last].sum())
        return self._replace(
            n_nodes=self.n_nodes[first:last], splits=self.splits[nodes], cuts=self.cuts[nodes]
        )

    def followed_by(self, others: Iterable[Snapshot]) -> Snapshot:
        parts = [self, *others]
        return self._replace(
            n_nodes=np.concatenate([part.n_nodes for part in parts]),
            splits=np.concatenate([part.splits for part in parts]),
            cuts=np.concatenate([part.cuts for part in parts]),
        )

    def restore(self, corpus: Corpus, max_span: int) -> Derivations:
        """Raises ValueError unless this is a state that a chain over `corpus` can be in."""
        *_, n_nodes, splits, cuts = Snapshot(*self)  # `_replace` makes one without the checks
        derivations = Derivations.restore(Decompositions(corpus), max_span, splits, cuts)
        # Restoring turns any numbers into some sound state, which must then be the one described.
        pairs = zip(derivations.snapshot(), (n_nodes, splits, cuts), strict=True)
        if not all(np.array_equal(np.asarray(a), np.asarray(b)) for a, b in pairs):
            raise ValueError(f"the state is not one of this corpus at a max_span of {max_span}")
        return derivations
