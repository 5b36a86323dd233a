"""Linear maps, where nearly all of training's time goes."""

from typing import Any

import torch
from torch import Tensor, nn

ALIGNMENT = 16
"""A CPU's matrix product is half as fast again if its rows start at multiples of this."""


class Linear(nn.Linear):
    """With aligned products, whatever its sizes."""

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = _Linear.apply(x.flatten(0, -2), self.weight, self.bias)
        return y.view(*x.shape[:-1], -1)


class StepwiseLinear:
    """Call t gives offsets[t] + x Wᵀ. It must be called once for each of the offsets.

    Left to itself, autograd makes and adds up a gradient the size of W at every step, which takes
    longer than the step's own product. The gradient of the offsets is that of the outputs, so W's
    is one product of that with all the inputs, once the loop has been run backwards.
    """

    def __init__(self, weight: Tensor, offsets: Tensor) -> None:
        """`weight` is [outputs, inputs], and `offsets` [T, B, outputs]."""
        self._inputs: list[Tensor] = []
        self._offsets = iter(_WeightGradient.apply(offsets, weight, self._inputs).unbind())
        self._transposed = weight.detach().t()
        if len(offsets) > 1:  # the copy repays itself within a few steps
            self._transposed = self._transposed.contiguous()

    def __call__(self, x: Tensor) -> Tensor:
        self._inputs.append(x.detach())
        return torch.addmm(next(self._offsets), x, self._transposed)


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        context.save_for_backward(x, weight)
        return _product(x, weight.t()).add_(bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        x, weight = context.saved_tensors
        return _product(gradient, weight), _product(gradient.t(), x), gradient.sum(0)


class _WeightGradient(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, offsets: Tensor, weight: Tensor, inputs: list[Tensor]) -> Tensor:
        context.inputs = inputs
        return offsets

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        return gradient, _product(gradient.flatten(0, 1).t(), torch.cat(context.inputs)), None


def _product(left: Tensor, right: Tensor) -> Tensor:
    width = right.shape[1]
    out = left.new_empty_strided((len(left), width), (width + -width % ALIGNMENT, 1))
    return torch.mm(left, right, out=out)
