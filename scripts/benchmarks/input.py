"""Times the reading of one corpus in each format, and of sentences at the limit on length."""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterable
from itertools import product
from pathlib import Path

from scfg_sampler import Corpus, read_bitext, read_corpus
from scfg_sampler.text.options import MAX_WORDS
from scripts.corpora import add_data_argument, training_files


def pharaoh(links: Iterable[tuple[int, int]]) -> str:
    return " ".join([f"{i}-{j}" for i, j in links])


def write_formats(corpus: Corpus, folder: Path) -> None:
    texts: dict[str, list[str]] = {}
    for n, (source, target, links) in enumerate(corpus, 1):
        fields = (" ".join(source), " ".join(target), pharaoh(links))
        linked = [""] * len(source)
        for i, j in links:
            linked[i] += f"{j + 1} "
        words = " ".join([f"{word} ({{ {js}}})" for word, js in zip(source, linked, strict=True)])
        header = f"# Sentence pair ({n}) source length {len(source)} target length {len(target)}"
        entries = dict(zip(("source", "target", "Pharaoh"), fields, strict=True)) | {
            "NAACL": "\n".join([f"{n} {i + 1} {j + 1} S" for i, j in links]),
            "bars": " ||| ".join(fields),
            "tabs": "\t".join(fields),
            "comtrans": "\n".join(fields),
            "A3": f"{header}\n{fields[1]}\nNULL ({{ }}) {words}",
            "partial": pharaoh(links[n % 3 :: 3] + links[1::2]),
        }
        for name, entry in entries.items():
            texts.setdefault(name, []).append(entry + "\n")
    for name, entries in texts.items():
        (folder / name).write_bytes("".join(entries).encode())


def timed(label: str, read: Callable[..., Corpus], *paths: Path) -> Corpus:
    start = time.process_time()
    corpus = read(*paths)
    print(f"{label:24}{time.process_time() - start:5.2f} CPU s  {len(corpus.links.values):,} links")
    return corpus


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_argument(parser)
    parser.add_argument("--corpus", default="kyoto-ja-en")
    arguments = parser.parse_args()
    corpus = timed("gzip", read_corpus, *training_files(arguments.data, arguments.corpus))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_formats(corpus, folder)
        sides = folder / "source", folder / "target"
        readers = dict.fromkeys(("Pharaoh", "NAACL"), (read_corpus, *sides))
        readers |= dict.fromkeys(("bars", "tabs", "comtrans", "A3"), (read_bitext,))
        for name, reader in readers.items():
            if timed(name, *reader, folder / name).digest() != corpus.digest():
                raise SystemExit(f"{name} gave another corpus")
        timed("two directions", read_corpus, *sides, folder / "Pharaoh", folder / "partial")
        places = range(MAX_WORDS)
        shapes = {
            "monotone": enumerate(places),
            "reversed": enumerate(reversed(places)),
            "all to all": product(places, places),
        }
        for name, links in shapes.items():
            (folder / "long").write_text(f"{'a ' * MAX_WORDS}||| " * 2 + pharaoh(links))
            timed(f"{MAX_WORDS} words, {name}", read_bitext, folder / "long")


if __name__ == "__main__":
    main()
