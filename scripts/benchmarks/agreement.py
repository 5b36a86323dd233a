"""Whether four chains agree, when each has the same CPU time."""

import argparse
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

import scfg_sampler as scfg
from scripts.corpora import add_data_argument, training_files
from scripts.tables import print_table

N_CHAINS, LEAST_USES = 4, 6


def n_sweeps(corpus: scfg.Corpus, schedule: str, seconds: float) -> int:
    """Those that fit in that time, at the pace of a chain that has settled."""
    chain, starts = scfg.Chain(corpus, schedule=schedule), []
    for _ in range(160):
        starts.append(time.process_time())
        chain.sweep()
        chain.log_likelihood()
    return int(seconds * 100 / (time.process_time() - starts[60]))


def timed(corpus: scfg.Corpus, schedule: str, iters: int, seed: int) -> tuple[scfg.Run, float]:
    start = time.process_time()
    options = {"rules": "plain", "average_every": iters}
    run = scfg.sample(corpus, schedule=schedule, iters=iters, seed=seed, **options)
    return run, time.process_time() - start


def disagreement(runs: list[scfg.Run]) -> tuple[int, int]:
    """Of the rules with a mean of LEAST_USES or more in some chain, those whose means vary more
    between the chains than their own variance plus 1; and the number of all such rules."""
    moments = defaultdict(lambda: np.zeros((2, len(runs))))
    for chain, run in enumerate(runs):
        for rule in run.posterior.rules.find(min_count=0.05):
            moments[str(rule)][:, chain] = rule.count, rule.features["std"] ** 2
    common = [each for each in moments.values() if each[0].max() >= LEAST_USES]
    return sum(means.var(ddof=1) > own.mean() + 1 for means, own in common), len(common)


def row(corpus: scfg.Corpus, schedule: str, seconds: float) -> list[str]:
    iters = n_sweeps(corpus, schedule, seconds)
    with ProcessPoolExecutor() as pool:
        runs, times = zip(
            *pool.map(partial(timed, corpus, schedule, iters), range(N_CHAINS)), strict=True
        )
    [diagnosis], (n_disputed, n_rules) = scfg.diagnose(runs), disagreement(runs)
    return [
        schedule,
        f"{iters:,}",
        f"{max(times):.0f}",
        f"{np.mean([row.log_likelihood for run in runs for row in run.trace[iters // 2 :]]):,.0f}",
        ", ".join(f"{each.r_hat:.2f}" for each in diagnosis.mixing.values()),
        f"{n_disputed} of {n_rules}",
        diagnosis.status,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--corpus", default="multi30k-de-en")
    add("--pairs", type=int, default=2000)
    add("--seconds", type=float, default=45)
    add("--schedules", nargs="+", default=["type", "mixed"])
    add_data_argument(parser)
    arguments = parser.parse_args()
    corpus = scfg.read_corpus(*training_files(arguments.data, arguments.corpus))[: arguments.pairs]
    header = [
        "schedule",
        "sweeps",
        "CPU s",
        "log-likelihood",
        "R-hat",
        "rules in dispute",
        "verdict",
    ]
    rows = (row(corpus, schedule, arguments.seconds) for schedule in arguments.schedules)
    print_table(f"{N_CHAINS} chains on {len(corpus):,} pairs", header, rows)


if __name__ == "__main__":
    main()
