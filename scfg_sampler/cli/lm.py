"""`scfg lm`."""

import argparse

from scfg_sampler.cli.common import (
    add_encoding_argument,
    notice,
)
from scfg_sampler.storage.outputs import check_output
from scfg_sampler.translation.lm.arpa import write_arpa
from scfg_sampler.translation.lm.kneser_ney import DEFAULT_ORDER, estimate_lm


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "texts", metavar="TEXT", nargs="+", help="tokenised, a sentence a line; plain or gzipped"
    )
    parser.add_argument(
        "--order",
        metavar="N",
        type=int,
        default=DEFAULT_ORDER,
        help="the length of the longest n-grams (default: %(default)s)",
    )
    parser.add_argument(
        "--out",
        metavar="FILE",
        default="/dev/stdout",
        help="the ARPA file, compressed if it ends in .gz (default: standard output)",
    )
    add_encoding_argument(parser)


def run(arguments: argparse.Namespace) -> None:
    check_output(arguments.out, arguments.texts)
    model = estimate_lm(
        *arguments.texts, order=arguments.order, encoding=arguments.encoding, on_notice=notice
    )
    write_arpa(model, arguments.out)
    sizes = (f"{len(ngrams.words):,} {n}-grams" for n, ngrams in enumerate(model.orders, 1))
    notice(f"Wrote {', '.join(sizes)} to {arguments.out}.")
