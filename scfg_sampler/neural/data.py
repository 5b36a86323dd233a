"""The text that a model is trained on, and the dev set that tells when to stop."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.corpus.formats.parallel import ParallelText
from scfg_sampler.neural.batches import Pairs
from scfg_sampler.neural.model import NeuralModel
from scfg_sampler.storage.digests import digest
from scfg_sampler.text.columns import Column, sentences_of
from scfg_sampler.text.held_out import choose_held_out
from scfg_sampler.text.raw.steps import RawSteps
from scfg_sampler.text.raw.text import GivenPairs, clean_text
from scfg_sampler.text.steps import TextSteps

Sides = Sequence[Column]
"""A source and a target, or for a language model a target alone."""


@dataclass(frozen=True)
class TrainingText:
    train: Sides
    dev: Sides
    steps: TextSteps
    notes: list[str]

    def digest(self) -> str:
        """A SHA-256 of the sentences, whatever files they came from."""
        sides = (side.compact(np.arange(len(side.lines))) for side in (*self.train, *self.dev))
        return digest(*(part for s in sides for part in (s.lines, "\n".join([*s.tokens, ""]))))


def training_text(train: Sides, dev: Sides | None, steps: TextSteps, raw: bool) -> TrainingText:
    """With no `dev`, some of `train` is held out, the same for every seed.

    `raw` text is cleaned. If there are no `steps` for it yet, they are fitted.
    """
    notes: list[str] = []
    if not raw:
        train, dev = _with_dev(
            _filled(train, steps, notes), dev and _filled(dev, steps, notes), notes
        )
        return TrainingText(train, dev, steps, notes)
    train, dev = _with_dev(_cleaned(train, notes), dev, notes)
    steps = steps or TextSteps(
        raw=RawSteps.fit(*(list(sentences_of(train[s])) for s in (0, -1)))[0]
    )
    return TrainingText(_filled(train, steps, notes), _filled(dev, steps, notes), steps, notes)


def _cleaned(sides: Sides, notes: list[str]) -> Sides:
    if len(sides) == 1:
        return _filled(sides, TextSteps(), notes)
    text = ParallelText(sides[0], sides[1]).matched()
    sources, targets = (list(sentences_of(side)) for side in (text.source, text.target))
    lines = (text.target.file_lines() + 1).tolist()
    clean = clean_text([GivenPairs(text.target.file, sources, targets, lines)])
    notes += clean.describe_left_out()
    return clean.columns()


def _with_dev(train: Sides, dev: Sides | None, notes: list[str]) -> tuple[Sides, Sides]:
    if dev is not None:
        return train, dev
    held, is_held = choose_held_out([side.lines for side in train])
    if is_held.all():
        raise InputError(
            f"{train[-1].file} is too small to hold out a dev set from. Give {option('dev')}."
        )
    notes.append(
        f"No {option('dev')} was given, so {len(held):,} sentences are held out to stop by."
    )
    kept = np.flatnonzero(~is_held)
    return [s.take(kept) for s in train], [s.take(np.sort(held)) for s in train]


def encode_pairs(sides: Sides, model: NeuralModel, notes: list[str]) -> Pairs:
    """Those that are no longer than the model's `max_length`."""
    source = None if model.source is None else model.source.encode(sides[0]).tokens
    pairs = Pairs(source, model.target.encode(sides[-1]).tokens)
    limit = model.settings.max_length
    is_long = np.max(pairs.lengths(), axis=0) > limit
    if is_long.all():
        raise InputError(
            f"{sides[-1].file}: every line has over {limit:,} tokens on a side. Put a sentence on "
            f"each line, or raise {option('max_length')}."
        )
    if is_long.any():
        notes.append(_skipped(sides[-1], np.flatnonzero(is_long), f"over {limit:,} tokens"))
    return pairs.take(np.flatnonzero(~is_long))


def _filled(sides: Sides, steps: TextSteps, notes: list[str]) -> Sides:
    text = ParallelText(sides[0], sides[-1]).matched()
    sides = [steps.source.apply_to_column(text.source)] if len(sides) == 2 else []
    sides.append(steps.target.apply_to_column(text.target))
    is_filled = np.all([side.lines.lengths() for side in sides], axis=0)
    if not is_filled.any():
        raise InputError(f"{sides[-1].file} has no sentence to learn from. Give one on each line.")
    if not is_filled.all():
        notes.append(_skipped(sides[-1], np.flatnonzero(~is_filled), "an empty side"))
    return [side.take(np.flatnonzero(is_filled)) for side in sides]


def _skipped(text: Column, rows: np.ndarray, why: str) -> str:
    first = text.file_lines()[rows[0]] + 1
    return f"Skipped {len(rows):,} of the lines of {text.file} for {why}, first at line {first}."
