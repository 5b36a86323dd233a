"""The table of `scfg train` on raw tasks, beside published systems.

A task is a folder SRC-TGT under --data/raw, with train, dev and test for both languages.
"""

import argparse
import re
import subprocess
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from statistics import mean

from scfg_sampler import load_model, read_sentences
from scfg_sampler.folders.experiment import ExperimentFolder
from scripts.corpora import add_data_argument
from scripts.processes import measure, scfg
from scripts.tables import print_table

GROUPS = {
    "African six": ("en-hau", "en-lug", "fr-bam", "yor-en", "ibo-en", "fon-fr"),
    "American four": ("es-aym", "es-cni", "es-hch", "es-shp"),
}
PUBLISHED = {
    # M2M-100, fine-tuned (Adelani et al. 2022), scored from its authors' outputs.
    "en-hau": (15.0, 44.0),
    "en-lug": (12.9, 45.5),
    "fr-bam": (20.4, 48.2),
    "yor-en": (15.7, 38.1),
    "ibo-en": (18.5, 46.1),
    "fon-fr": (7.4, 27.5),
    # The winner of AmericasNLP 2021's track without dev data (Vázquez et al. 2021).
    "es-aym": (2.3, 28.3),
    "es-cni": (3.0, 25.8),
    "es-hch": (9.6, 30.4),
    "es-shp": (5.4, 32.9),
}
# Plain patterns, which owe nothing to those of the package.
ITEMS = re.compile(r"https?://[^\s“”\"<>()]*[\w/]|[\w.+-]+@\w+(?:\.\w+)+|\d+(?:[.,:]\d+)*")


def trial(task: str, seed: int, arguments: argparse.Namespace) -> list[float]:
    files = {
        part: [arguments.data / "raw" / task / f"{part}.{side}" for side in task.split("-")]
        for part in ("train", "dev", "test")
    }
    out, (source, target) = arguments.runs / f"{task}-seed{seed}", files["train"]
    sets = ["--test", *files["test"], *([] if arguments.no_dev else ["--dev", *files["dev"]])]
    command = scfg("train", "--source", source, "--target", target, "--out", out, *sets)
    seeds = [f"--{stage}seed={seed}" for stage in ("", "align-", "tune-")]
    usage = measure([*command, *seeds, "--threads=1"], stdout=subprocess.DEVNULL)
    summary, steps = ExperimentFolder(out).read_summary(), load_model(out).steps
    sources, texts = map(read_sentences, (files["test"][0], out / summary.best.system / "test.txt"))
    wanted = [Counter(ITEMS.findall(steps.source.unnumbered(line))) for line in sources]
    lost = (
        text.count(item) < n for text, w in zip(texts, wanted, strict=True) for item, n in w.items()
    )
    size, wanted_size = (
        sum(len("".join(line.split())) for line in text)
        for text in (texts, read_sentences(files["test"][1]))
    )
    scores = summary.best.test_bleu, summary.best.test_chrf, *PUBLISHED[task]
    counts = sum(map(len, wanted)), sum(lost), usage.cpu_seconds
    return [*scores, summary.copying.test_chrf, 100 * size / wanted_size, *counts]


def means(rows: Iterable[list[float]]) -> list[float]:
    return list(map(mean, zip(*rows, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=Path, required=True, help="a new folder for the models")
    parser.add_argument("--groups", nargs="+", choices=GROUPS, default=list(GROUPS))
    parser.add_argument("--no-dev", action="store_true", help="hold a dev set out of the pairs")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    add_data_argument(parser)
    arguments, rows = parser.parse_args(), {}
    for group in arguments.groups:
        trials = {
            task: means(trial(task, seed, arguments) for seed in arguments.seeds)
            for task in GROUPS[group]
        }
        rows |= trials | {f"**{group}**": means(trials.values())}
    header = ["task", "BLEU", "chrF", "published BLEU", "its chrF", "chrF of a copy", "length, %"]
    header += ["numbers and addresses", "lost", "CPU s"]
    cells = (
        [name, *(f"{x:.1f}" for x in row[:5]), *(f"{x:,.0f}" for x in row[5:])]
        for name, row in rows.items()
    )
    print_table("scfg train, on the test sets", header, cells)


if __name__ == "__main__":
    main()
