"""`scfg export`."""

import argparse

from scfg_sampler.cli.common import notice


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="DIR", help="that of scfg train or scfg experiment")
    add("--out", metavar="FILE", required=True, help="scfg translate takes it in the place of DIR")
    add("--system", metavar="NAME", help="in DIR (default: the best on dev)")
    add("--with-pairs", action="store_true", help="keep the training pairs as stored translations")


def run(arguments: argparse.Namespace) -> None:
    from scfg_sampler.pipeline.handover import export_model  # not needed for --help

    folder, out, system = arguments.folder, arguments.out, arguments.system
    export_model(folder, out, system, with_pairs=arguments.with_pairs, on_notice=notice)
