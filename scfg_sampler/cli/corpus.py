"""The options that name a corpus."""

import argparse

from scfg_sampler.base.errors import InputError
from scfg_sampler.cli.common import notice
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.demo import demo_corpus
from scfg_sampler.corpus.reader import read_bitext, read_corpus

_THREE_FILES = ("source", "target", "alignment")


def add_corpus_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "corpus",
        "Three files, or one bitext; plain or gzipped. With none, a synthetic demo is used.",
    )
    group.add_argument("--source", metavar="F", help="tokenised source text, a sentence a line")
    group.add_argument("--target", metavar="E", help="tokenised target text, a sentence a line")
    group.add_argument("--alignment", metavar="A", help="links i-j: source first, from 0")
    group.add_argument("--bitext", metavar="FILE", help="lines of 'source ||| target ||| links'")
    group.add_argument(
        "--encoding", metavar="NAME", default="utf-8", help="of these files (default: utf-8)"
    )


def corpus_paths(arguments: argparse.Namespace) -> list[str]:
    paths = (getattr(arguments, name) for name in (*_THREE_FILES, "bitext"))
    return [path for path in paths if path is not None]


def names_corpus(arguments: argparse.Namespace) -> bool:
    return bool(corpus_paths(arguments))


def corpus_from_arguments(arguments: argparse.Namespace) -> Corpus:
    paths = {name: getattr(arguments, name) for name in _THREE_FILES}
    missing = [f"--{name}" for name, path in paths.items() if path is None]
    if not names_corpus(arguments):
        notice(
            "No corpus was given, so this uses the built-in demo: synthetic Spanish-English.\n"
            "For your own text, give --source, --target and --alignment, or --bitext."
        )
        corpus = demo_corpus()
    elif arguments.bitext is not None:
        if len(missing) < len(paths):
            raise InputError("give either --bitext, or --source, --target and --alignment")
        corpus = read_bitext(arguments.bitext, encoding=arguments.encoding)
    elif missing:
        raise InputError(f"a corpus in three files also needs {' and '.join(missing)}")
    else:
        corpus = read_corpus(**paths, encoding=arguments.encoding)
    notice(f"Corpus: {len(corpus):,} sentence pairs, {corpus.n_words:,} words.")
    for why, lines in corpus.skipped.items():
        pairs = "pair" if len(lines) == 1 else "pairs"
        notice(f"Skipped {len(lines):,} {why} {pairs}, first at line {lines[0]}.")
    return corpus
