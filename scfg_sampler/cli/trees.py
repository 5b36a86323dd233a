"""`scfg trees`."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from scfg_sampler.base.errors import InputError
from scfg_sampler.cli.common import (
    Actions,
    add_action,
    add_encoding_argument,
    check_distinct,
    input_path,
    notice,
    print_lines,
    table_lines,
)
from scfg_sampler.cli.options import add_options, given_options
from scfg_sampler.pipeline.viewing import run_trees
from scfg_sampler.trees.bracketing import Bracketing
from scfg_sampler.trees.consensus import SAMPLES, TREES, trees_for
from scfg_sampler.trees.penn import read_trees
from scfg_sampler.trees.protocol import Protocol
from scfg_sampler.trees.scoring import TreeScore, score_trees

_COLUMNS = {
    "sentence F1": "sentence_f1",
    "corpus F1": "corpus_f1",
    "precision": "precision",
    "recall": "recall",
    "vs left": "left_f1",
    "vs right": "right_f1",
}


def add_arguments(parser: argparse.ArgumentParser) -> Actions:
    actions = parser.add_subparsers(title="actions", required=True, metavar="ACTION")
    score = add_action(actions, "score", _score, "Score trees, and baselines, against gold trees.")
    score.usage = "%(prog)s [SYSTEM ...] --gold FILE [FILE ...] [options]"
    add = score.add_argument
    add(
        "systems",
        nargs="*",
        metavar="SYSTEM",
        help="a file with a tree for each gold sentence, - for standard input, "
        "or the folder of a sampling run whose targets include those sentences",
    )
    add("--gold", nargs="+", action="extend", required=True, metavar="FILE", help="a treebank")
    add("--bare", action="store_true", help="the systems' brackets have no labels: ((a b) c)")
    add_options(score, Protocol.keywords())
    add("--seed", type=int, default=0, metavar="N", help="of the random baseline (default: 0)")
    add(
        "--labels",
        default="NP,PP,ADJP",
        metavar="LIST",
        help="whose recall to print, with commas between, or all (default: %(default)s)",
    )
    add("--json", action="store_true", help="print JSON, with unrounded figures and all labels")
    words = add_action(actions, "words", _words, "Print a treebank's sentences, one a line.")
    words.add_argument("gold", nargs="+", metavar="FILE", help="trees in Penn's brackets")
    consensus = add_action(actions, "consensus", _consensus, "Print a run's target-side trees.")
    consensus.add_argument("folder", metavar="DIR", help="a sampling run, or an experiment")
    for each in (score, words):
        add_encoding_argument(each)
    for each in (score, consensus):
        each.add_argument(
            "--samples",
            type=int,
            default=SAMPLES,
            metavar="N",
            help="of a run's chain, to make each tree of (default: %(default)s)",
        )
        each.add_argument(
            "--tree",
            choices=TREES,
            default=TREES[0],
            help="the spans that most samples cut, or the tree of highest expected F1 "
            "(default: %(default)s)",
        )
    consensus.add_argument("--system", help="of an experiment (default: the first sampled)")
    return actions.choices


def _words(arguments: argparse.Namespace) -> None:
    trees = read_trees(*map(input_path, arguments.gold), encoding=arguments.encoding)
    print_lines(" ".join(tree.words) for tree in trees)


def _consensus(arguments: argparse.Namespace) -> None:
    print_lines(
        map(str, run_trees(arguments.folder, arguments.system, arguments.samples, arguments.tree))
    )


def _score(arguments: argparse.Namespace) -> None:
    check_distinct(arguments.systems)
    protocol = Protocol(**given_options(arguments, Protocol.keywords()))
    gold = read_trees(*map(input_path, arguments.gold), encoding=arguments.encoding)
    systems = {name: _system(name, gold, arguments) for name in arguments.systems}
    scores = score_trees(gold, systems, seed=arguments.seed, settings=protocol)
    if arguments.json:
        print(json.dumps({"protocol": protocol, "scores": scores}, default=asdict, indent=2))
        return
    first = next(iter(scores.values()))
    labels = list(first.label_recall) if arguments.labels == "all" else arguments.labels.split(",")
    rows = [[name, *_cells(each, labels)] for name, each in scores.items()]
    header = ["system", *_COLUMNS, *labels]
    print_lines([*table_lines([header, *rows]), "", f"{first.n_sentences:,} sentences; {protocol}"])


def _cells(score: TreeScore, labels: Sequence[str]) -> list[str]:
    values = [getattr(score, name) for name in _COLUMNS.values()]
    values += map(score.label_recall.get, labels)
    return ["-" if value is None else f"{value:.2f}" for value in values]


def _system(name: str, gold: list[Bracketing], arguments: argparse.Namespace) -> list[Bracketing]:
    if not Path(name).is_dir():
        return read_trees(input_path(name), encoding=arguments.encoding, bare=arguments.bare)
    trees, missing = trees_for(gold, run_trees(name, None, arguments.samples, arguments.tree))
    if 2 * len(missing) > len(gold):
        raise InputError(
            f"{name} lacks {len(missing):,} of the {len(gold):,} gold sentences, such as that of "
            f"{missing[0].place}. Sample a corpus whose targets include scfg trees words."
        )
    if missing:
        notice(f"{name} lacks {len(missing):,} gold sentences, which are scored with no brackets.")
    return trees
