"""`scfg align`."""

import argparse

from scfg_sampler.base.errors import InputError
from scfg_sampler.cli.aligning import (
    add_aligning_arguments,
    aligner_options,
    text_steps,
)
from scfg_sampler.cli.common import (
    add_encoding_argument,
    notice,
)
from scfg_sampler.cli.corpus import aligned, describe_corpus
from scfg_sampler.corpus.unaligned import LINK_FORMATS, read_unaligned, write_links
from scfg_sampler.storage.outputs import check_output
from scfg_sampler.text.options import MAX_ALIGNED_WORDS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("text", "Two files, or a bitext; plain, compressed or piped.")
    group.add_argument("--source", metavar="F", help="source text, a sentence a line")
    group.add_argument("--target", metavar="E", help="target text, a sentence a line")
    group.add_argument(
        "--bitext", metavar="FILE", help="lines of 'source ||| target', or with tabs"
    )
    add_encoding_argument(group)
    group.add_argument(
        "--skip-long",
        action="store_true",
        help=f"leave pairs with a side of over {MAX_ALIGNED_WORDS:,} words blank, rather than stop",
    )
    add_aligning_arguments(parser)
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
    steps = text_steps(arguments)
    aligner_options(arguments)  # checked before any file is read
    sides = [path for path in (arguments.source, arguments.target) if path is not None]
    if len(sides) != (2 if arguments.bitext is None else 0):
        raise InputError("give either --bitext, or --source and --target")
    paths = sides or [arguments.bitext]
    check_output(arguments.out, paths)
    text = read_unaligned(
        *paths,
        tokenize=steps.tokenize,
        lowercase=steps.lowercase,
        encoding=arguments.encoding,
        skip_long=arguments.skip_long,
    )
    describe_corpus(text.pairs)
    corpus = aligned(text, arguments)
    # Links alone would be taken for links of the raw text.
    format = arguments.format or ("bitext" if steps.tokenize else "links")
    write_links(corpus, arguments.out, format, text)
    notice(
        f"Wrote {len(corpus.links.values):,} links for {len(corpus):,} pairs to {arguments.out}."
    )
