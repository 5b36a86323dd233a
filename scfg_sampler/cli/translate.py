"""`scfg translate`."""

import argparse
import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any, BinaryIO

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import lone_returns
from scfg_sampler.cli.common import notice
from scfg_sampler.cli.decoding import (
    add_model_arguments,
    add_search_arguments,
    decoder_from_arguments,
    model_files,
)
from scfg_sampler.grammar.escaping import escape
from scfg_sampler.pipeline.system import find_model
from scfg_sampler.storage.outputs import check_output, replacing
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.translation.decoder.decoder import SearchOptions
from scfg_sampler.translation.decoder.kbest import KBest, RuleTree


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    add_tokenized_argument(parser)
    add_search_arguments(parser, SearchOptions())
    group = parser.add_argument_group("output")
    group.add_argument(
        "--kbest", type=int, metavar="K", help="write K lines 'id ||| text ||| features ||| total'"
    )
    group.add_argument("--unique", action="store_true", help="with --kbest: no text twice")
    group.add_argument(
        "--derivations", metavar="FILE", help="write each output line's rules there, as JSON"
    )


def add_tokenized_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--tokenized",
        action="store_true",
        help="text is in the model's tokens: skip the --tokenize and --lowercase of DIR",
    )


def model_steps(arguments: argparse.Namespace) -> TextSteps:
    if arguments.folder is None or arguments.tokenized:
        return TextSteps()
    if steps := find_model(arguments.folder, arguments.system).steps:
        notice(f"The text is {steps} first, as the model's corpus was.")
    return steps


def run(arguments: argparse.Namespace) -> None:
    if arguments.derivations:
        inputs = [*model_files(arguments), "/dev/stdin"]
        check_output(arguments.derivations, inputs, "derivations")
    decoder = decoder_from_arguments(arguments)
    steps = model_steps(arguments)
    sentences = map(steps.source.apply, _input_lines())
    k = 1 if arguments.kbest is None else arguments.kbest
    with ExitStack() as stack:
        trees = arguments.derivations and stack.enter_context(replacing(arguments.derivations))
        results = decoder.decode_all(sentences, k, arguments.unique, arguments.threads)
        for number, result in enumerate(results):
            if arguments.kbest is None:
                lines = [steps.target.detokenize(result.texts[0])]
            else:
                lines = _kbest_lines(number, result, decoder.feature_names)
            sys.stdout.buffer.write("".join(f"{line}\n" for line in lines).encode())
            sys.stdout.buffer.flush()
            if trees:
                _write_derivations(number, result, trees)


def _input_lines() -> Iterator[str]:
    # A stream of its own: a thread that waits on sys.stdin would hold its lock at exit.
    with open(sys.stdin.fileno(), "rb", closefd=False) as stream:
        for number, line in enumerate(stream, 1):
            if number == 1 and not line.endswith(b"\n") and b"\r" in line.strip():
                raise lone_returns("standard input")
            try:
                yield line.decode("utf-8-sig")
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
