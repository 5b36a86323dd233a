"""Times `scfg hiero`, and compares its time, rules and scores with those of Moses."""

import argparse
import gzip
import os
import subprocess
import tempfile
from collections import Counter
from math import isclose
from pathlib import Path

from scfg_sampler import read_corpus
from scfg_sampler.grammar.hiero import extract_hiero
from scripts.corpora import add_data_argument, corpus_options, first_pairs
from scripts.processes import Usage, measure, scfg

MULTI30K, TANAKA = "multi30k-de-en", "tanaka-ja-en"
MOSES_SCORES = ("FgivenE", "LexFgivenE", "EgivenF", "LexEgivenF")
CASES = [
    (MULTI30K, "--preset=moses"),
    (MULTI30K, "--preset=tight"),
    (MULTI30K, "--preset=tight --significance=alpha+epsilon"),
    (TANAKA, "--preset=moses"),
    (TANAKA, "--preset=tight"),
    (TANAKA, "--preset=tight --significance=alpha+epsilon"),
]


def report(label: str, usage: Usage, table: Path) -> None:
    with gzip.open(table) as stream:
        n_rules = sum(block.count(b"\n") for block in iter(lambda: stream.read(1 << 20), b""))
    print(
        f"{label:60} {n_rules:11,} rules {usage.cpu_seconds:6.1f} CPU s {usage.megabytes:6.0f} MB",
        flush=True,
    )


def run_moses(binaries: Path, files: list[Path], scratch: Path) -> Usage:
    """The steps of train-model.perl -hierarchical, with no gzip until the last."""
    source, target, alignment = files
    steps = [
        [binaries / "extract-lex", target, source, alignment, "lex.f2e", "lex.e2f"],
        [binaries / "extract-rules", target, source, alignment, "extract"],
        ["sort", "-o", "extract", "extract"],
        ["sort", "-o", "extract.inv", "extract.inv"],
        [binaries / "score", "extract", "lex.f2e", "direct", "--Hierarchical"],
        [binaries / "score", "extract.inv", "lex.e2f", "inverse", "--Hierarchical", "--Inverse"],
        ["sort", "-o", "inverse", "inverse"],
        [binaries / "consolidate", "direct", "inverse", "moses.gz", "--Hierarchical"],
    ]
    options = {"cwd": scratch, "env": os.environ | {"LC_ALL": "C"}, "stdout": subprocess.DEVNULL}
    cpu, wall, megabytes = zip(*(measure(step, **options) for step in steps), strict=True)
    return Usage(sum(cpu), sum(wall), max(megabytes))


def moses_rules(table: Path) -> dict:
    """For the sides of each rule: its word links, its count and its four probabilities."""
    rules = {}
    with gzip.open(table, "rt", encoding="utf-8", newline="\n") as lines:
        for line in lines:
            source, target, scores, links, counts = map(str.split, line.split("|||")[:5])
            word_links, number = [], 0
            for i, j in sorted(tuple(map(int, link.split("-"))) for link in links):
                if source[i] == "[X][X]":
                    source[i] = target[j] = number = number + 1
                else:
                    word_links.append((i, j))
            sides = tuple(source[:-1]), tuple(target[:-1])
            rules[sides] = word_links, float(counts[2]), list(map(float, scores))
    return rules


def compare(files: list[Path], table: Path) -> None:
    theirs, differences = moses_rules(table), Counter()
    for rule in extract_hiero(read_corpus(*files), preset="moses"):
        if (rule.source, rule.target) not in theirs:
            differences["only ours"] += 1
            continue
        links, count, scores = theirs.pop((rule.source, rule.target))
        differences["count"] += not isclose(rule.count, count, rel_tol=1e-3)
        differences["links"] += rule.links != links
        for name, score in zip(MOSES_SCORES, scores, strict=True):
            differences[name] += not isclose(10 ** -rule.features[name], score, rel_tol=1e-3)
    print(
        f"Rules only in ours: {differences.pop('only ours', 0):,}; only in Moses: {len(theirs):,}"
    )
    print("Rules that differ, by over 0.1% in a number:", dict(differences))


def beside_moses(arguments: argparse.Namespace, scratch: Path) -> None:
    files = first_pairs(arguments.data, MULTI30K, arguments.pairs, scratch)
    options = [f"--{file.name}={file}" for file in files]
    ours = measure(scfg("hiero", *options, "--preset=moses", "--out", scratch / "ours.gz"))
    report(f"{arguments.pairs:,} pairs, scfg hiero", ours, scratch / "ours.gz")
    theirs = run_moses(arguments.moses.resolve(), files, scratch)
    report(f"{arguments.pairs:,} pairs, Moses", theirs, scratch / "moses.gz")
    print(f"Moses takes {theirs.cpu_seconds / ours.cpu_seconds:.1f} times as long.", flush=True)
    compare(files, scratch / "moses.gz")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--moses",
        type=Path,
        metavar="DIR",
        help="run beside extract-lex, extract-rules, score and consolidate from this folder",
    )
    parser.add_argument("--pairs", type=int, default=3000, help=f"of {MULTI30K}, with --moses")
    add_data_argument(parser)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.moses:
            beside_moses(arguments, Path(scratch))
            return
        out = Path(scratch, "grammar.gz")
        for name, option in CASES:
            usage = measure(
                scfg("hiero", *corpus_options(arguments.data, name), *option.split(), "--out", out)
            )
            report(f"{name} {option}", usage, out)


if __name__ == "__main__":
    main()
