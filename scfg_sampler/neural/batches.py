"""Sentences of like length, padded into tensors."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Integers
from scfg_sampler.neural.vocabulary import END


class Padded(NamedTuple):
    tokens: Tensor
    """[steps, B]. Each sentence is followed by END, and padded with it."""
    is_real: Tensor
    """[steps, B]. True up to and including the first END."""


def pad(sentences: Sequences, device: torch.device) -> Padded:
    lengths = sentences.lengths()
    steps = np.arange(lengths.max() + 1)[:, None]
    tokens = np.full((len(steps), len(lengths)), END, np.int64)
    tokens.T[(steps < lengths).T] = sentences.values
    return Padded(*(torch.from_numpy(each).to(device) for each in (tokens, steps <= lengths)))


def batch_rows(
    lengths: list[Integers], batch_tokens: int, random: np.random.Generator | None = None
) -> list[Integers]:
    """The sentences of each batch, sorted by each of `lengths`, the last first.

    With `random`, ties and the order of the batches are random.
    """
    n_rows = len(lengths[0])
    order = np.lexsort([random.random(n_rows) if random else np.arange(n_rows), *lengths])
    widths = np.max(lengths, axis=0)[order] + 1
    batches, start = [], 0
    while start < n_rows:
        widest = np.maximum.accumulate(widths[start : start + batch_tokens // widths[start] + 1])
        size = max(1, int((widest * np.arange(1, len(widest) + 1) <= batch_tokens).sum()))
        batches.append(order[start : start + size])
        start += size
    return [batches[i] for i in random.permutation(len(batches))] if random else batches


@dataclass(frozen=True)
class Pairs:
    source: Sequences | None
    """None for a language model."""
    target: Sequences

    @property
    def n_predictions(self) -> int:
        """Target tokens, with each sentence's END."""
        return len(self.target.values) + len(self.target)

    def lengths(self) -> list[Integers]:
        return [side.lengths() for side in (self.source, self.target) if side is not None]

    def take(self, rows: Integers) -> Pairs:
        return Pairs(
            None if self.source is None else self.source.take(rows), self.target.take(rows)
        )

    def padded(self, device: torch.device) -> tuple[Padded | None, Padded]:
        return None if self.source is None else pad(self.source, device), pad(self.target, device)

    def batches(self, batch_tokens: int) -> Iterator[tuple[Integers, Pairs]]:
        return ((rows, self.take(rows)) for rows in batch_rows(self.lengths(), batch_tokens))
