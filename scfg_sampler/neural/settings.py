"""What a neural model is, and how it is trained."""

from dataclasses import dataclass
from typing import Any

from scfg_sampler.base.errors import InputError, check_choice, option
from scfg_sampler.base.options import Options, declare
from scfg_sampler.text.options import MAX_WORDS

DECODERS = ("lstm", "prpn", "on-lstm")
SIZES = ("tiny", "small", "original")
BEAM = 5
LENGTH_PENALTY = 1.0

# Those of the two models' own code. The LSTM has none of its own, and takes PRPN's.
_ORIGINAL_SIZES: dict[str, dict[str, Any]] = {
    "lstm": {"embedding": 200, "hidden": 400},
    "prpn": {"embedding": 200, "hidden": 400, "tau": 10.0, "parser_rate": 1.0},
    "on-lstm": {"embedding": 400, "hidden": 1150, "chunk": 10, "weight_dropout": 0.45},
}
_ORIGINAL_LM_TRAINING: dict[str, dict[str, Any]] = {
    "lstm": {"learning_rate": 0.001},
    "prpn": {"learning_rate": 0.001},
    "on-lstm": {"learning_rate": 0.7, "optimizer": "sgd"},
}


@dataclass(frozen=True)
class NeuralSettings(Options):
    """The defaults are those of the size `small`. `preset` gives the others."""

    decoder: str = declare("prpn", "the decoder", choices=DECODERS)
    vocabulary: str = declare("word", "whole words, or byte-pair pieces", choices=("word", "bpe"))
    vocabulary_size: int = declare(
        10_000, "the most words or pieces of a side", within=(1, 1_000_000)
    )
    min_count: int = declare(
        2, "of a word vocabulary: a rarer word is unknown", within=(1, 1_000_000)
    )
    embedding: int = declare(128, "the size of a word's vector", within=(2, 4096))
    hidden: int = declare(
        256, "the size of a layer, and of both encoder directions", within=(2, 4096)
    )
    layers: int = declare(2, "of the decoder", within=(1, 8))
    slots: int = declare(15, "PRPN: earlier states on the tape", within=(1, 200))
    look_back: int = declare(5, "PRPN: earlier words that a distance depends on", within=(0, 50))
    tau: float = declare(2.0, "PRPN: how sharp the gates are", within=(0.001, 1000))
    chunk: int = declare(8, "ON-LSTM: neurons that share a master gate", within=(1, 4096))
    dropout: float = declare(
        0.15, "on embeddings, between layers and before the output", within=(0, 0.9)
    )
    weight_dropout: float = declare(0.0, "ON-LSTM: on the recurrent weights", within=(0, 0.9))
    label_smoothing: float = declare(
        0.1, "the share of a target spread over all words", within=(0, 0.9)
    )
    optimizer: str = declare("adam", "the optimiser", choices=("adam", "sgd"))
    learning_rate: float = declare(
        0.004, "halved after an epoch with no gain on dev", within=(1e-7, 100)
    )
    parser_rate: float = declare(
        0.1, "PRPN: the parser's share of the learning rate", within=(0, 1)
    )
    batch_tokens: int = declare(
        1000, "tokens of a side in a batch, with padding", within=(1, 1_000_000)
    )
    max_length: int = declare(
        100, "pairs with more tokens on a side are left out", within=(1, MAX_WORDS)
    )
    epochs: int = declare(20, "the most passes over the corpus", within=(1, 100_000))
    patience: int = declare(
        3, "stop after this many epochs with no gain on dev", within=(1, 100_000)
    )
    seed: int = declare(0, "of the first weights, the batches and dropout", within=(0, 2**32 - 1))

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.decoder == "on-lstm" and (self.hidden % self.chunk or self.embedding % self.chunk):
            raise InputError(
                f"{option('chunk', self.chunk)} must divide {option('hidden', self.hidden)} and "
                f"{option('embedding', self.embedding)}, which is the size of the top layer. "
                "Change one of them."
            )


def preset(size: str, translates: bool, **options: Any) -> NeuralSettings:
    """The settings of a size, for translation or a language model, with `options` over them."""
    check_choice(option("size"), size, SIZES)
    decoder = options.get("decoder", NeuralSettings.decoder)
    check_choice(option("decoder"), decoder, DECODERS)
    values: dict[str, Any] = {"layers": 3} if decoder == "on-lstm" else {}
    if size == "tiny":
        values |= {"embedding": 64, "hidden": 128, "dropout": 0.05, "learning_rate": 0.006}
    elif size == "original":
        values |= {"dropout": 0.3, "learning_rate": 0.0005, "batch_tokens": 1400, "epochs": 100}
        values |= _ORIGINAL_SIZES[decoder] | ({} if translates else _ORIGINAL_LM_TRAINING[decoder])
    if not translates:
        values["label_smoothing"] = 0.0  # it would raise the perplexity, a language model's measure
    return NeuralSettings.of(None, values | options)
