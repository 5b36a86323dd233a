"""The parsing-reading-predict network (Shen et al. 2018), as Htut et al. adapt it to translation.

Its state is the last embeddings, the last distances, and each layer's tapes of h and of c. All run
from the oldest to the newest. A tape starts with the first state alone, and grows to `slots`.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import hardtanh, pad

from scfg_sampler.neural.decoders.decoder import Decoded, Decoder, State
from scfg_sampler.neural.encoder import Attention, Memory
from scfg_sampler.neural.linear import Linear, StepwiseLinear
from scfg_sampler.neural.settings import NeuralSettings


class Prpn(Decoder):
    def __init__(self, settings: NeuralSettings, translates: bool) -> None:
        super().__init__([settings.hidden] * settings.layers, 1, settings)
        self.settings = settings
        self.parser = Parser(settings)
        self.readers = nn.ModuleList(
            Reader(below, settings, attends=translates and depth == settings.layers - 1)
            for depth, below in enumerate([settings.embedding, *self.sizes[:-1]])
        )

    def start(self, cells: list[Tensor]) -> State:
        n_rows, settings = len(cells[0]), self.settings
        words = cells[0].new_zeros(n_rows, settings.look_back, settings.embedding)
        distances = cells[0].new_zeros(n_rows, settings.slots - 1)
        return [words, distances, *(each[:, None] for each in super().start(cells))]

    def forward(self, embedded: Tensor, state: State, memory: Memory | None) -> Decoded:
        n_steps = len(embedded)
        words = torch.cat([state[0], embedded.transpose(0, 1)], 1)
        new_distances = self.parser(words)
        distances = torch.cat([state[1], new_distances], 1)
        gates = log_gates(distances, self.settings.slots, self.settings.tau)
        x, after = embedded, [words[:, n_steps:], distances[:, n_steps:]]
        for depth, reader in enumerate(self.readers):
            tapes = state[2 * depth + 2 : 2 * depth + 4]
            x, tapes, attended = reader(self.dropout(x) if depth else x, gates, *tapes, memory)
            after += tapes
        contexts, attention = (
            map(torch.cat, zip(*attended, strict=True)) if attended else (None,) * 2
        )
        return Decoded(x, after, [new_distances.t()], contexts, attention)


class Parser(nn.Module):
    def __init__(self, settings: NeuralSettings) -> None:
        super().__init__()
        self.width = settings.look_back + 1
        self.convolution = Linear(self.width * settings.embedding, settings.hidden)
        self.distance = nn.Linear(settings.hidden, 1)
        # Only differences matter. A distance that falls below 0 has no gradient, and stays there.
        nn.init.constant_(self.distance.bias, 100.0)

    def forward(self, words: Tensor) -> Tensor:
        """From embeddings [B, look_back + T, E] to distances [B, T]."""
        n_steps = words.shape[1] - self.width + 1
        windows = torch.cat([words[:, k : k + n_steps] for k in range(self.width)], -1)
        distances: Tensor = self.distance(self.convolution(windows).relu()).relu()
        return distances.squeeze(-1)


def log_gates(distances: Tensor, slots: int, tau: float) -> Tensor:
    """From distances [B, slots − 1 + T] to log g(t, i) [T, B, slots], with i = t − 1 last."""
    earlier, current = distances.unfold(1, slots, 1).transpose(0, 1).split([slots - 1, 1], -1)
    alpha = (hardtanh((current - earlier) * tau) + 1) / 2
    # The logarithm's gradient at 0 would be NaN, where that of the shut gate is 0.
    log_alpha = alpha.masked_fill(alpha == 0, 1).log().masked_fill(alpha == 0, -torch.inf)
    return pad(log_alpha.flip(-1).cumsum(-1).flip(-1), (0, 1))


class Reader(nn.Module):
    """An LSTM layer whose previous state is a gated, attended mixture of those on its tapes.

    Its gates are, in order: forget, input, output, candidate.
    """

    def __init__(self, input_size: int, settings: NeuralSettings, attends: bool) -> None:
        super().__init__()
        self.slots, self.size = settings.slots, settings.hidden
        self.query_size = settings.embedding if attends else 0
        # The key for the tape and the query for the source come from one product.
        self.key_from_input = Linear(input_size, self.size + self.query_size)
        self.key_from_state = nn.Linear(self.size, self.size + self.query_size, bias=False)
        self.from_input = Linear(input_size, 4 * self.size)
        self.from_state = nn.Linear(self.size + self.query_size, 4 * self.size, bias=False)
        self.attention = Attention(settings.embedding) if attends else None

    def forward(
        self, x: Tensor, gates: Tensor, h_tape: Tensor, c_tape: Tensor, memory: Memory | None
    ) -> tuple[Tensor, list[Tensor], list[tuple[Tensor, Tensor]]]:
        """Gives each h [T, B, H], the tapes [B, ≤ slots, H], and what each step attended to."""
        size = self.size
        key_of = StepwiseLinear(self.key_from_state.weight, self.key_from_input(x))
        update_of = StepwiseLinear(self.from_state.weight, self.from_input(x))
        h, outputs, attended = h_tape[:, -1], [], []
        for gate in gates[:, :, None].unbind():
            key, query = key_of(h)[:, None].split([size, self.query_size], -1)
            # Adding log g before the softmax multiplies the weights by g and normalises them.
            weights = torch.baddbmm(
                gate[..., -h_tape.shape[1] :], key, h_tape.transpose(1, 2), alpha=size**-0.5
            ).softmax(-1)
            h, c = torch.bmm(weights, h_tape).squeeze(1), torch.bmm(weights, c_tape).squeeze(1)
            if self.attention:
                attended.append(self.attention(query.transpose(0, 1), memory))
                h = torch.cat([h, attended[-1][0].squeeze(0)], 1)
            logits, candidate = update_of(h).split([3 * size, size], 1)
            forget, admit, output = logits.sigmoid().chunk(3, 1)
            c = torch.addcmul(forget * c, admit, candidate.contiguous().tanh())
            h = output * c.tanh()
            if h_tape.shape[1] == self.slots:
                h_tape, c_tape = h_tape[:, 1:], c_tape[:, 1:]
            h_tape, c_tape = torch.cat([h_tape, h[:, None]], 1), torch.cat([c_tape, c[:, None]], 1)
            outputs.append(h)
        return torch.stack(outputs), [h_tape, c_tape], attended
