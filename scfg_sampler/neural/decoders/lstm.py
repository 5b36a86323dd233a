"""The baseline: a stack of LSTM layers, with no tree."""

import torch
from torch import Tensor, nn

from scfg_sampler.neural.decoders.decoder import Decoded, Decoder, State, TopAttention
from scfg_sampler.neural.encoder import Memory
from scfg_sampler.neural.settings import NeuralSettings


class Lstm(Decoder):
    def __init__(self, settings: NeuralSettings, translates: bool) -> None:
        super().__init__([settings.hidden] * settings.layers, 0, settings)
        self.layers = nn.ModuleList(
            map(nn.LSTM, [settings.embedding, *self.sizes], self.sizes, strict=False)
        )
        self.attend = TopAttention(settings.hidden, settings) if translates else None

    def forward(self, embedded: Tensor, state: State, memory: Memory | None) -> Decoded:
        x, after = embedded, []
        for depth, layer in enumerate(self.layers):
            x, (h, c) = self.dropout(x) if depth else x, state[2 * depth : 2 * depth + 2]
            if len(x) == 1:  # nn.LSTM would take longer to pack its weights than to make the step
                h, c = torch.lstm_cell(x[0], (h, c), *layer.parameters())
                x = h[None]
            else:
                x, last = layer(x, (h[None].contiguous(), c[None].contiguous()))
                h, c = (each[0] for each in last)
            after += [h, c]
        contexts, attention = self.attend(x, memory) if self.attend else (None, None)
        return Decoded(x, after, [], contexts, attention)
