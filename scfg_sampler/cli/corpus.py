"""The options that name a corpus."""

import argparse
from dataclasses import asdict, fields

from scfg_sampler.base.errors import InputError
from scfg_sampler.cli.common import notice
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.demo import demo_corpus
from scfg_sampler.corpus.options import LINK_ORDERS, MAX_WORDS, POSSIBLE_LINKS, CorpusOptions
from scfg_sampler.corpus.reader import read_bitext, read_corpus

_THREE_FILES = ("source", "target", "alignment")
_FILES = (*_THREE_FILES, "reverse_alignment", "bitext")


def add_corpus_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "corpus",
        "Three files, or a bitext; plain, compressed or piped. With none, a synthetic demo runs.",
    )
    group.add_argument("--source", metavar="F", help="tokenised source text, a sentence a line")
    group.add_argument("--target", metavar="E", help="tokenised target text, a sentence a line")
    group.add_argument("--alignment", metavar="A", help="links: Pharaoh i-j, NAACL or GIZA++ A3")
    group.add_argument(
        "--reverse-alignment",
        metavar="A",
        help="the other direction's links, to join with the first by grow-diag-final-and",
    )
    group.add_argument(
        "--bitext",
        metavar="FILE",
        help="lines of 'source ||| target ||| links', or with tabs, or without the links; "
        "a comtrans or GIZA++ A3 file",
    )
    group.add_argument(
        "--encoding", metavar="NAME", default="utf-8", help="of these files (default: utf-8)"
    )
    group.add_argument(
        "--links-from",
        type=int,
        choices=(0, 1),
        help="the position of a sentence's first word (default: 0, but 1 in NAACL)",
    )
    group.add_argument(
        "--link-order", choices=LINK_ORDERS, help="what i and j are (default: source-target)"
    )
    group.add_argument(
        "--reverse-link-order", choices=LINK_ORDERS, help="the same for --reverse-alignment"
    )
    group.add_argument(
        "--possible-links",
        choices=POSSIBLE_LINKS,
        default=CorpusOptions.possible_links,
        help="links marked ?, p or P (default: %(default)s)",
    )
    group.add_argument(
        "--skip-long",
        action="store_true",
        help=f"skip and count pairs with a side of over {MAX_WORDS:,} words, rather than stop",
    )
    group.add_argument(
        "--swap-sides", action="store_true", help="learn from the files' target to their source"
    )


def corpus_options(arguments: argparse.Namespace) -> CorpusOptions:
    return CorpusOptions(**{f.name: getattr(arguments, f.name) for f in fields(CorpusOptions)})


def corpus_paths(arguments: argparse.Namespace) -> list[str]:
    paths = (getattr(arguments, name) for name in _FILES)
    return [path for path in paths if path is not None]


def names_corpus(arguments: argparse.Namespace) -> bool:
    return bool(corpus_paths(arguments))


def corpus_from_arguments(arguments: argparse.Namespace) -> Corpus:
    if names_corpus(arguments):
        corpus = _read(arguments)
    else:
        notice(
            "No corpus was given, so this uses the built-in demo: synthetic Spanish-English.\n"
            "For your own text, give --source, --target and --alignment, or --bitext."
        )
        corpus = demo_corpus()
    notice(f"Corpus: {len(corpus):,} sentence pairs, {corpus.n_words:,} words.")
    for why, lines in corpus.skipped.items():
        pairs = "pair" if len(lines) == 1 else "pairs"
        notice(f"Skipped {len(lines):,} {why} {pairs}, first at line {lines[0]}.")
    for note in corpus.notes:
        notice(f"Note: {note}")
    return corpus


def _read(arguments: argparse.Namespace) -> Corpus:
    options = asdict(corpus_options(arguments))
    alignment, reverse = arguments.alignment, arguments.reverse_alignment
    names_side = arguments.source is not None or arguments.target is not None
    if arguments.bitext is not None:
        if names_side:
            raise InputError("give either --bitext, or --source and --target")
        return read_bitext(arguments.bitext, alignment, reverse, **options)
    if alignment is not None and not names_side:  # an A3 file holds its own text
        return read_bitext(alignment, None, reverse, **options)
    if missing := [f"--{name}" for name in _THREE_FILES if getattr(arguments, name) is None]:
        raise InputError(f"a corpus in three files also needs {' and '.join(missing)}")
    return read_corpus(arguments.source, arguments.target, alignment, reverse, **options)
