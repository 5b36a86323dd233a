"""`scfg score`."""

import argparse
import json
from dataclasses import asdict

from scfg_sampler.cli.common import add_encoding_argument, check_distinct, input_path, table_lines
from scfg_sampler.cli.options import add_options, given_options
from scfg_sampler.text.references import read_parallel
from scfg_sampler.translation.metrics.scoring import Score, compare, score
from scfg_sampler.translation.metrics.settings import CompareSettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s SYSTEM [SYSTEM ...] --references REF [REF ...] [options]"
    add = parser.add_argument
    add(
        "systems",
        nargs="+",
        metavar="SYSTEM",
        help="translations, a sentence a line, or - for standard input; "
        "each after the first is tested against the first",
    )
    add(
        "--references",
        "-r",
        nargs="+",
        action="extend",
        required=True,
        metavar="REF",
        help="one file for each reference translation",
    )
    add_options(parser, CompareSettings.keywords())
    add("--json", action="store_true", help="print JSON, with unrounded figures")
    add_encoding_argument(parser)


def run(arguments: argparse.Namespace) -> None:
    names = arguments.systems
    check_distinct(names)
    settings = CompareSettings(**given_options(arguments, CompareSettings.keywords()))
    texts = read_parallel([*map(input_path, names), *arguments.references], arguments.encoding)
    systems, references = dict(zip(names, texts, strict=False)), texts[len(names) :]
    if len(names) == 1:
        scores = {names[0]: score(texts[0], references, settings=settings)}
    else:
        scores = compare(systems, references, settings=settings)

    first = scores[names[0]].values()
    if arguments.json:
        print(json.dumps(scores, default=asdict, indent=2))
        return
    print("\n".join([each.details for each in first] if len(names) == 1 else _table(scores)))
    print("", *(f"{each.name}|{each.signature}" for each in first), sep="\n")


def _table(scores: dict[str, dict[str, Score]]) -> list[str]:
    rows = [["system"]]
    for each in next(iter(scores.values())).values():
        rows[0] += [each.name, "p"]
    for name, by_metric in scores.items():
        rows.append([name])
        for each in by_metric.values():
            p_value = "-" if each.p_value is None else f"{each.p_value:.4f}"
            interval = "" if each.interval is None else f" ± {each.interval:.2f}"
            rows[-1] += [f"{each.value:.2f}{interval}", p_value]
    return table_lines(rows)
