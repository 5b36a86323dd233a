"""Times runs under mpirun, and fits the cost model of docs/parallel.md to their traffic."""

import argparse
import atexit
import json
import os
import resource
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from scfg_sampler import Settings, launched_ranks, read_corpus, sample
from scfg_sampler.cli.options import add_options, given_options
from scripts.corpora import add_data_argument, training_files
from scripts.processes import MPIRUN, measure, megabytes

SAMPLING = [
    keyword for keyword in Settings.keywords() if keyword.name in ("iters", "rules", "schedule")
]


def be_a_rank(folder: Path, data: Path, name: str, **options: object) -> None:
    """Does what scfg-sample does, and leaves this process's figures in `folder`."""
    facts, start = {}, time.perf_counter()

    def save() -> None:
        facts["cpu"] = time.process_time()
        facts["alone"] = time.perf_counter() - start - facts.get("together", 0)
        facts["megabytes"] = megabytes(resource.getrusage(resource.RUSAGE_SELF))
        (folder / f"{os.getpid()}.json").write_text(json.dumps(facts))

    def note(chain, row) -> None:
        facts.setdefault("first_bytes", chain.bytes_sent)
        n_exchanges = max(row.iteration, 1) * chain.settings.exchanges
        facts["sent"] = (chain.bytes_sent - facts["first_bytes"]) / n_exchanges
        facts["seconds"] = row.seconds

    atexit.register(save)
    with launched_ranks() as ranks:
        if ranks.size == 1:
            os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        team = ranks.team

        @contextmanager
        def timed_team(*arguments):
            entered = time.perf_counter()
            with team(*arguments) as members:
                yield members
            facts["together"] = time.perf_counter() - entered

        ranks.team = timed_team
        corpus = read_corpus(*training_files(data, name))
        sample(corpus, out=folder / "run", ranks=ranks, on_iteration=note, **options)


def launch(arguments: argparse.Namespace, n_ranks: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", __spec__.name, *sys.argv[1:], f"--as-rank={folder}"]
        usage = measure([MPIRUN, "-n", str(n_ranks), *command], stderr=None)
        ranks = [json.loads(path.read_text()) for path in Path(folder).glob("*.json")]
        n_bytes = sum(path.stat().st_size for path in Path(folder, "run").iterdir())
    [root] = [rank for rank in ranks if "seconds" in rank]
    others = max((rank["megabytes"] for rank in ranks if rank is not root), default=0)
    cpu = max((rank["cpu"] for rank in ranks if rank is not root), default=0)
    figures = root | {"wall": usage.wall_seconds, "others": others, "others_cpu": cpu}
    print(
        f"{n_ranks:3} ranks: command {usage.wall_seconds:6.1f} s, {usage.cpu_seconds:.0f} CPU s, "
        f"{cpu:.1f} on another rank, rank 0 alone {root['alone']:.1f} s, "
        f"folder {n_bytes / 1e6:,.0f} MB, "
        f"sweeps {root['seconds']:6.1f} s, root {root['megabytes']:,.0f} MB, others {others:,.0f} "
        f"MB, a rank sends {root['sent'] / 1e3:,.1f} kB an exchange",
        flush=True,
    )
    return figures


def project(runs: dict[int, dict[str, float]]) -> None:
    sizes = np.array(list(runs))
    # Changes cancel less in a smaller share, so the total grows slowly with the number of ranks.
    totals = [n * run["sent"] for n, run in runs.items()]
    power, log_scale = np.polyfit(np.log(sizes), np.log(totals), 1)
    # A rank holds its share of the corpus, and all the counts.
    shared, fixed = np.polyfit(1 / sizes, [run["others"] for run in runs.values()], 1)
    print(f"all ranks send {np.exp(log_scale) / 1e3:,.0f} kB × P^{power:.2f} an exchange")
    print(f"a rank other than the root needs {fixed:,.0f} + {shared:,.0f} / P MB")
    # A waiting rank sleeps, so its CPU time is what it would take with a core of its own.
    divided, repeated = np.polyfit(1 / sizes, [run["others_cpu"] for run in runs.values()], 1)
    alone = min(run["alone"] for run in runs.values())
    print(f"the command takes {alone:.1f} + {repeated:.1f} + {divided:.1f} / P seconds")
    for n in (64, 512):
        total = np.exp(log_scale) * n**power / 1e3
        print(
            f"projected for {n} ranks: each sends {total / n:,.1f} kB, receives {total:,.0f} kB, "
            f"and needs {fixed + shared / n:,.0f} MB; {alone + repeated + divided / n:.1f} s"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", default="kyoto-ja-en")
    parser.add_argument("--ranks", type=int, nargs="+", default=[1, 2])
    add_options(parser, SAMPLING)
    parser.add_argument("--as-rank", type=Path, help=argparse.SUPPRESS)
    add_data_argument(parser)
    arguments = parser.parse_args()
    if arguments.as_rank:
        options = given_options(arguments, SAMPLING)
        be_a_rank(arguments.as_rank, arguments.data, arguments.corpus, **options)
        return
    runs = {n: launch(arguments, n) for n in arguments.ranks}
    serial = runs.pop(1, None)
    for n, run in runs.items() if serial else ():
        print(
            f"{n} ranks sweep {serial['seconds'] / run['seconds']:.2f} times as fast as one, "
            f"finish {serial['wall'] / run['wall']:.2f} times as fast, and need at most "
            f"{max(run['megabytes'], run['others']) / serial['megabytes']:.0%} of its memory each"
        )
    if len(runs) > 2:
        project(runs)


if __name__ == "__main__":
    main()
