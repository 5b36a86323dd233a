"""A text as a list of sentences."""

from collections.abc import Iterable

from scfg_sampler.base.files import PathLike, read_text


def read_sentences(path: PathLike, encoding: str | None = "utf-8") -> list[str]:
    """Each line of a text file, with one space between its words."""
    lines = read_text(path, encoding).utf8.split(b"\n")
    if not lines[-1]:
        lines.pop()
    return [b" ".join(line.split()).decode() for line in lines]


def count_words(sentences: Iterable[str]) -> int:
    """Of sentences with one space between words. An empty one counts as a word."""
    return sum(sentence.count(" ") + 1 for sentence in sentences)
