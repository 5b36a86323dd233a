"""What the decoders have in common."""

from typing import NamedTuple

from torch import Tensor, nn

from scfg_sampler.neural.dropout import Dropout
from scfg_sampler.neural.encoder import Attention, Memory
from scfg_sampler.neural.settings import NeuralSettings

State = list[Tensor]
"""All that a decoder keeps of earlier steps. The first axis of each tensor is B."""


class Decoded(NamedTuple):
    top: Tensor
    """[T, B, size of the top layer]"""
    state: State
    distances: list[Tensor]
    """For each tree, [T, B]: the syntactic distance between each input and the one before it."""
    contexts: Tensor | None
    """[T, B, E]. A language model has none."""
    attention: Tensor | None
    """[T, B, S]"""


class Decoder(nn.Module):
    """Reads any number of steps from a state, so training and search run the same code."""

    def __init__(self, sizes: list[int], n_trees: int, settings: NeuralSettings) -> None:
        super().__init__()
        self.sizes = sizes
        """Of each layer."""
        self.n_trees = n_trees
        self.dropout = Dropout(settings.dropout)

    def start(self, cells: list[Tensor]) -> State:
        """The first state, from each layer's first cell state [B, size]."""
        return [each for cell in cells for each in (cell.tanh(), cell)]

    def forward(self, embedded: Tensor, state: State, memory: Memory | None) -> Decoded:
        """`embedded` is [T, B, E]."""
        raise NotImplementedError


class TopAttention(nn.Module):
    """The top state attends over the source. The context predicts the word, and is not fed back."""

    def __init__(self, top_size: int, settings: NeuralSettings) -> None:
        super().__init__()
        self.query = nn.Linear(top_size, settings.embedding)
        self.attention = Attention(settings.embedding)

    def forward(self, top: Tensor, memory: Memory) -> tuple[Tensor, Tensor]:
        attended: tuple[Tensor, Tensor] = self.attention(self.query(top), memory)
        return attended
