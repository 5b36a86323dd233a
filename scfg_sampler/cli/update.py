"""`scfg update`."""

import argparse
from shlex import quote

from scfg_sampler.base.errors import InputError
from scfg_sampler.cli.common import notice
from scfg_sampler.cli.corpus import add_raw_file_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s DIR [FILE ... | --source F --target E | --undo] [options]"
    parser.add_argument("folder", metavar="DIR", help="a model of scfg train")
    parser.add_argument("--undo", action="store_true", help="take back the last update")
    add_raw_file_arguments(parser.add_argument_group("new or corrected pairs"))


def run(arguments: argparse.Namespace) -> None:
    from scfg_sampler.corpus.formats.raw import read_raw  # not needed for --help
    from scfg_sampler.pipeline.update.update import undo_update, update

    if arguments.undo:
        if arguments.files or arguments.source or arguments.target:
            raise InputError("--undo takes no pairs: give it alone")
        notice(f"Update {undo_update(arguments.folder)} is undone.")
        return
    names = ("source", "target", "languages", "columns", "encoding", "swap_sides")
    given = {name: value for name in names if (value := getattr(arguments, name, None))}
    text = read_raw(*arguments.files, **given, may_be_empty=True)
    for message in (*text.describe_left_out(), *(f"Note: {note}" for note in text.notes)):
        notice(message)
    done = update(arguments.folder, text, on_notice=notice)
    notice(
        f"Update {done.number}. Pairs stored as corrections: {done.n_corrections:,}. New words: "
        f"{done.n_new_words:,}. Rules: {done.n_rules:,}, from {done.n_rules_before:,}.\n"
        f"To take it back: scfg update {quote(arguments.folder)} --undo"
    )
