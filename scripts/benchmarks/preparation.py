"""Times the preparation of raw text: as it grows, and as a share of translating.

Larger texts repeat a task's pairs, with a suffix on a tenth of the words so that new words keep
coming.
"""

import argparse
import random
import time
from pathlib import Path

from scfg_sampler import load_model, raw_from_pairs, read_sentences
from scfg_sampler.text.raw.line import Line
from scripts.tables import print_table


def grown(pairs: list[tuple[str, str]], n_pairs: int) -> list[tuple[str, ...]]:
    rng = random.Random(0)

    def varied(line: str) -> str:
        suffix = "".join(rng.choices("aeiklmnostu", k=2))
        return " ".join(
            w + suffix if w.isalpha() and rng.random() < 0.1 else w for w in line.split()
        )

    return [tuple(map(varied, pairs[number % len(pairs)])) for number in range(n_pairs)]


def growth(pairs: list[tuple[str, str]], n_pairs: int) -> list[str]:
    text, start = grown(pairs, n_pairs), time.process_time()
    n_words = raw_from_pairs(text).prepared().n_words
    seconds = time.process_time() - start
    return [f"{n_pairs:,}", f"{seconds:.1f}", f"{1e6 * seconds / n_words:.1f}"]


def share(folder: Path, sources: list[str]) -> list[str]:
    """The same lines are read and written again by fresh steps, with no search between."""
    decoder, steps = load_model(folder).decoder(), load_model(folder).steps.raw
    start = time.process_time()
    lists = list(decoder.decode_all(sources, threads=1))
    list(map(decoder.write, lists))
    whole, start = time.process_time() - start, time.process_time()
    for source, best in zip(sources, lists, strict=True):
        line = Line(source, steps)
        line.parts = best.line.parts
        line.write(best.outputs(0))
    own = time.process_time() - start
    return [f"{whole:.2f}", f"{own:.2f}", f"{own / whole:.1%}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path)
    parser.add_argument("--sizes", type=int, nargs="*", default=[2500, 25_000, 250_000])
    parser.add_argument("--model", type=Path, nargs=2, metavar=("DIR", "TEXT"))
    arguments = parser.parse_args()
    if arguments.model:
        row = share(arguments.model[0], read_sentences(arguments.model[1]))
        print_table("Translating", ["CPU s", "of which preparation", "share"], [row])
    pairs = list(zip(*map(read_sentences, (arguments.source, arguments.target)), strict=True))
    rows = (growth(pairs, size) for size in arguments.sizes)
    print_table("Cleaning, fitting and tokenising", ["pairs", "CPU s", "µs a token"], rows)


if __name__ == "__main__":
    main()
