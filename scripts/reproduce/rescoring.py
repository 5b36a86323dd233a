"""The table of `scfg experiment --rescore`: BLEU with the network and without, and its cost."""

import argparse
import subprocess
import time
from pathlib import Path

from scfg_sampler import Decoder, load_model, read_sentences, score
from scfg_sampler.folders.experiment import ExperimentFolder
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.text.sentences import count_words
from scfg_sampler.translation.decoder.rescoring import FEATURES
from scripts.corpora import add_data_argument, corpus_options, evaluation_files
from scripts.processes import measure, scfg
from scripts.tables import print_table


def translated(decoder: Decoder, sources: list[str], references: list[str]) -> list[str]:
    """Two cells: BLEU, and source words a CPU second."""
    start = time.process_time()
    texts = list(decoder.translate_all(sources, threads=1))
    speed = count_words(sources) / (time.process_time() - start)
    return [f"{score(texts, [references], tokenize='none')['bleu'].value:.2f}", f"{speed:,.0f}"]


def row(name: str, seed: int, arguments: argparse.Namespace) -> list[str]:
    out = arguments.runs / f"{name}-{arguments.decoder}-seed{seed}"
    dev, test = (evaluation_files(arguments.data, name, part) for part in ("dev", "test"))
    command = scfg("experiment", *corpus_options(arguments.data, name), "--out", out)
    command += ["--dev", *dev, "--test", *test, f"--systems={Settings.schedule}", "--threads=1"]
    command += [f"--rescore={arguments.decoder}", f"--seed={seed}", f"--tune-seed={seed}"]
    usage = measure(command, stdout=subprocess.DEVNULL)
    decoder, texts = load_model(out).decoder(), list(map(read_sentences, test))
    rescored = translated(decoder, *texts)
    decoder.set_weights(decoder.weights | dict.fromkeys(FEATURES, 0))
    dev_bleu = ExperimentFolder(out).read_summary().best.dev_bleu
    cells = [*translated(decoder, *texts), *rescored, f"{dev_bleu:.2f}"]
    return [name, str(seed), *cells, f"{usage.cpu_seconds / 60:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=Path, required=True, help="a new folder for the models")
    parser.add_argument("--corpora", nargs="+", default=["tanaka-ja-en", "multi30k-de-en"])
    parser.add_argument("--decoder", default="lstm")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    add_data_argument(parser)
    arguments = parser.parse_args()
    header = ["corpus", "seed", "BLEU", "words/s", "rescored", "words/s", "its dev", "CPU minutes"]
    rows = (row(name, seed, arguments) for name in arguments.corpora for seed in arguments.seeds)
    print_table("With a network, on the test sets", header, rows)


if __name__ == "__main__":
    main()
