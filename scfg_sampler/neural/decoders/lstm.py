"""The baseline: a stack of LSTM layers, with no tree."""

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
            h, c = (each[None].contiguous() for each in state[2 * depth : 2 * depth + 2])
            x, (h, c) = layer(self.dropout(x) if depth else x, (h, c))
            after += [h[0], c[0]]
        contexts, attention = self.attend(x, memory) if self.attend else (None, None)
        return Decoded(x, after, [], contexts, attention)
