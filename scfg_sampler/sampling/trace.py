"""A chain's figures, iteration by iteration."""

from collections.abc import Iterable
from typing import NamedTuple

from scfg_sampler.base.files import PathLike
from scfg_sampler.storage.outputs import write_lines


class TraceRow(NamedTuple):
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


def write_trace(trace: Iterable[TraceRow], path: PathLike) -> None:
    rows = ("{}\t{:.6f}\t{}\t{}\t{:.6f}\t{:.6f}\t{:.6g}\t{:.6g}".format(*row) for row in trace)
    write_lines(path, ["\t".join(TraceRow._fields), *rows])
