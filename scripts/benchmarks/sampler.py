"""Times the sampler, and prints the figures of docs/benchmarks.md as they come."""

import argparse
import re
import shlex
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np

from scfg_sampler import Chain, Forests, Settings, read_corpus
from scripts.corpora import add_data_argument, corpus_options, first_pairs, training_files
from scripts.processes import measure, scfg

MULTI30K, KYOTO = "multi30k-de-en", "kyoto-ja-en"
OTHERS = ["tanaka-ja-en", "comtrans-de-en", "pydocs-zh-en", "kftt30k-ja-en", "hansards-fr-en"]


def whole_command(label: str, scratch: Path, *options: str) -> np.ndarray:
    usage = measure(scfg("sample", *options, "--out", scratch / "run", "--overwrite"))
    trace = np.loadtxt(scratch / "run" / "trace.tsv", skiprows=1)
    print(
        f"{label:36} {usage.cpu_seconds:6.1f} CPU s {usage.megabytes:6.0f} MB   "
        f"sweeps {trace[-1, 4]:6.1f} s   log-likelihood {trace[-1, 1]:,.0f}",
        flush=True,
    )
    return trace


def multi30k(arguments: argparse.Namespace, scratch: Path) -> None:
    for model in ("lexical", "dp", "pyp"):
        for schedule in ("type", "token"):
            options = [*corpus_options(arguments.data, MULTI30K), f"--schedule={schedule}"]
            whole_command(f"{MULTI30K} {model} {schedule}", scratch, *options, f"--model={model}")


def others(arguments: argparse.Namespace, scratch: Path) -> None:
    for name in OTHERS:
        for schedule in ("type", "token"):
            options = [*corpus_options(arguments.data, name), f"--schedule={schedule}"]
            whole_command(f"{name} {schedule}", scratch, *options)


def kyoto(arguments: argparse.Namespace, scratch: Path) -> None:
    for name in (MULTI30K, KYOTO):
        seconds = whole_command(
            name, scratch, *corpus_options(arguments.data, name), "--schedule=type"
        )[-1, 4]
        corpus = read_corpus(*training_files(arguments.data, name))
        start = time.process_time()
        Forests(corpus)
        print(
            f"  forests {time.process_time() - start:.2f} CPU s; "
            f"a sweep costs {seconds / 100 / corpus.n_words * 1e9:.0f} ns a word"
        )


def tiny(_: argparse.Namespace, scratch: Path) -> None:
    bitext = scratch / "five"
    bitext.write_text("x y z ||| Y X Z ||| 0-1 1-0 2-2\n" + "x y ||| X Y ||| 0-0 1-1\n" * 4)
    whole_command("five pairs, 50,000 sweeps", scratch, f"--bitext={bitext}", "--iters=50000")
    whole_command("the demo", scratch)


def peer(arguments: argparse.Namespace, scratch: Path) -> None:
    files = first_pairs(arguments.data, MULTI30K, 1000, scratch)
    corpus = read_corpus(*files)
    # The Rochester program's type schedule applies no span limit.
    for max_span in (7, 1000):
        times = []
        for seed in range(5):
            chain = Chain(
                corpus, Settings(schedule="type", model="dp", max_span=max_span, seed=seed)
            )
            start = time.thread_time()
            for _ in range(30):
                chain.sweep()
            times.append(time.thread_time() - start)
        ours = statistics.median(times)
        print(
            f"1,000 pairs, 30 type sweeps, max span {max_span}: {ours:.3f} CPU s, "
            f"log-likelihood {chain.log_likelihood():,.0f}"
        )
    if arguments.rochester:
        options = ["--type", "--model=DP", "--alpha=5", f"--dump={scratch / 'dump'}"]
        start_up, whole = (
            measure([*shlex.split(arguments.rochester), *options, iters, *files]).cpu_seconds
            for iters in ("--iter=0", "--iter=30")
        )
        log = (scratch / "dump" / "log").read_text()
        theirs = whole - start_up
        likelihood = float(re.findall(r"loglikelihood: (\S+)", log)[-1])
        print(
            f"the Rochester program: {theirs:.0f} CPU s, {theirs / ours:,.0f} times as long, "
            f"log-likelihood {likelihood:,.0f}"
        )


def main() -> None:
    parts = {part.__name__: part for part in (tiny, peer, multi30k, others, kyoto)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--rochester", metavar="COMMAND", help="such as 'pypy DIR/sampler.py'")
    add_data_argument(parser)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.only:
            parts[name](arguments, Path(scratch))


if __name__ == "__main__":
    main()
