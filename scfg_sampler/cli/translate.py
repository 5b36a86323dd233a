"""`scfg translate`."""

import argparse
import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any, BinaryIO

from scfg_sampler.base.errors import InputError, flag
from scfg_sampler.base.files import lone_returns, without_byte_order_marks
from scfg_sampler.cli.common import print_lines
from scfg_sampler.cli.decoding import add_system_arguments, load_decoder, system_files
from scfg_sampler.folders.nmt import NeuralFolder
from scfg_sampler.grammar.escaping import escape
from scfg_sampler.pipeline.nmt import load_nmt
from scfg_sampler.storage.outputs import check_output, packing
from scfg_sampler.translation.decoder.kbest import KBest, RuleTree
from scfg_sampler.translation.decoder.search import SearchOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_system_arguments(parser, SearchOptions.keywords())
    group = parser.add_argument_group("output")
    group.add_argument(
        "--kbest", type=int, metavar="K", help="write K lines 'id ||| text ||| features ||| total'"
    )
    group.add_argument("--unique", action="store_true", help="with --kbest: no text twice")
    group.add_argument(
        "--derivations", metavar="FILE", help="write each output line's rules there, as JSON"
    )


def run(arguments: argparse.Namespace) -> None:
    if arguments.folder is not None and NeuralFolder(arguments.folder).exists():
        _translate_with_network(arguments)
        return
    if arguments.derivations:
        check_output(arguments.derivations, [*system_files(arguments), "/dev/stdin"], "derivations")
    decoder = load_decoder(arguments, SearchOptions.keywords())
    k = 1 if arguments.kbest is None else arguments.kbest
    with ExitStack() as stack:
        trees = arguments.derivations and stack.enter_context(packing(arguments.derivations))
        results = decoder.decode_all(_input_lines(), k, arguments.unique, arguments.threads)
        for number, result in enumerate(results):
            if arguments.kbest is None:
                lines = [decoder.write(result)]
            else:
                lines = _kbest_lines(number, result, decoder.feature_names)
            print_lines(lines)
            if trees:
                _write_derivations(number, result, trees)


def _translate_with_network(arguments: argparse.Namespace) -> None:
    for name, value in vars(arguments).items():
        if value and name not in ("folder", "tokenized", "threads", "run", "ranks"):
            raise InputError(
                f"{arguments.folder} holds a neural model, which has no {flag(name)}. "
                "scfg nmt translate has its options."
            )
    model = load_nmt(arguments.folder, threads=arguments.threads)
    print_lines(model.translate(list(_input_lines()), tokenized=arguments.tokenized))


def _input_lines() -> Iterator[str]:
    # A stream of its own: a thread that waits on sys.stdin would hold its lock at exit.
    with open(sys.stdin.fileno(), "rb", closefd=False) as stream:
        for number, line in enumerate(stream, 1):
            if number == 1 and not line.endswith(b"\n") and b"\r" in line.strip():
                raise lone_returns("standard input")
            try:
                yield without_byte_order_marks(line).decode()
            except UnicodeDecodeError:
                raise InputError(
                    f"standard input, line {number}: the text is not UTF-8. Unpack it if it is "
                    "compressed, or convert it with iconv."
                ) from None


def _kbest_lines(number: int, result: KBest, names: tuple[str, ...]) -> list[str]:
    lines = []
    for text, values, score in zip(
        result.texts, result.features.tolist(), result.scores.tolist(), strict=True
    ):
        if "|||" in text:
            text = " ".join(escape(word) if "|||" in word else word for word in text.split(" "))
        features = " ".join(f"{n}={v:.9g}" for n, v in zip(names, values, strict=True) if v)
        lines.append(f"{number} ||| {text} ||| {features} ||| {score:.9g}")
    return lines


def _write_derivations(number: int, result: KBest, stream: BinaryIO) -> None:
    for rank, text in enumerate(result.texts):
        record = {"id": number, "text": text, "trees": [*map(_to_json, result.derivation(rank))]}
        stream.write(json.dumps(record, ensure_ascii=False).encode() + b"\n")


def _to_json(tree: RuleTree) -> dict[str, Any]:
    return {
        "span": [tree.start, tree.end],
        "head": tree.rule.head,
        "source": tree.rule.source,
        "target": tree.rule.target,
        "children": [*map(_to_json, tree.children)],
    }
