"""The aligner's error rate on two sets of gold links, and its time, by setting."""

import argparse
import os
import re
from pathlib import Path
from unicodedata import normalize

from scfg_sampler import align, read_sentences, unaligned_from_pairs
from scripts.corpora import add_data_argument, training_files

# The corpus that is aligned along with each gold set, and whether its sides are swapped.
GOLD_SETS = {"enfr": ("hansards-fr-en", True), "jaen": ("kftt30k-ja-en", False)}


def read_pairs(data: Path, name: str, n_more: int) -> list[tuple[str, str]]:
    corpus, is_swapped = GOLD_SETS[name]
    lines = [line.lower() for line in read_sentences(data / f"formats/pharaoh-p/{name}.src-tgt")]
    if name == "enfr":  # this copy of the Hansards has no accents
        lines = [re.sub("[\u0300-\u036f]", "", normalize("NFD", line)) for line in lines]
    sides = [read_sentences(path)[:n_more] for path in training_files(data, corpus)[:2]]
    more = zip(*(sides[::-1] if is_swapped else sides), strict=True)
    return [*(tuple(line.split(" ||| ")) for line in lines), *more]


def error_rate(corpus, gold: list[str]) -> float:
    """Och and Ney's AER. Gold links count from 1, and `p` marks those that are only possible."""
    found = {int(line): corpus[n].links for n, line in enumerate(corpus.line_numbers[: len(gold)])}
    n_right = n_all = 0
    for number, line in enumerate(gold, 1):
        kinds = {(int(i) - 1, int(j) - 1): k for i, k, j in re.findall(r"(\d+)([-p])(\d+)", line)}
        sure = {link for link, kind in kinds.items() if kind == "-"}
        links = set(found.get(number, ()))
        n_right += len(links & sure) + len(links & kinds.keys())
        n_all += len(links) + len(sure)
    return 100 - 100 * n_right / n_all


def cpu_seconds() -> float:
    """With those of the second process."""
    return sum(os.times()[:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_argument(parser)
    parser.add_argument("--pairs", type=int, default=10_000, help="aligned along with the gold set")
    parser.add_argument("settings", nargs="*", default=["1,0", "1,5", "3,5"], help="SAMPLERS,STEM")
    arguments = parser.parse_args()
    print("set", "samplers", "stem", "aer", "cpu_seconds", sep="\t")
    for name in GOLD_SETS:
        text = unaligned_from_pairs(read_pairs(arguments.data, name, arguments.pairs))
        gold = read_sentences(arguments.data / f"formats/pharaoh-p/{name}.gold")
        for setting in arguments.settings:
            samplers, stem = map(int, setting.split(","))
            start = cpu_seconds()
            corpus = align(text, samplers=samplers, stem=stem)
            seconds = cpu_seconds() - start
            aer = error_rate(corpus, gold)
            print(name, samplers, stem, f"{aer:.1f}", f"{seconds:.1f}", sep="\t", flush=True)


if __name__ == "__main__":
    main()
