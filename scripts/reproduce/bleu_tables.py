"""The BLEU of small grammars: the poster's table, a table of all corpora, and BLEU against size.

Each system and seed is an experiment in --runs, so a stopped script goes on from there.
"""

import argparse
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from scfg_sampler.report.convergence import add_legend, new_figure
from scfg_sampler.report.figure_files import save_figure
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.translation.metrics._bleu import References, corpus_bleu
from scfg_sampler.translation.metrics.settings import CompareSettings
from scripts.reproduce.experiments import PRUNED, SAMPLED, Experiments
from scripts.reproduce.runs import DOCS, add_run_arguments
from scripts.tables import print_table

CORPORA = ["multi30k-de-en", "tanaka-ja-en", "pydocs-zh-en", "kftt30k-ja-en", "comtrans-de-en"]
LEVEL = 0.05


class System:
    """A system's experiments on one corpus, one for each seed."""

    def __init__(
        self, experiments: Experiments, name: str, seeds: list[int], size: int | None = None
    ) -> None:
        outcomes = [experiments.outcome(name, seed, size) for seed in seeds]
        self.name = name
        self.rules = round(np.mean([outcome.rules for outcome in outcomes]))
        self.dev_bleu = np.mean([outcome.dev_bleu for outcome in outcomes])
        outputs = zip(*(outcome.translations for outcome in outcomes), strict=True)
        # BLEU's statistics, by seed and then by sentence.
        self.stats = np.stack(
            [
                References([r]).stats(texts)
                for r, texts in zip(experiments.references, outputs, strict=True)
            ],
            axis=1,
        )
        self.bleus = [corpus_bleu(np.ascontiguousarray(stats)) for stats in self.stats]
        self.bleu = np.mean(self.bleus)

    def p_value(self, other: System) -> float:
        """By the paired bootstrap, in either direction. A sentence is drawn with all its seeds."""
        n_sentences = self.stats.shape[1]
        draws = np.random.default_rng(CompareSettings.seed).integers(
            n_sentences, size=(CompareSettings.resamples, n_sentences)
        )
        gaps = np.array([self._bleu_of(rows) - other._bleu_of(rows) for rows in draws])
        n_as_wide = np.sum(np.abs(gaps - gaps.mean()) >= abs(self.bleu - other.bleu))
        return float((n_as_wide + 1) / (CompareSettings.resamples + 1))

    def against(self, other: System) -> str:
        p = self.p_value(other)
        return f"{self.bleu - other.bleu:+.2f}, p = {p:.3f}" + ", not significant" * (p >= LEVEL)

    def _bleu_of(self, sentences: np.ndarray) -> float:
        return float(np.mean([corpus_bleu(stats[sentences]) for stats in self.stats]))


def print_systems(title: str, systems: list[System]) -> None:
    """Prints a row for each system, with its difference from the first."""
    first = systems[0]
    rows = [
        [
            system.name,
            f"{system.rules:,}",
            f"{system.dev_bleu:.2f}",
            f"{system.bleu:.2f}",
            " ".join(f"{bleu:.2f}" for bleu in system.bleus),
            system.against(first) if system is not first else "",
        ]
        for system in systems
    ]
    print_table(title, ["system", "rules", "dev", "test", "by seed", f"against {first.name}"], rows)


def poster(arguments: argparse.Namespace) -> None:
    experiments = Experiments(arguments, arguments.corpora[0])
    systems = [System(experiments, name, arguments.seeds) for name in (*SAMPLED, "hiero")]
    print_systems(f"The poster's table, on {experiments.name}", systems)


def hiero(arguments: argparse.Namespace) -> None:
    gains = []
    for corpus in arguments.corpora:
        experiments = Experiments(arguments, corpus)
        small, full = (
            System(experiments, s, arguments.seeds) for s in (Settings.schedule, "hiero")
        )
        print_systems(corpus, [small, full])
        gains.append(small.bleu - full.bleu)
    print(f"{Settings.schedule} is {np.mean(gains):+.2f} from full Hiero, on average.\n")


def pruning(arguments: argparse.Namespace) -> None:
    gains = []
    for corpus in arguments.corpora:
        experiments = Experiments(arguments, corpus)
        small, *pruned = (System(experiments, name, arguments.seeds) for name in ("type", *PRUNED))
        print_systems(corpus, [small, *pruned])
        gains.append(small.bleu - max(system.bleu for system in pruned))
    print(f"type is {np.mean(gains):+.2f} from the better pruned Hiero, on average.\n")


def sizes(arguments: argparse.Namespace) -> None:
    names = arguments.corpora[:2]
    figure, panels = new_figure(1, len(names))
    for axes, corpus in zip(panels, names, strict=True):
        draw_sizes(axes, Experiments(arguments, corpus), arguments.seeds[:1], arguments.sizes)
    add_legend(figure, ["type", *PRUNED, "hiero"])
    save_figure(figure, arguments.out / "bleu-by-size.png", dpi=110)


def draw_sizes(axes: Axes, experiments: Experiments, seeds: list[int], sizes: list[int]) -> None:
    rows = []
    for name, marker in zip(("type", *PRUNED), "os^", strict=True):
        systems = [System(experiments, name, seeds, size) for size in (None, *sizes)]
        rules, bleus = zip(*sorted((system.rules, system.bleu) for system in systems), strict=True)
        axes.plot(rules, bleus, marker=marker, markerfacecolor="white")
        rows.append([name, *(f"{bleu:.2f}" for bleu in bleus)])
    print_table(f"{experiments.name} by size", ["system", *(f"{n:,}" for n in rules)], rows)
    full = System(experiments, "hiero", seeds)
    axes.plot(full.rules, full.bleu, "k*", markersize=9)
    axes.hlines(full.bleu, min(rules), full.rules, colors="0.6", linestyles=":", zorder=1)
    axes.set(xscale="log", xlabel="rules", ylabel="test BLEU", title=experiments.name)
    axes.spines[["top", "right"]].set_visible(False)


def main() -> None:
    parts = {part.__name__: part for part in (poster, hiero, pruning, sizes)}
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--out", type=Path, default=DOCS, help="gets bleu-by-size.png")
    add("--only", nargs="+", choices=parts, default=list(parts))
    add(
        "--corpora",
        nargs="+",
        default=CORPORA,
        help="the poster's table is of the first; the plot, of the first two",
    )
    add("--seeds", type=int, nargs="+", default=[1, 2, 3], help="the plot takes the first")
    add("--sizes", type=int, nargs="+", default=[25_000, 50_000, 400_000], help="and the default")
    add("--iters", type=int, default=Settings.iters)
    add("--threads", type=int, default=1)
    add_run_arguments(parser)
    arguments = parser.parse_args()
    for name in arguments.only:
        parts[name](arguments)


if __name__ == "__main__":
    main()
