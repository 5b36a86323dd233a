"""A chain's figures, iteration by iteration."""

from collections.abc import Iterable
from math import isfinite
from numbers import Real
from typing import Any, NamedTuple, Self

from scfg_sampler.base.files import PathLike
from scfg_sampler.storage.outputs import write_lines


class _Fields(NamedTuple):
    iteration: int
    log_likelihood: float
    rule_tokens: int
    rule_types: int
    seconds: float
    """Spent in sweeps up to here, by the clock."""
    acceptance: float
    """The share of this sweep's block proposals that were accepted, or 0 if it made none."""
    alpha: float
    discount: float


class TraceRow(_Fields):
    """One iteration's figures. Raises ValueError at one that is no finite number."""

    __slots__ = ()

    def __new__(cls, *figures: Any, **named: Any) -> Self:
        row = cls._make(_Fields(*figures, **named))
        for name, figure in zip(row._fields, row, strict=True):
            if not (isinstance(figure, Real) and isfinite(figure)):
                raise ValueError(f"the trace's {name} cannot be {figure!r}")
        return row


def write_trace(trace: Iterable[TraceRow], path: PathLike) -> None:
    rows = ("{}\t{:.6f}\t{}\t{}\t{:.6f}\t{:.6f}\t{:.6g}\t{:.6g}".format(*row) for row in trace)
    write_lines(path, ["\t".join(TraceRow._fields), *rows])
