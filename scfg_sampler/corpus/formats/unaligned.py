"""Reading parallel text whose links are yet to be made."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Unpack

from scfg_sampler.base import _keywords as keywords
from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import PathLike
from scfg_sampler.base.options import takes
from scfg_sampler.corpus.alignment.aligner import aligner_version
from scfg_sampler.corpus.formats.parallel import ParallelText
from scfg_sampler.corpus.formats.reader import read_joined, read_sides
from scfg_sampler.text.columns import Column
from scfg_sampler.text.options import TextOptions
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.text.unaligned import UnalignedText, prepare_text


@takes(TextOptions)
def read_unaligned(
    source: PathLike,
    target: PathLike | None = None,
    *,
    tokenize: tuple[str, str] | None = None,
    lowercase: bool = False,
    settings: TextOptions | None = None,
    **options: Unpack[keywords.TextOptions],
) -> UnalignedText:
    """Reads a file for each side, or one bitext. `tokenize` names the two languages."""
    steps, settings = TextSteps(tokenize, lowercase), TextOptions.of(settings, options)
    if target is None:
        return without_links(read_joined(source, settings.encoding), steps, settings)
    return without_links(read_sides(source, target, settings.encoding), steps, settings)


@takes(TextOptions)
def unaligned_from_pairs(
    pairs: Iterable[tuple[str, str]],
    *,
    tokenize: tuple[str, str] | None = None,
    lowercase: bool = False,
    settings: TextOptions | None = None,
    **options: Unpack[keywords.TextOptions],
) -> UnalignedText:
    """As `read_unaligned`, from (source sentence, target sentence)."""
    steps, settings = TextSteps(tokenize, lowercase), TextOptions.of(settings, options)
    source, target = map(
        Column.from_sentences, ("the sources", "the targets"), two_sides(pairs), strict=True
    )
    return without_links(ParallelText(source, target), steps, settings)


def two_sides(pairs: Iterable[tuple[str, str]]) -> tuple[list[str], list[str]]:
    sources, targets = [], []
    for number, pair in enumerate(pairs, 1):
        if isinstance(pair, str) or len(pair) != 2:
            raise InputError(f"pair {number} is not a source sentence and a target sentence")
        sources.append(pair[0])
        targets.append(pair[1])
    return sources, targets


def without_links(text: ParallelText, steps: TextSteps, options: TextOptions) -> UnalignedText:
    aligner_version()  # so that a missing aligner is known before the work of tokenising
    return replace(prepare_text(text.source, text.target, steps, options), inputs=text.inputs)
