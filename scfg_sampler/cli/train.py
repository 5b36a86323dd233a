"""`scfg train`."""

import argparse

from scfg_sampler.cli.corpus import add_raw_arguments
from scfg_sampler.cli.experiment import add_experiment_arguments, carry_out


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [FILE ... | --source F --target E] [--out DIR] [options]"
    add_raw_arguments(parser)
    of_sets = "With no dev set, one is held out to tune on, and is learned from afterwards."
    add_experiment_arguments(parser, of_sets, without=("systems", "hiero"))
    parser.add_argument("--glossary", metavar="FILE", help="terms for the model to keep and obey")


def run(arguments: argparse.Namespace) -> None:
    from scfg_sampler.pipeline.handover import store_glossary  # not needed for --help
    from scfg_sampler.pipeline.training import train
    from scfg_sampler.translator.glossary import read_glossary

    entries = arguments.glossary and read_glossary(arguments.glossary)
    experiment = carry_out(train, arguments)
    if entries:
        store_glossary(experiment.folder, entries)
