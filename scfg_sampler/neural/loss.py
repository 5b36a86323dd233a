"""Cross-entropy over a vocabulary, without a score for every word at every step in memory."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import embedding, pad

from scfg_sampler.neural.linear import ALIGNMENT

# Scores made at a time: on a CPU, few enough to stay in the cache between their four uses.
_CPU_SCORES = 1 << 20
_GPU_SCORES = 1 << 27


def cross_entropy(
    features: Tensor, weight: Tensor, bias: Tensor, targets: Tensor, smoothing: float = 0.0
) -> Tensor:
    """Summed over features [N, E] and targets [N], under softmax(features weightᵀ + bias)."""
    wanted = (features * embedding(targets, weight)).sum() + bias.index_select(0, targets).sum()
    if smoothing:
        mean = features.sum(0) @ weight.mean(0) + len(features) * bias.mean()
        wanted = (1 - smoothing) * wanted + smoothing * mean
    n_more = -len(bias) % ALIGNMENT  # words that have no chance
    weight, bias = pad(weight, (0, 0, 0, n_more)), pad(bias, (0, n_more), value=-torch.inf)
    total: Tensor = _LogPartition.apply(features, weight, bias, torch.is_grad_enabled())
    return total - wanted


class _LogPartition(torch.autograd.Function):
    """The sum of each row's logsumexp. Its gradients are made while the softmax is at hand."""

    @staticmethod
    def forward(context: Any, x: Tensor, weight: Tensor, bias: Tensor, learns: bool) -> Tensor:
        total, to_x = x.new_zeros(()), []
        to_weight, to_bias = torch.zeros_like(weight), torch.zeros_like(bias)
        parts = x.split(max(128, (_CPU_SCORES if x.is_cpu else _GPU_SCORES) // len(weight)))
        room = x.new_empty(2, len(parts[0]), len(weight))
        for part in parts:
            scores = torch.addmm(bias, part, weight.t(), out=room[0, : len(part)])
            p = torch.softmax(scores, 1, out=room[1, : len(part)])
            total += (scores.amax(1) - p.amax(1).log()).sum()
            if learns:
                to_x.append(p @ weight)
                to_weight.addmm_(p.t(), part)
                to_bias += p.sum(0)
        if learns:
            context.save_for_backward(torch.cat(to_x), to_weight, to_bias)
        return total

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        return *(gradient * each for each in context.saved_tensors), None
