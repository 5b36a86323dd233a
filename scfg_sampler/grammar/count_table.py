"""Counts of rules as plain arrays: what a checkpoint stores, and a grammar is scored from."""

from typing import NamedTuple, Self

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Floats, Ids
from scfg_sampler.base.checks import check_values, checked_array
from scfg_sampler.grammar._soundness import check_rules


class _Fields(NamedTuple):
    sources: Sequences
    targets: Sequences
    links: Sequences
    entries: Ids
    """For each rule and set of links, its row in `sources`, in `targets` and in `links`."""
    counts: Floats


class CountTable(_Fields):
    """Sides are as in a `Grammar` whose one label is X. Raises ValueError if they are unsound."""

    __slots__ = ()

    def __new__(
        cls, sources: Sequences, targets: Sequences, links: Sequences, entries: Ids, counts: Floats
    ) -> Self:
        entries = checked_array("entries", entries, np.int32, (None, 3))
        counts = checked_array("counts", counts, np.float64, (len(entries),))
        check_rules(sources, targets, links, entries)
        check_values("the symbols of the sources", sources.values, -1)
        # Within these bounds, every sum and ratio of counts is finite.
        check_values("counts", counts, 1e-30, 1e30)
        return super().__new__(cls, sources, targets, links, entries, counts)

    @classmethod
    def unchecked(cls, *fields: object) -> Self:
        """For what the core has just counted."""
        return cls._make(fields)
