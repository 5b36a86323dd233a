"""Whether seeds agree: rank-normalised split R-hat and bulk effective sample size (ESS)."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from importlib import import_module
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.base.errors import option
from scfg_sampler.report.labels import shared_title
from scfg_sampler.report.traces import RunLike, Trace, read_traces

MAX_R_HAT = 1.01
MIN_ESS = 400
MIN_ITERATIONS = 20
_MEASURED = {
    "log_likelihood": "log-likelihood",
    "rule_tokens": "rule tokens",
    "rule_types": "rule types",
}
_ROUNDING = 1e-5  # trace.tsv has six decimals

_GO_ON = "Continue each run: scfg-sample --out DIR --resume --iters {iters}"
_VERDICTS = {
    "too short": f"Too short to tell: that takes {MIN_ITERATIONS} iterations at least.\n{_GO_ON}",
    "constant": "Nothing to measure: every run stays at the same figures. Either the corpus "
    "leaves no choice, or the chains are stuck.\nCheck the alignments and {max_span}.",
    "rising": "Not converged: the log-likelihood is still rising in every run. The grammars are "
    f"usable, but more sweeps will change them.\n{_GO_ON}",
    "disagree": f"Not converged: the runs, or their halves, disagree (R-hat above {MAX_R_HAT}). "
    f"Results depend on the seed, so report several.\n{_GO_ON}",
    "few samples": "The runs agree, but on too few independent samples to be sure "
    f"(ESS below {MIN_ESS}).\n{_GO_ON}",
    "converged": "Converged, as far as these figures show: the runs agree, on enough independent "
    "samples.\nUse any of them.",
}


class Mixing(NamedTuple):
    r_hat: float
    ess: float


@dataclass(frozen=True)
class Diagnosis:
    """Of several seeds with the same settings and corpus. `str` gives the whole report."""

    title: str
    runs: list[str]
    left_out: list[str]
    """Runs that repeat a seed, or are less than half as long as the second longest."""
    iterations: tuple[int, int]
    """The first and last that were measured, in every run."""
    status: str
    """One of: too short, constant, rising, disagree, few samples, converged."""
    mixing: dict[str, Mixing | None] = field(default_factory=dict)
    """By column of the trace. None for one that never changes."""

    @property
    def verdict(self) -> str:
        """What the status means, and what to do about it."""
        iters = max(100, 2 * self.iterations[1])
        return _VERDICTS[self.status].format(iters=iters, max_span=option("max_span"))

    def __str__(self) -> str:
        lines = [f"{len(self.runs)} seeds of {self.title}: {', '.join(self.runs)}"]
        if self.left_out:
            lines.append(f"Left out, as short or of a repeated seed: {', '.join(self.left_out)}")
        if self.mixing:
            span = "iterations {:,} to {:,}".format(*self.iterations)
            width = max(len(span), 16)
            lines.append(f"  {span:{width}}{'R-hat':>9}{'ESS':>9}")
            for column, each in self.mixing.items():
                figures = f"{each.r_hat:9.3f}{each.ess:9,.0f}" if each else f"{'constant':>18}"
                lines.append(f"  {_MEASURED[column]:{width}}{figures}")
        return "\n".join([*lines, self.verdict])


def diagnose(runs: Sequence[RunLike]) -> list[Diagnosis]:
    """A diagnosis for each set of runs that differ only in their seed."""
    groups: dict[str, list[Trace]] = {}
    for trace in read_traces(runs):
        if trace.corpus:
            settings = sorted(item for item in trace.settings.items() if item[0] != "seed")
            groups.setdefault(repr((trace.corpus.sha256, settings)), []).append(trace)
    return [
        _diagnose_seeds(group)
        for group in groups.values()
        if len({trace.settings.get("seed") for trace in group}) > 1
    ]


def _diagnose_seeds(group: list[Trace]) -> Diagnosis:
    # Two runs of one seed are one chain, which would agree with itself. The longer is kept.
    by_length = sorted(group, key=lambda trace: trace.last_iteration)
    by_seed = {trace.settings.get("seed"): trace for trace in by_length}
    second_longest = sorted(trace.last_iteration for trace in by_seed.values())[-2]
    traces = [t for t in group if t in by_seed.values() and 2 * t.last_iteration >= second_longest]

    last = min(trace.last_iteration for trace in traces)
    common = reduce(np.intersect1d, [trace.columns["iteration"] for trace in traces])
    half = common[common > last // 2]
    mixing: dict[str, Mixing | None] = {}
    status = "too short"
    if last >= MIN_ITERATIONS and 2 * len(half) >= MIN_ITERATIONS:
        draws = {
            column: np.array(
                [t.columns[column][np.isin(t.columns["iteration"], half)] for t in traces]
            )
            for column in _MEASURED
        }
        mixing = {column: _mixing(values) for column, values in draws.items()}
        status = _status([each for each in mixing.values() if each], draws["log_likelihood"])
    return Diagnosis(
        shared_title(traces),
        [trace.name for trace in traces],
        [trace.name for trace in group if trace not in traces],
        (min(last // 2 + 1, last), last),
        status,
        mixing,
    )


def _mixing(draws: NDArray[np.float64]) -> Mixing | None:
    """`draws` has shape (runs, iterations)."""
    if np.ptp(draws) < _ROUNDING:
        return None
    if np.ptp(draws, axis=1).max() < _ROUNDING:
        return Mixing(inf, len(draws))  # each is stuck at a value of its own

    # Imported late, since it brings SciPy. Its array interface needs no xarray, and has no types.
    array_stats = import_module("arviz_stats.base").array_stats

    # Draws that take two values can have no spread about their median.
    with np.errstate(divide="ignore", invalid="ignore"):
        r_hat = array_stats.rhat(draws, chain_axis=0, draw_axis=1, method="rank")
        ess = array_stats.ess(draws, chain_axis=0, draw_axis=1, method="bulk")
    return Mixing(float(r_hat), float(ess))


def _status(measured: list[Mixing], likelihoods: NDArray[np.float64]) -> str:
    if not measured:
        return "constant"
    if all(each.r_hat <= MAX_R_HAT for each in measured):
        return "converged" if all(each.ess >= MIN_ESS for each in measured) else "few samples"
    earlier, later = np.array_split(likelihoods, 2, axis=1)
    gains = later.mean(axis=1) - earlier.mean(axis=1)
    return "rising" if (gains > later.std(axis=1) + _ROUNDING).all() else "disagree"
