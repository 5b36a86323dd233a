"""Times block sweeps against token sweeps, and prints the figures of docs/block.md."""

import argparse
import statistics
import time

from scfg_sampler import Chain, Settings, read_corpus
from scfg_sampler.sampling.models import MODELS
from scripts.corpora import add_data_argument, training_files


def timed_sweep(chain: Chain) -> float:
    start = time.thread_time()
    chain.sweep()
    return time.thread_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", default="multi30k-de-en")
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--burn-in", type=int, default=30, help="type sweeps")
    add_data_argument(parser)
    arguments = parser.parse_args()
    corpus = read_corpus(*training_files(arguments.data, arguments.corpus))
    for model in arguments.models:
        chain = Chain(corpus, Settings(schedule="type", model=model))
        for _ in range(arguments.burn_in):
            chain.sweep()
        block, token = (
            Chain(corpus, Settings(schedule=name, model=model), chain.snapshot())
            for name in ("block", "token")
        )
        # By turns, so that both meet the same load on the machine.
        times = [(timed_sweep(block), timed_sweep(token)) for _ in range(5)]
        slow, fast = map(statistics.median, zip(*times, strict=True))
        [move] = block.moves
        print(
            f"{model:8} block {slow:.2f} CPU s, token {fast:.3f}, ratio {slow / fast:.1f}   "
            f"acceptance {move.n_accepted / move.n_proposed:.2f}   log-likelihood gained "
            f"{block.log_likelihood() - chain.log_likelihood():,.0f} "
            f"(token {token.log_likelihood() - chain.log_likelihood():,.0f})",
            flush=True,
        )


if __name__ == "__main__":
    main()
