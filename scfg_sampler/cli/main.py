"""The entry points `scfg` and `scfg-sample`."""

import argparse
import sys
from collections.abc import Sequence

from scfg_sampler.base.errors import InputError
from scfg_sampler.cli import sample
from scfg_sampler.cli.common import notice

# Each module has a one-line docstring, add_arguments(parser) and run(arguments).
COMMANDS = {"sample": sample}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="scfg", description="Learn a translation grammar from word-aligned text."
    )
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name, module in COMMANDS.items():
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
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
