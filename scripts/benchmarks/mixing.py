"""How soon one schedule reaches the likelihood that another has after 100 sweeps."""

import argparse
import statistics
import time

from scfg_sampler import Chain, Corpus, Settings, read_corpus
from scripts.corpora import add_data_argument, training_files

MOST_SWEEPS = 100


def climb(corpus: Corpus, settings: Settings, goal: float) -> tuple[int, float, float]:
    """The sweeps made, their CPU seconds and the likelihood, once that reaches `goal`."""
    chain, seconds = Chain(corpus, settings), 0.0
    while chain.iteration < MOST_SWEEPS and chain.log_likelihood() < goal:
        start = time.thread_time()
        chain.sweep()
        seconds += time.thread_time() - start
    return chain.iteration, seconds, chain.log_likelihood()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--corpora", nargs="+", default=["multi30k-de-en", "tanaka-ja-en", "comtrans-de-en"])
    add("--schedule", default="mixed")
    add("--against", default="type")
    add("--anneal", default=Settings.anneal)
    add("--seeds", type=int, default=3)
    add_data_argument(parser)
    arguments = parser.parse_args()
    for name in arguments.corpora:
        corpus, rows = read_corpus(*training_files(arguments.data, name)), []
        for seed in range(arguments.seeds):
            common = {"seed": seed, "anneal": arguments.anneal}
            _, budget, goal = climb(corpus, Settings(schedule=arguments.against, **common), 0)
            ours = Settings(schedule=arguments.schedule, **common)
            sweeps, seconds, reached = climb(corpus, ours, goal)
            rows.append(
                (goal, budget, sweeps, seconds / budget if reached >= goal else float("inf"))
            )
        goal, budget, sweeps, ratio = map(statistics.median, zip(*rows, strict=True))
        print(
            f"{name}: {arguments.against} reaches {goal:,.0f} in {budget:.1f} CPU s; "
            f"{arguments.schedule} needs {sweeps} sweeps and {ratio:.2f} of that time (medians)",
            flush=True,
        )


if __name__ == "__main__":
    main()
