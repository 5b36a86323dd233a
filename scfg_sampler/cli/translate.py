"""`scfg translate`."""

import argparse
import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import Any, BinaryIO

from scfg_sampler.base.errors import InputError, flag
from scfg_sampler.base.files import lone_returns, without_byte_order_marks
from scfg_sampler.cli.common import notice, print_lines
from scfg_sampler.cli.decoding import add_system_arguments, load_system, system_files
from scfg_sampler.folders.nmt import NeuralFolder
from scfg_sampler.grammar.escaping import escape
from scfg_sampler.pipeline.nmt import load_nmt
from scfg_sampler.storage.outputs import check_output, packing
from scfg_sampler.text.sentences import read_sentences
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.translation.decoder.kbest import KBest, RuleTree
from scfg_sampler.translation.decoder.search import SearchOptions
from scfg_sampler.translator.glossary import read_glossary
from scfg_sampler.translator.translator import Translator

_FORMS = ("explain", "json", "kbest", "derivations")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_system_arguments(parser, SearchOptions.keywords())
    group = parser.add_argument_group("input and output")
    group.add_argument(
        "--input",
        metavar="FILE",
        help="lines of text, or a PO or XLIFF file whose empty entries get drafts "
        "(default: standard input)",
    )
    group.add_argument("--out", metavar="FILE", help="default: standard output")
    group.add_argument(
        "--glossary", metavar="FILE", help="lines of 'source TAB target', always obeyed"
    )
    group.add_argument(
        "--explain", action="store_true", help="show the rules behind each translation"
    )
    group.add_argument("--json", action="store_true", help="the same, as an object on each line")
    group.add_argument(
        "--kbest", type=int, metavar="K", help="write K lines 'id ||| text ||| features ||| total'"
    )
    group.add_argument("--unique", action="store_true", help="with --kbest: no text twice")
    group.add_argument(
        "--derivations", metavar="FILE", help="write each output line's rules there, as JSON"
    )


def run(arguments: argparse.Namespace) -> None:
    from scfg_sampler.text.formats.drafts import is_catalogue  # not needed for --help

    given = arguments.input
    inputs = [*system_files(arguments), arguments.glossary, given or "/dev/stdin"]
    forms = [flag(name) for name in _FORMS if getattr(arguments, name) not in (None, False)]
    if len(forms) > 1 and forms != ["--kbest", "--derivations"]:
        raise InputError(f"give {forms[0]} or {forms[1]}, and not both")
    if arguments.derivations:
        check_output(arguments.derivations, inputs, "derivations")
    if given and is_catalogue(given):
        if forms:
            raise InputError(f"{given} gets only drafts: leave out {' and '.join(forms)}")
        _fill(arguments)
        return
    if arguments.out:
        check_output(arguments.out, inputs)
    lines = read_sentences(given, None) if given else _input_lines()
    with ExitStack() as stack:
        stream = arguments.out and stack.enter_context(packing(arguments.out))
        if _is_neural(arguments):
            print_lines(_translator(arguments)[1](list(lines)), stream)
            return
        if arguments.kbest is not None or arguments.derivations:
            trees = arguments.derivations and stack.enter_context(packing(arguments.derivations))
            _search(arguments, lines, stream, trees)
            return
        translator = _load(arguments)
        texts = translator.translate_all(lines, arguments.threads)
        if arguments.explain or arguments.json:
            found = translator.explain_all(lines, arguments.threads)
            texts = (
                json.dumps(e.to_json(), ensure_ascii=False) if arguments.json else f"{e}\n"
                for e in found
            )
        for text in texts:
            print_lines([text], stream)


def _load(arguments: argparse.Namespace) -> Translator:
    glossary = read_glossary(arguments.glossary) if arguments.glossary else []
    system = load_system(arguments, SearchOptions.keywords())
    return system.translator(glossary, tokenized=arguments.tokenized, on_notice=notice)


def _search(
    arguments: argparse.Namespace,
    lines: Iterable[str],
    stream: BinaryIO | None,
    trees: BinaryIO | None,
) -> None:
    """The lists and derivations of the learned rules alone."""
    if arguments.glossary:
        raise InputError(
            "--kbest and --derivations show the learned rules alone: for --glossary, give --json"
        )
    system = load_system(arguments, SearchOptions.keywords())
    if system.glossary or system.edits[0]:
        notice("Note: these are of the learned rules alone, without the glossary and the edits.")
    decoder = system.decoder(arguments.tokenized, notice)
    k = 1 if arguments.kbest is None else arguments.kbest
    for number, result in enumerate(
        decoder.decode_all(lines, k, arguments.unique, arguments.threads)
    ):
        if arguments.kbest is None:
            print_lines([decoder.write(result)], stream)
        else:
            print_lines(_kbest_lines(number, result, decoder.feature_names), stream)
        if trees:
            _write_derivations(number, result, trees)


def _fill(arguments: argparse.Namespace) -> None:
    from scfg_sampler.text.formats.drafts import fill_drafts

    given, out = arguments.input, arguments.out or "/dev/stdout"
    check_output(out, [*system_files(arguments), arguments.glossary])
    steps, translate = _translator(arguments)
    if not steps.raw:
        raise InputError(
            f"this model would break the placeholders of {given}. Make one with scfg train, and "
            "use it without --tokenized."
        )
    notice(f"Entries filled, and marked for review: {fill_drafts(given, out, translate):,}.")


def _is_neural(arguments: argparse.Namespace) -> bool:
    return arguments.folder is not None and NeuralFolder(arguments.folder).exists()


def _translator(
    arguments: argparse.Namespace,
) -> tuple[TextSteps, Callable[[list[str]], list[str]]]:
    if not _is_neural(arguments):
        own = _load(arguments)
        return own.decoder.steps, lambda texts: list(own.translate_all(texts, arguments.threads))
    for name, value in vars(arguments).items():
        if value and name not in ("folder", "tokenized", "threads", "input", "out", "run", "ranks"):
            raise InputError(
                f"{arguments.folder} holds a neural model, which has no {flag(name)}. "
                "scfg nmt translate has its options."
            )
    model = load_nmt(arguments.folder, threads=arguments.threads)
    steps = TextSteps() if arguments.tokenized else model.steps
    return steps, lambda texts: model.translate(texts, tokenized=arguments.tokenized)


def _input_lines() -> Iterator[str]:
    # A stream of its own: a thread that waits on sys.stdin would hold its lock at exit.
    with open(sys.stdin.fileno(), "rb", closefd=False) as stream:
        for number, line in enumerate(stream, 1):
            if number == 1 and not line.endswith(b"\n") and b"\r" in line.strip():
                raise lone_returns("standard input")
            if number == 1 and b"\0" in line[:4]:
                raise InputError("standard input is UTF-16. Convert it to UTF-8 with iconv.")
            try:
                yield without_byte_order_marks(line).decode()
            except UnicodeDecodeError:
                raise InputError(
                    f"standard input, line {number}: the text is not UTF-8. Unpack it if it is "
                    "compressed, or convert it with iconv."
                ) from None


def _kbest_lines(number: int, result: KBest, names: tuple[str, ...]) -> list[str]:
    lines = []
    texts = map(result.written, range(len(result.scores)))
    for text, values, score in zip(
        texts, result.features.tolist(), result.scores.tolist(), strict=True
    ):
        if "|||" in text:
            text = " ".join(escape(word) if "|||" in word else word for word in text.split(" "))
        features = " ".join(f"{n}={v:.9g}" for n, v in zip(names, values, strict=True) if v)
        lines.append(f"{number} ||| {text} ||| {features} ||| {score:.9g}")
    return lines


def _write_derivations(number: int, result: KBest, stream: BinaryIO) -> None:
    for rank in range(len(result.scores)):
        text = result.written(rank)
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
