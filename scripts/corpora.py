"""Where the corpora lie."""

import argparse
import gzip
from itertools import islice
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DEFAULT_DATA = ROOT.parent / "shared" / "data"


def add_data_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        type=Path,
        default=DEFAULT_DATA,
        help="holds a folder NAME-SRC-TGT for each corpus, with train.{SRC,TGT,align}.gz",
    )


def training_files(data: Path, name: str) -> list[Path]:
    _, source, target = name.split("-")
    return [data / name / f"train.{part}.gz" for part in (source, target, "align")]


def evaluation_files(data: Path, name: str, part: str) -> list[Path]:
    """The source and the reference of the `part` "dev" or "test"."""
    return [data / name / f"{part}.{language}" for language in name.split("-")[1:]]


def first_pairs(data: Path, name: str, n_pairs: int, folder: Path) -> list[Path]:
    """Writes a corpus's first pairs as plain files, which other programs can read."""
    files = [folder / part for part in ("source", "target", "alignment")]
    for packed, file in zip(training_files(data, name), files, strict=True):
        with gzip.open(packed) as lines:
            file.write_bytes(b"".join(islice(lines, n_pairs)))
    return files


def corpus_options(data: Path, name: str) -> list[str]:
    source, target, alignment = training_files(data, name)
    return [f"--source={source}", f"--target={target}", f"--alignment={alignment}"]
