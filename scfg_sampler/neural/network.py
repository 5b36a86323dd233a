"""Embeddings, an encoder if there is a source, a decoder, and the layer that predicts a word."""

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from scfg_sampler.neural.batches import Padded
from scfg_sampler.neural.decoders import DECODER_CLASSES
from scfg_sampler.neural.decoders.decoder import Decoded, State
from scfg_sampler.neural.dropout import Dropout
from scfg_sampler.neural.encoder import Encoder, Memory
from scfg_sampler.neural.loss import cross_entropy
from scfg_sampler.neural.settings import NeuralSettings
from scfg_sampler.neural.vocabulary import END

_ROWS_AT_A_TIME = 64
"""Their scores stay in the cache."""


class Network(nn.Module):
    """With no source vocabulary, a language model. The output layer is the target embedding."""

    def __init__(self, settings: NeuralSettings, n_source: int | None, n_target: int) -> None:
        super().__init__()
        size = settings.embedding
        self.dropout = Dropout(settings.dropout)
        self.target_embedding = _embedding(n_target, size)
        self.decoder = DECODER_CLASSES[settings.decoder](settings, n_source is not None)
        if n_source is not None:
            self.source_embedding = _embedding(n_source, size)
            self.encoder = Encoder(settings)
            self.bridge = nn.Linear(self.encoder.summary_size, sum(self.decoder.sizes))
        n_features = self.decoder.sizes[-1] + (0 if n_source is None else size)
        self.readout = nn.Sequential(nn.Linear(n_features, size), nn.Tanh(), nn.LayerNorm(size))
        self.bias = nn.Parameter(torch.zeros(n_target))

    @property
    def device(self) -> torch.device:
        return self.bias.device

    def start(self, source: Padded | None, n_rows: int) -> tuple[State, Memory | None]:
        sizes = self.decoder.sizes
        if source is None:
            return self.decoder.start([self.bias.new_zeros(n_rows, size) for size in sizes]), None
        memory = self.encoder(self._embed(self.source_embedding, source.tokens), source.is_real)
        return self.decoder.start(list(self.bridge(memory.summary).split(sizes, 1))), memory

    def read(self, tokens: Tensor, state: State, memory: Memory | None) -> Decoded:
        """Goes on from `state` over `tokens` [T, B]."""
        decoded: Decoded = self.decoder(self._embed(self.target_embedding, tokens), state, memory)
        return decoded

    def force(self, source: Padded | None, target: Padded) -> Decoded:
        """Teacher forcing: step t has read the target before token t, and predicts that."""
        inputs = torch.cat([torch.full_like(target.tokens[:1], END), target.tokens[:-1]])
        return self.read(inputs, *self.start(source, inputs.shape[1]))

    def features(self, decoded: Decoded) -> Tensor:
        """[T, B, E]: what the output layer reads."""
        parts = [each for each in (decoded.top, decoded.contexts) if each is not None]
        features: Tensor = self.readout(self.dropout(torch.cat(parts, -1)))
        return features

    def chosen_log_probabilities(self, features: Tensor, rows: Tensor, tokens: Tensor) -> Tensor:
        """Of each of the `tokens`, after its row of features [N, E]."""
        weight = self.target_embedding.weight
        parts = (linear(part, weight, self.bias) for part in features.split(_ROWS_AT_A_TIME))
        totals = torch.cat([part.amax(1) - part.softmax(1).amax(1).log() for part in parts])
        return (features[rows] * weight[tokens]).sum(1) + self.bias[tokens] - totals[rows]

    def log_probabilities(self, decoded: Decoded) -> Tensor:
        """[T, B, vocabulary]"""
        scores = linear(self.features(decoded), self.target_embedding.weight, self.bias)
        return scores.log_softmax(-1)

    def loss(self, source: Padded | None, target: Padded, smoothing: float = 0.0) -> Tensor:
        """Summed over the target's tokens, with each sentence's END."""
        real = target.is_real.flatten().nonzero().squeeze(1)
        features = self.features(self.force(source, target)).flatten(0, 1).index_select(0, real)
        weight, tokens = self.target_embedding.weight, target.tokens.flatten()[real]
        return cross_entropy(features, weight, self.bias, tokens, smoothing)

    def _embed(self, embedding: nn.Embedding, tokens: Tensor) -> Tensor:
        embedded: Tensor = self.dropout(embedding(tokens) * embedding.embedding_dim**0.5)
        return embedded


def _embedding(n_tokens: int, size: int) -> nn.Embedding:
    """Scaled for its use as the output layer. As an input, it is multiplied by √size."""
    return nn.Embedding(n_tokens, size, _weight=torch.randn(n_tokens, size) * (0.5 / size**0.5))
