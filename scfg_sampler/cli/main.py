"""The entry points `scfg` and `scfg-sample`."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from scfg_sampler.base.errors import InputError
from scfg_sampler.cli.common import notice

# Each is a module here, with add_arguments(parser) and run(arguments).
COMMANDS = {
    "sample": "Sample a grammar from word-aligned text.",
    "hiero": "Extract a grammar with Chiang's heuristic.",
    "grammar": "Write a grammar for cdec, Moses or Joshua.",
    "lm": "Estimate an n-gram language model.",
    "translate": "Translate standard input to standard output.",
    "tune": "Tune feature weights on a dev set.",
    "score": "Score translations with BLEU, chrF and TER.",
    "experiment": "Go from a corpus to tuned systems and a table of their BLEU.",
}


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(
        prog="scfg", description="Learn a translation grammar from word-aligned text."
    )
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        # Only the chosen command is imported, which keeps the start quick.
        if name in argv[:1]:
            module = import_module(f"scfg_sampler.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run, prog=command.prog)
    arguments = parser.parse_args(argv)
    try:
        arguments.run(arguments)
    except InputError as error:
        notice(f"{arguments.prog}: error: {error}")
        return 2
    except (OSError, MemoryError) as error:
        notice(f"{arguments.prog}: error: {str(error) or 'out of memory'}")
        return 1
    except KeyboardInterrupt:
        notice(f"{arguments.prog}: interrupted")
        return 130
    return 0


def sample_main() -> int:
    return main(["sample", *sys.argv[1:]])
