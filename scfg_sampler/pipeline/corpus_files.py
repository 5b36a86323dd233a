"""A corpus as a command names it: its files, how to read them, and how to align them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from scfg_sampler.base.errors import InputError, naming_options, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.corpus.alignment.align import align
from scfg_sampler.corpus.alignment.aligner import AlignerSettings, OnSweep, aligner_version
from scfg_sampler.corpus.corpus import Corpus, lowercase_corpus
from scfg_sampler.corpus.demo import as_raw_text, demo_corpus
from scfg_sampler.corpus.formats.parallel import ParallelText
from scfg_sampler.corpus.formats.raw import raw_from_pairs, read_raw
from scfg_sampler.corpus.formats.reader import (
    link_text,
    read_bitext,
    read_corpus,
    read_joined,
    read_sides,
)
from scfg_sampler.corpus.formats.unaligned import without_links
from scfg_sampler.corpus.options import CorpusOptions
from scfg_sampler.text.raw.text import RawText
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.text.unaligned import UnalignedText

OnNotice = Callable[[str], None]


@dataclass(frozen=True, kw_only=True)
class RawFiles:
    """What only raw text has. Each field is the argument of `read_raw` that has its name."""

    files: Sequence[PathLike] = ()
    languages: tuple[str, str] | None = None
    columns: tuple[str, str] | None = None


@dataclass(frozen=True, kw_only=True)
class CorpusFiles:
    """With no file, it is the demo."""

    source: PathLike | None = None
    target: PathLike | None = None
    alignment: PathLike | None = None
    reverse_alignment: PathLike | None = None
    bitext: PathLike | None = None
    options: CorpusOptions = field(default_factory=CorpusOptions)
    steps: TextSteps = field(default_factory=TextSteps)
    raw: RawFiles | None = None
    aligning: Mapping[str, Any] = field(default_factory=dict)
    """The options of the aligner that were given."""

    def __post_init__(self) -> None:
        self.aligner()  # checked before any file is read

    @property
    def paths(self) -> list[PathLike]:
        paths = (self.source, self.target, self.alignment, self.reverse_alignment, self.bitext)
        return [path for path in paths if path is not None] + [
            *(self.raw.files if self.raw else ())
        ]

    def aligner(self, base: AlignerSettings | None = None) -> AlignerSettings:
        with naming_options(prefix="align_"):
            return AlignerSettings.of(base, self.aligning)

    def read(self, on_notice: OnNotice) -> Corpus | UnalignedText | RawText:
        if self.raw:
            return self._read_raw(self.raw, on_notice)
        given = self._read_files() if self.paths else self._demo(on_notice)
        if isinstance(given, ParallelText):
            return _described(without_links(given, self.steps, self.options), on_notice)
        if self.steps.tokenize:
            raise InputError(
                f"the corpus has links, and {option('tokenize')} would shift them. Leave it out, "
                "or give the text alone to have it aligned anew."
            )
        if self.aligning:
            unwanted = option(f"align_{min(self.aligning)}")
            raise InputError(f"the corpus has links already, so leave out {unwanted}")
        return _described(lowercase_corpus(given) if self.steps.lowercase else given, on_notice)

    def read_text(self, on_notice: OnNotice) -> UnalignedText | RawText:
        """The text alone, whether or not its file has links."""
        if self.raw:
            return self._read_raw(self.raw, on_notice)
        return _described(without_links(self._text(), self.steps, self.options), on_notice)

    def read_aligned(self, on_notice: OnNotice, on_sweep: OnSweep | None = None) -> Corpus:
        """With links, which are made if the files have none."""
        given = self.read(on_notice)
        return given if isinstance(given, Corpus) else self.align(given, on_notice, on_sweep)

    def align(
        self, text: UnalignedText | RawText, on_notice: OnNotice, on_sweep: OnSweep | None
    ) -> Corpus:
        on_notice("Aligning the words.")
        corpus = align(text, on_sweep=on_sweep, settings=self.aligner())
        for message in _skipped({"unlinked": corpus.skipped.get("unlinked", [])}):
            on_notice(message)
        return corpus

    def _read_raw(self, raw: RawFiles, on_notice: OnNotice) -> RawText:
        options = self.options
        unwanted = {**self.steps.options(), "alignment": self.alignment or self.reverse_alignment}
        if name := next(filter(unwanted.get, unwanted), None):
            raise InputError(f"raw text is prepared and aligned here, so leave out {option(name)}")
        aligner_version()  # so that a missing aligner is known before the work of reading
        if not self.paths:
            return _described(raw_from_pairs(as_raw_text(self._demo(on_notice))), on_notice)
        text = read_raw(
            *raw.files,
            *([] if self.bitext is None else [self.bitext]),
            source=self.source,
            target=self.target,
            languages=raw.languages,
            columns=raw.columns,
            encoding=options.encoding,
            swap_sides=options.swap_sides,
        )
        return _described(text, on_notice)

    def _demo(self, on_notice: OnNotice) -> Corpus:
        if self.options != CorpusOptions(encoding=self.options.encoding):
            raise InputError("options for reading a corpus were given, but none of its files")
        others = f"{option('bitext')}, and any {option('alignment')}"
        on_notice(
            "No corpus was given, so this uses the built-in demo: synthetic Spanish-English.\n"
            f"For your own text, give {option('source')} and {option('target')}, or "
            f"{'a file of pairs' if self.raw else others}."
        )
        return demo_corpus()

    def _read_files(self) -> Corpus | ParallelText:
        links, reverse, options = self.alignment, self.reverse_alignment, self.options
        if links is not None and self.bitext is None:
            if self.source is None and self.target is None:  # an A3 file holds its own text
                return read_bitext(links, None, reverse, settings=options)
            return read_corpus(*self._sides(), links, reverse, settings=options)
        text = self._text()
        if text.links or links is not None:
            return link_text(text, links, reverse, options)
        if reverse is not None:
            raise InputError(
                f"{option('reverse_alignment')} needs {option('alignment')}, the links of the "
                "first direction"
            )
        return text

    def _text(self) -> ParallelText:
        if self.bitext is None:
            return read_sides(*self._sides(), self.options.encoding)
        if self.source is not None or self.target is not None:
            raise InputError(
                f"give either {option('bitext')}, or {option('source')} and {option('target')}"
            )
        return read_joined(self.bitext, self.options.encoding)

    def _sides(self) -> tuple[PathLike, PathLike]:
        if self.source is None or self.target is None:
            missing = [option(side) for side in ("source", "target") if getattr(self, side) is None]
            raise InputError(f"the corpus needs {' and '.join(missing)}")
        return self.source, self.target


def _described[Pairs: (Corpus, UnalignedText, RawText)](pairs: Pairs, on_notice: OnNotice) -> Pairs:
    on_notice(f"Corpus: {len(pairs):,} sentence pairs, {pairs.n_words:,} words.")
    skipped: Iterator[str] = _skipped(pairs.skipped)
    if isinstance(pairs, RawText):
        skipped = pairs.describe_left_out()
    for message in (*skipped, *(f"Note: {note}" for note in pairs.notes)):
        on_notice(message)
    return pairs


def _skipped(lines_by_reason: Mapping[str, list[int]]) -> Iterator[str]:
    for why, lines in lines_by_reason.items():
        if lines:
            pairs = "pair" if len(lines) == 1 else "pairs"
            yield f"Skipped {len(lines):,} {why} {pairs}, first at line {lines[0]}."
