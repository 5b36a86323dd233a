"""`scfg report`."""

import argparse

from scfg_sampler.cli.common import notice
from scfg_sampler.pipeline.reporting import DEFAULT_MEGABYTES, REPORT, write_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="DIR", help="a run's folder, finished or not, or an experiment's")
    add("--out", metavar="FILE", help=f"default: DIR/{REPORT}")
    add(
        "--max-megabytes",
        type=float,
        default=DEFAULT_MEGABYTES,
        metavar="N",
        help="the page holds as many rules and sentences as fit (default: %(default)g)",
    )


def run(arguments: argparse.Namespace) -> None:
    path = write_report(arguments.folder, arguments.out, max_megabytes=arguments.max_megabytes)
    notice(f"The report is in {path}. Open it in a browser.")
