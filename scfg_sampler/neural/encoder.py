"""The bidirectional LSTM encoder, and additive attention over it (Bahdanau et al. 2015)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from scfg_sampler.neural.settings import NeuralSettings

# Attention has a vector for each pair of steps. This many numbers at a time stay in the cache.
_MOST_NUMBERS = 1 << 18


class Memory(NamedTuple):
    """What a decoder sees of the source."""

    keys: Tensor
    """[B, S, E]"""
    values: Tensor
    """[B, S, E]"""
    mask: Tensor
    """[B, S]: 0, or −∞ at padding."""
    summary: Tensor
    """[B, H]: the last state of each direction."""

    def take(self, rows: Tensor) -> Memory:
        return Memory(*(each[rows] for each in self))


class Encoder(nn.Module):
    def __init__(self, settings: NeuralSettings) -> None:
        super().__init__()
        size, half = settings.embedding, settings.hidden // 2
        self.summary_size = 2 * half
        # One bidirectional nn.LSTM would read the padding, unless it were packed, which is slow.
        self.forwards, self.backwards = nn.LSTM(size, half), nn.LSTM(size, half)
        self.projection = nn.Linear(2 * half, 2 * size)
        self.norm = nn.LayerNorm(size)

    def forward(self, embedded: Tensor, is_real: Tensor) -> Memory:
        """`embedded` is [S, B, E], and `is_real` [S, B]."""
        n_steps, n_rows = is_real.shape
        steps = torch.arange(n_steps, device=is_real.device)[:, None]
        rows, last = torch.arange(n_rows, device=is_real.device), is_real.sum(0) - 1
        mirror = (torch.where(is_real, last - steps, steps) * n_rows + rows).flatten()

        def mirrored(x: Tensor) -> Tensor:
            return x.flatten(0, 1).index_select(0, mirror).view_as(x)

        ahead, behind = self.forwards(embedded)[0], mirrored(self.backwards(mirrored(embedded))[0])
        keys, values = self.projection(torch.cat([ahead, behind], -1)).chunk(2, -1)
        # With the word itself in its value, attention pays off from the first updates.
        values = self.norm(values + embedded)
        return Memory(
            keys.transpose(0, 1).contiguous(),
            values.transpose(0, 1).contiguous(),
            is_real.t().to(embedded.dtype).log(),
            torch.cat([ahead[last, rows], behind[0]], -1),
        )


class Attention(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.scorer = nn.Parameter(torch.randn(size) / size**0.5)

    def forward(self, queries: Tensor, memory: Memory) -> tuple[Tensor, Tensor]:
        """From queries [T, B, E] to contexts [T, B, E] and weights [T, B, S]."""
        n_steps = max(1, _MOST_NUMBERS // memory.keys.numel()) if queries.is_cpu else len(queries)
        # tanh x = 2 σ(2x) − 1, the softmax ignores the constant, and σ is three times as quick.
        scores = [
            torch.add(2 * part[:, :, None], memory.keys, alpha=2).sigmoid_() @ (2 * self.scorer)
            for part in queries.split(n_steps)
        ]
        weights = (torch.cat(scores) + memory.mask).softmax(-1)
        return torch.bmm(weights.transpose(0, 1), memory.values).transpose(0, 1), weights
