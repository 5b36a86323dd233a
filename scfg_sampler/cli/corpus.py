"""The options that name a corpus."""

import argparse
from contextlib import closing
from dataclasses import asdict, fields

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
from scfg_sampler.cli.progress import AligningBar
from scfg_sampler.corpus.corpus import Corpus, lowercase_corpus
from scfg_sampler.corpus.demo import demo_corpus
from scfg_sampler.corpus.formats.parallel import ParallelText
from scfg_sampler.corpus.formats.reader import (
    link_text,
    read_bitext,
    read_corpus,
    read_joined,
    read_sides,
)
from scfg_sampler.corpus.options import LINK_ORDERS, CorpusOptions
from scfg_sampler.corpus.unaligned import UnalignedText, align, prepare_text
from scfg_sampler.text.options import MAX_WORDS

_SIDES = ("source", "target")
_FILES = (*_SIDES, "alignment", "reverse_alignment", "bitext")


def add_corpus_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "corpus",
        "Three files, or a bitext; plain, compressed or piped. With none, a synthetic demo runs.",
    )
    group.add_argument("--source", metavar="F", help="source text, a sentence a line")
    group.add_argument("--target", metavar="E", help="target text, a sentence a line")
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
    add_encoding_argument(group)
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
        choices=("keep", "drop"),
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
    add_aligning_arguments(parser)


def corpus_options(arguments: argparse.Namespace) -> CorpusOptions:
    return CorpusOptions(**{f.name: getattr(arguments, f.name) for f in fields(CorpusOptions)})


def corpus_paths(arguments: argparse.Namespace) -> list[str]:
    paths = (getattr(arguments, name) for name in _FILES)
    return [path for path in paths if path is not None]


def names_corpus(arguments: argparse.Namespace) -> bool:
    return bool(corpus_paths(arguments))


def corpus_from_arguments(arguments: argparse.Namespace) -> Corpus:
    """Aligns the text if it has no links."""
    given = corpus_or_text(arguments)
    return given if isinstance(given, Corpus) else aligned(given, arguments)


def corpus_or_text(arguments: argparse.Namespace) -> Corpus | UnalignedText:
    steps, for_aligner = text_steps(arguments), aligner_options(arguments)
    if names_corpus(arguments):
        given = _read(arguments)
    else:
        notice(
            "No corpus was given, so this uses the built-in demo: synthetic Spanish-English.\n"
            "For your own text, give --source and --target, or --bitext, and any --alignment."
        )
        given = demo_corpus()
    if isinstance(given, ParallelText):
        text = prepare_text(given, steps, corpus_options(arguments))
        describe_corpus(text.pairs)
        return text
    if steps.tokenize:
        raise InputError(
            "the corpus has links, and --tokenize would shift them. Leave it out, or give the "
            "text alone to have it aligned anew."
        )
    if for_aligner:
        raise InputError(f"the corpus has links already, so leave out --align-{min(for_aligner)}")
    describe_corpus(given)
    return lowercase_corpus(given) if steps.lowercase else given


def aligned(text: UnalignedText, arguments: argparse.Namespace) -> Corpus:
    notice("Aligning the words.")
    with closing(AligningBar()) as aligning:
        corpus = align(text, on_sweep=aligning.show, **aligner_options(arguments))
    if unlinked := corpus.skipped.get("unlinked"):
        _report_skipped("unlinked", unlinked)
    return corpus


def describe_corpus(corpus: Corpus) -> None:
    notice(f"Corpus: {len(corpus):,} sentence pairs, {corpus.n_words:,} words.")
    for why, lines in corpus.skipped.items():
        _report_skipped(why, lines)
    for note in corpus.notes:
        notice(f"Note: {note}")


def _report_skipped(why: str, lines: list[int]) -> None:
    pairs = "pair" if len(lines) == 1 else "pairs"
    notice(f"Skipped {len(lines):,} {why} {pairs}, first at line {lines[0]}.")


def _read(arguments: argparse.Namespace) -> Corpus | ParallelText:
    options = corpus_options(arguments)
    alignment, reverse = arguments.alignment, arguments.reverse_alignment
    sides = [path for path in (arguments.source, arguments.target) if path is not None]
    if arguments.bitext is not None:
        if sides:
            raise InputError("give either --bitext, or --source and --target")
        text = read_joined(arguments.bitext, options.encoding)
        if text.links or alignment is not None:
            return link_text(text, alignment, reverse, options)
    elif alignment is not None and not sides:  # an A3 file holds its own text
        return read_bitext(alignment, None, reverse, **asdict(options))
    elif missing := [f"--{side}" for side in _SIDES if getattr(arguments, side) is None]:
        raise InputError(f"the corpus also needs {' and '.join(missing)}")
    elif alignment is not None:
        return read_corpus(sides[0], sides[1], alignment, reverse, **asdict(options))
    else:
        text = read_sides(sides[0], sides[1], options.encoding)
    if reverse is not None:
        raise InputError("--reverse-alignment needs --alignment, the links of the first direction")
    return text
