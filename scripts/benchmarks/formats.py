"""Times writing and loading a Hiero grammar in each format, and prints the figures as they come."""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from scfg_sampler import read_corpus
from scfg_sampler.grammar.formats import FORMATS, load_grammar, write_grammar
from scfg_sampler.grammar.hiero import extract_hiero
from scfg_sampler.grammar.selection import filter_rules, limit_rules
from scfg_sampler.text.sentences import read_sentences
from scripts.corpora import add_data_argument, training_files
from scripts.processes import measure


def timed(label: str, function: Callable[..., object], *arguments: object) -> None:
    start = time.process_time()
    function(*arguments)
    print(f"{label:32} {time.process_time() - start:6.2f} CPU s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", default="multi30k-de-en")
    parser.add_argument("--cdec", metavar="BINARY", help="also time cdec's own loading")
    add_data_argument(parser)
    arguments = parser.parse_args()
    corpus = read_corpus(*training_files(arguments.data, arguments.corpus))
    grammar = extract_hiero(corpus, preset="tight")
    print(f"{arguments.corpus}: {len(grammar):,} rules")
    language = arguments.corpus.split("-")[1]
    test = read_sentences(next((arguments.data / arguments.corpus).glob(f"test.{language}*")))
    timed("cut to a tenth", limit_rules, grammar, len(grammar) // 10)
    timed(f"filter to {len(test):,} sentences", filter_rules, grammar, test)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"XDG_CACHE_HOME": scratch, "SCFG_CACHE_MB": "0"}
        path = Path(scratch, "grammar")
        for format in FORMATS:
            timed(f"write {format}", write_grammar, grammar, path, format)
            timed(f"load {format}", load_grammar, path, format)
        path = path.with_suffix(".gz")
        timed("write cdec, gzipped", write_grammar, grammar, path)
        del os.environ["SCFG_CACHE_MB"]
        timed("load that, and cache it", load_grammar, path)
        timed("load it again", load_grammar, path)
        if arguments.cdec:
            command = [arguments.cdec, "--formalism=scfg", f"--grammar={path}"]
            usage = measure(command, stdin=subprocess.DEVNULL)
            print(f"{'cdec loads it':32} {usage.cpu_seconds:6.2f} CPU s")


if __name__ == "__main__":
    main()
