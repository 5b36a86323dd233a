"""The tables of Htut, Cho and Bowman, and their figure of BLEU by sentence length.

Models and results are kept in --runs, so a stopped script goes on from there, and scripts with
different --seeds or --decoders can share the work.
"""

import argparse
from collections.abc import Sequence
from itertools import pairwise, product
from pathlib import Path

import numpy as np

from scfg_sampler import bleu
from scfg_sampler.neural.settings import DECODERS, SIZES
from scfg_sampler.report.convergence import add_legend, new_figure
from scfg_sampler.report.figure_files import save_figure
from scfg_sampler.trees.baselines import BASELINES
from scripts.corpora import add_data_argument
from scripts.reproduce.neural_trials import SAMPLER, TASKS, TRANSLATION, Bench
from scripts.tables import print_table

PRESETS = {
    "cpu": {"size": "tiny", "epochs": 3, "seeds": [1, 2, 3], "words": 5000},
    "gpu": {"size": "original", "epochs": 100, "seeds": [1, 2, 3, 4, 5], "words": 50_000},
}
BPE_PIECES = 10_000
LABELS = ("NP", "PP", "ADJP")
N_LENGTH_GROUPS = 5

Trials = dict[tuple[str, str], list[dict]]
"""By decoder and task, a trial for each seed."""


def spread(values: Sequence[float]) -> list[str]:
    sigma = f"{np.std(values, ddof=1):.1f}" if len(values) > 1 else "-"
    return [f"{np.median(values):.1f}", sigma, f"{max(values):.1f}"]


def translation_table(bench: Bench, trials: Trials) -> None:
    rows = []
    for (decoder, task), by_seed in trials.items():
        bleus = ["-"] * 3
        if task == TRANSLATION:
            texts = (each["translations"] for each in by_seed)
            bleus = spread([bleu(text, bench.test[1:], tokenize="none") for text in texts])
        perplexity = np.median([each["perplexity"] for each in by_seed])
        rows.append([decoder, task, f"{by_seed[0]['weights']:,}", f"{perplexity:.2f}", *bleus])
    header = ["decoder", "task", "weights", "perplexity", "BLEU", "σ", "max"]
    print_table(f"Test set of {bench.name}, medians", header, rows)


def tree_table(bench: Bench, trials: Trials) -> None:
    rows, baselines = [], {}
    for (decoder, task), by_seed in trials.items():
        for name in by_seed[0]["trees"]:
            cells = tree_cells([each["trees"][name] for each in by_seed])
            if name in BASELINES:
                baselines[name] = [name, *["-"] * 4, cells[0], "-", "-", *cells[3:]]
            else:
                rows.append([decoder, task, *name.split("|"), *cells])
    header = ["model", "task", "source", "layer", "split", "F1", "σ", "max", "corpus F1"]
    header += ["vs left", "vs right", *LABELS]
    if rows:
        print_table(
            f"Trees of {bench.treebank_name}, medians", header, [*rows, *baselines.values()]
        )


def tree_cells(scores: list[dict]) -> list[str]:
    others = [[each[name] for each in scores] for name in ("corpus_f1", "left_f1", "right_f1")]
    others += [[each["label_recall"].get(label, np.nan) for each in scores] for label in LABELS]
    return spread([each["sentence_f1"] for each in scores]) + [
        f"{np.median(x):.1f}" for x in others
    ]


def length_figure(bench: Bench, trials: Trials, out: Path) -> None:
    """Sentences are grouped by the source's length, about as many in each group."""
    lengths = np.array([len(line.split()) for line in bench.test[0]])
    shares = np.linspace(0, 1, N_LENGTH_GROUPS + 1)[:-1]
    edges = [*np.unique(np.quantile(lengths, shares, method="lower")), lengths.max() + 1]
    groups = {
        f"{a}–{b - 1}" if b - a > 1 else f"{a}": np.flatnonzero((a <= lengths) & (lengths < b))
        for a, b in pairwise(edges)
    }

    def median_bleu(by_seed: list[dict], rows: np.ndarray) -> float:
        references = [[bench.test[1][row] for row in rows]]
        texts = ([each["translations"][row] for row in rows] for each in by_seed)
        return np.median([bleu(text, references, tokenize="none") for text in texts])

    figure, (axes,) = new_figure(1, 1, bench.name)
    decoders = [decoder for decoder, task in trials if task == TRANSLATION]
    for decoder, marker in zip(decoders, "os^", strict=False):
        bleus = [median_bleu(trials[decoder, TRANSLATION], rows) for rows in groups.values()]
        axes.plot(list(groups), bleus, marker=marker, markerfacecolor="white")
    axes.set(xlabel="words in the source", ylabel="test BLEU")
    axes.spines[["top", "right"]].set_visible(False)
    add_legend(figure, decoders)
    save_figure(figure, out, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--corpus", default="comtrans-de-en")
    add("--preset", choices=PRESETS, default="cpu", help="sets the next four")
    add("--size", choices=SIZES)
    add("--epochs", type=int)
    add("--seeds", type=int, nargs="+")
    add("--words", type=int, help="in a word vocabulary")
    add("--vocabulary", choices=("word", "bpe"), default="word")
    add("--decoders", nargs="*", choices=DECODERS, default=DECODERS)
    add("--tasks", nargs="+", choices=TASKS, default=TASKS)
    add("--sampler", action="store_true", help="also score the sampler's brackets")
    add("--treebank", type=Path, nargs="+", help="(default: MASC, in --data)")
    add("--no-source", action="store_true", help="do not machine-translate the treebank")
    add("--runs", type=Path, required=True, help="keeps what is made; finished work is reused")
    add("--figure", type=Path, help="(default: CORPUS-bleu-by-length.png in --runs)")
    add_data_argument(parser)
    parser.set_defaults(**PRESETS[parser.parse_known_args()[0].preset])
    arguments = parser.parse_args()
    masc = [arguments.data / "trees" / "masc" / f"{part}.mrg.gz" for part in ("written", "spoken")]
    arguments.treebank = arguments.treebank or masc
    is_bpe = arguments.vocabulary == "bpe"
    has_source = arguments.corpus.split("-")[1] == "de" and not arguments.no_source
    if arguments.sampler and (is_bpe or not has_source):
        parser.error("--sampler needs a German source, and trees over words")

    options = {name: getattr(arguments, name) for name in ("size", "epochs", "vocabulary")}
    bench = Bench(
        arguments, options | {"vocabulary_size": BPE_PIECES if is_bpe else arguments.words}
    )
    trials = {
        (decoder, task): [bench.trial(decoder, task, seed) for seed in arguments.seeds]
        for decoder, task in product(arguments.decoders, arguments.tasks)
    }
    if trials:
        translation_table(bench, trials)
    if trials and TRANSLATION in arguments.tasks:
        figure = arguments.figure or arguments.runs / f"{bench.name}-bleu-by-length.png"
        length_figure(bench, trials, figure)
    if arguments.sampler:
        trials[SAMPLER, "-"] = [bench.sampler(seed) for seed in arguments.seeds]
    tree_table(bench, trials)


if __name__ == "__main__":
    main()
