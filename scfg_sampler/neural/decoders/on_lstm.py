"""Ordered neurons (Shen et al. 2019). Each layer's master forget gate gives a tree."""

import torch
from torch import Tensor, nn

from scfg_sampler.neural.decoders.decoder import Decoded, Decoder, State, TopAttention
from scfg_sampler.neural.dropout import Dropout
from scfg_sampler.neural.encoder import Memory
from scfg_sampler.neural.linear import Linear, StepwiseLinear
from scfg_sampler.neural.settings import NeuralSettings


class OnLstm(Decoder):
    def __init__(self, settings: NeuralSettings, translates: bool) -> None:
        sizes = [settings.hidden] * (settings.layers - 1) + [settings.embedding]
        super().__init__(sizes, settings.layers, settings)
        self.layers = nn.ModuleList(
            OnLstmLayer(below, size, settings)
            for below, size in zip([settings.embedding, *self.sizes], self.sizes, strict=False)
        )
        self.attend = TopAttention(self.sizes[-1], settings) if translates else None

    def forward(self, embedded: Tensor, state: State, memory: Memory | None) -> Decoded:
        x, after, distances = embedded, [], []
        for depth, layer in enumerate(self.layers):
            x, c, distance = layer(
                self.dropout(x) if depth else x, *state[2 * depth : 2 * depth + 2]
            )
            after += [x[-1], c]
            distances.append(distance)
        contexts, attention = self.attend(x, memory) if self.attend else (None, None)
        return Decoded(x, after, distances, contexts, attention)


class OnLstmLayer(nn.Module):
    """The rows of its weights are: master forget, master input, forget, input, output, candidate.

    Neuron n is in chunk n mod C, so a master gate is spread along an outer axis, which vectorises.
    """

    def __init__(self, input_size: int, size: int, settings: NeuralSettings) -> None:
        super().__init__()
        self.size, self.n_chunks = size, size // settings.chunk
        self.weight_dropout = Dropout(settings.weight_dropout)
        self.from_input = Linear(input_size, 2 * self.n_chunks + 4 * size)
        self.from_state = nn.Linear(size, 2 * self.n_chunks + 4 * size, bias=False)
        # At the default scale, little of a word would reach the third layer.
        nn.init.normal_(self.from_input.weight, std=1.5 / input_size**0.5)

    def forward(self, x: Tensor, h: Tensor, c: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """From x [T, B, ·] to each h [T, B, H], the last c [B, H] and the distances [T, B]."""
        n_rows, size, n_chunks = len(h), self.size, self.n_chunks
        gates_of = StepwiseLinear(self.weight_dropout(self.from_state.weight), self.from_input(x))
        outputs, master_forgets = [], []
        for _ in range(len(x)):
            masters, gates, candidate = gates_of(h).split([2 * n_chunks, 3 * size, size], 1)
            cumax = masters.view(n_rows, 2, 1, n_chunks).softmax(-1).cumsum(-1)
            master_forget, not_master_input = cumax.unbind(1)
            master_input = 1 - not_master_input
            overlap = master_forget * master_input
            forget, admit, output = gates.sigmoid().view(n_rows, 3, -1, n_chunks).unbind(1)
            forget = torch.addcmul(master_forget - overlap, forget, overlap).flatten(1)
            admit = torch.addcmul(master_input - overlap, admit, overlap).flatten(1)
            c = torch.addcmul(forget * c, admit, candidate.contiguous().tanh())
            h = output.flatten(1) * c.tanh()
            outputs.append(h)
            master_forgets.append(master_forget.detach())
        # The expected split point, from 0, is the sum of the chances that it lies further on.
        return torch.stack(outputs), c, n_chunks - torch.stack(master_forgets).sum((2, 3))
