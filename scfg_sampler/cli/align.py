"""`scfg align`."""

import argparse
from contextlib import closing

from scfg_sampler.cli.common import notice
from scfg_sampler.cli.corpus import add_corpus_arguments, corpus_files
from scfg_sampler.cli.progress import AligningBar
from scfg_sampler.corpus.formats.writer import LINK_FORMATS, write_links
from scfg_sampler.storage.outputs import check_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser, with_links=False)
    group = parser.add_argument_group("output", "A line for each pair.")
    group.add_argument(
        "--format",
        choices=LINK_FORMATS,
        help="i-j, or 'source ||| target ||| i-j' (default: links, but bitext with --tokenize)",
    )
    group.add_argument(
        "--out", metavar="FILE", default="/dev/stdout", help="default: standard output"
    )


def run(arguments: argparse.Namespace) -> None:
    files = corpus_files(arguments)
    check_output(arguments.out, files.paths)
    text = files.read_text(notice)
    with closing(AligningBar()) as bar:
        corpus = files.align(text, notice, bar.show)
    write_links(corpus, arguments.out, arguments.format, text)
    notice(
        f"Wrote {len(corpus.links.values):,} links for {len(corpus):,} pairs to {arguments.out}."
    )
