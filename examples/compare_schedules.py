"""Runs three schedules on the synthetic demo, and plots them together in schedules.png."""

import tempfile
from pathlib import Path

import scfg_sampler as scfg

corpus = scfg.demo_corpus()  # or scfg.read_corpus("train.es", "train.en", "train.align")


def watch(chain, row):
    if row.iteration % 20 == 0:
        print(
            f"{chain.settings.schedule:8} {row.iteration:5} {row.log_likelihood:15,.0f} "
            f"{row.rule_types:6,} {row.seconds:8.2f}"
        )


print("schedule sweep  log-likelihood  rules  seconds")
with tempfile.TemporaryDirectory() as folder:
    runs = [
        scfg.sample(corpus, schedule=name, iters=60, out=Path(folder, name), on_iteration=watch)
        for name in ("type", "token", "block")
    ]
    scfg.plot_runs([run.folder for run in runs], "schedules.png", by=["iteration", "time"])

best = max(runs, key=lambda run: run.trace[-1].log_likelihood)
print(f"\n{best.settings.schedule} got furthest. The plot is in schedules.png.")
