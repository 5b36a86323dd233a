"""`scfg hiero`."""

import argparse
from contextlib import closing

from scfg_sampler.cli.common import notice
from scfg_sampler.cli.corpus import add_corpus_arguments, corpus_files
from scfg_sampler.cli.grammar import add_export_arguments, export_of, report
from scfg_sampler.cli.options import add_options, given_options
from scfg_sampler.cli.progress import AligningBar
from scfg_sampler.grammar.hiero import HieroSettings, extract_hiero


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser)
    add_export_arguments(parser)
    group = parser.add_argument_group("extraction and pruning", "An option amends the preset.")
    add_options(group, HieroSettings.keywords())


def run(arguments: argparse.Namespace) -> None:
    settings = HieroSettings(**given_options(arguments, HieroSettings.keywords()))
    files, export = corpus_files(arguments), export_of(arguments)
    export.check(files.paths)
    with closing(AligningBar()) as bar:
        corpus = files.read_aligned(notice, bar.show)
    report(export, export.write(extract_hiero(corpus, settings=settings), corpus.steps))
