"""A chain's figures, iteration by iteration."""

from collections.abc import Iterable, Sequence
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


def write_traces(traces: Sequence[Iterable[TraceRow]], path: PathLike) -> None:
    """With several chains, a last column has the number of each, from 0."""
    names: tuple[str, ...] = TraceRow._fields
    layout = "{}\t{:.6f}\t{}\t{}\t{:.6f}\t{:.6f}\t{:.6g}\t{:.6g}"
    if len(traces) > 1:
        names, layout = (*names, "chain"), layout + "\t{}"
    rows = (layout.format(*row, chain) for chain, trace in enumerate(traces) for row in trace)
    write_lines(path, ["\t".join(names), *rows])
