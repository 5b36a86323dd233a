"""The table of `scfg train` on raw tasks: scores, time, and what the translations lost.

A task is a folder SRC-TGT under --data/raw, with train, dev and test for both languages.
"""

import argparse
import re
import subprocess
from collections import Counter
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
# Plain patterns, which owe nothing to those of the package.
ITEMS = re.compile(r"https?://[^\s“”\"<>()]*[\w/]|[\w.+-]+@\w+(?:\.\w+)+|\d+(?:[.,:]\d+)*")


def trial(task: str, arguments: argparse.Namespace) -> list[float]:
    files = {
        part: [arguments.data / "raw" / task / f"{part}.{side}" for side in task.split("-")]
        for part in ("train", "dev", "test")
    }
    out, (source, target) = arguments.runs / task, files["train"]
    sets = ["--test", *files["test"], *([] if arguments.no_dev else ["--dev", *files["dev"]])]
    command = scfg("train", "--source", source, "--target", target, "--out", out, *sets)
    usage = measure([*command, "--threads=1"], stdout=subprocess.DEVNULL)
    summary, steps = ExperimentFolder(out).read_summary(), load_model(out).steps
    sources, texts = map(read_sentences, (files["test"][0], out / summary.best.system / "test.txt"))
    wanted = [Counter(ITEMS.findall(steps.source.unnumbered(line))) for line in sources]
    lost = (
        text.count(item) < n for text, w in zip(texts, wanted, strict=True) for item, n in w.items()
    )
    scores = summary.best.test_bleu, summary.best.test_chrf, summary.copying.test_chrf
    return [*scores, sum(map(len, wanted)), sum(lost), usage.cpu_seconds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=Path, required=True, help="a new folder for the models")
    parser.add_argument("--groups", nargs="+", choices=GROUPS, default=list(GROUPS))
    parser.add_argument("--no-dev", action="store_true", help="hold a dev set out of the pairs")
    add_data_argument(parser)
    arguments, rows = parser.parse_args(), {}
    for group in arguments.groups:
        trials = {task: trial(task, arguments) for task in GROUPS[group]}
        rows |= trials | {f"**{group}**": list(map(mean, zip(*trials.values(), strict=True)))}
    header = ["task", "BLEU", "chrF", "chrF of a copy", "numbers and addresses", "lost", "CPU s"]
    cells = (
        [name, *(f"{x:.1f}" for x in row[:3]), *(f"{x:,.0f}" for x in row[3:])]
        for name, row in rows.items()
    )
    print_table("scfg train, on the test sets", header, cells)


if __name__ == "__main__":
    main()
