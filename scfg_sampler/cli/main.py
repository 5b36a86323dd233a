"""The entry points `scfg` and `scfg-sample`."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from importlib import import_module

from scfg_sampler.base.errors import InputError, naming_options
from scfg_sampler.base.signals import Stopped
from scfg_sampler.cli.common import notice
from scfg_sampler.sampling.launcher import launched_ranks
from scfg_sampler.sampling.ranks import Ranks

# Each is a module here, with add_arguments(parser) and run(arguments). If the first returns
# actions, each of those has a run of its own.
COMMANDS = {
    "train": "Go from raw text or a translation memory to a model that translates.",
    "update": "Teach a model new or corrected pairs.",
    "export": "Write a model as one small file.",
    "sample": "Sample a grammar from word-aligned text.",
    "align": "Make word links for parallel text.",
    "tokenize": "Tokenise text as a model or --tokenize does, or detokenise it.",
    "plot": "Plot runs together, and tell whether seeds have converged.",
    "show": "Print the top rules, or one sentence's derivation or forest.",
    "report": "Write one HTML page about a run or an experiment.",
    "hiero": "Extract a grammar with Chiang's heuristic.",
    "grammar": "Write a grammar for cdec, Moses or Joshua.",
    "lm": "Estimate an n-gram language model.",
    "translate": "Translate standard input, or fill in a PO or XLIFF file.",
    "tune": "Tune feature weights on a dev set.",
    "score": "Score translations with BLEU, chrF and TER.",
    "experiment": "Go from a corpus to tuned systems and a table of their BLEU.",
    "trees": "Score constituency trees against a treebank.",
    "nmt": "Train neural decoders with latent trees; translate and parse with them.",
}
_PARALLEL_COMMANDS = ("sample", "experiment", "train")


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    _open_standard_streams()
    prog = " ".join(["scfg", *argv[:1]])
    # The ranks outlive the handlers below, so that the message comes before any abort.
    with ExitStack() as stack:
        try:
            stack.enter_context(naming_options(as_flags=True))
            is_parallel = any(name in argv[:1] for name in _PARALLEL_COMMANDS)
            is_parallel &= {"-h", "--help"}.isdisjoint(argv)
            ranks = stack.enter_context(launched_ranks()) if is_parallel else Ranks()
            arguments = _parse(argv)
            arguments.ranks = ranks
            arguments.run(arguments)
        except InputError as error:
            notice(f"{prog}: error: {error}")
            return 2
        except BrokenPipeError:
            # The reader has gone, as `head` does. Python would report it again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 128 + signal.SIGPIPE
        except (OSError, MemoryError) as error:
            notice(f"{prog}: error: {str(error) or 'out of memory'}")
            return 1
        except KeyboardInterrupt as stop:
            notice(f"{prog}: {str(stop) or 'interrupted'}")
            return 128 + (stop.signal_number if isinstance(stop, Stopped) else signal.SIGINT)
    return 0


def sample_main() -> int:
    return main(["sample", *sys.argv[1:]])


def _open_standard_streams() -> None:
    """Fills the place of one that the shell has closed, which an output file would else take."""
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is None:
            # Only notices may vanish. Reading the input or writing a result must still fail.
            null = os.open(os.devnull, os.O_RDONLY if name == "stdout" else os.O_WRONLY)
            setattr(sys, name, open(os.dup2(null, number), "w" if number else "r"))  # noqa: PTH123, SIM115


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scfg", description="Learn a translation grammar from word-aligned text."
    )
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
    if not argv or argv[0] not in COMMANDS:
        return parser.parse_args(argv)
    # Only the chosen command is imported, which keeps the start quick.
    name, *rest = argv
    module, command = import_module(f"scfg_sampler.cli.{name}"), commands.choices[name]
    if actions := module.add_arguments(command):
        if (action := next((word for word in rest if word in actions), None)) is None:
            return parser.parse_args(argv)
        rest.remove(action)
        command = actions[action]
    else:
        command.set_defaults(run=module.run)
    # The innermost parser alone, since only one without subcommands lets options stand anywhere.
    arguments: argparse.Namespace = command.parse_intermixed_args(rest)
    return arguments
