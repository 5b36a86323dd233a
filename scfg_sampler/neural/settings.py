"""What a neural model is, and how it is trained."""

from dataclasses import dataclass, field, fields
from typing import Any

from scfg_sampler.base.errors import InputError, check_choice, check_range, option_name
from scfg_sampler.corpus.options import MAX_WORDS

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


def _number(default: float, least: float, most: float, meaning: str) -> Any:
    return field(default=default, metadata={"range": (least, most), "help": meaning})


def _choice(default: str, choices: tuple[str, ...], meaning: str) -> Any:
    return field(default=default, metadata={"choices": choices, "help": meaning})


@dataclass(frozen=True)
class NeuralSettings:
    """The defaults are those of the size `small`. `preset` gives the others."""

    decoder: str = _choice("prpn", DECODERS, "the decoder")
    vocabulary: str = _choice("word", ("word", "bpe"), "whole words, or byte-pair pieces")
    vocabulary_size: int = _number(10_000, 1, 1_000_000, "the most words or pieces of a side")
    min_count: int = _number(2, 1, 1_000_000, "of a word vocabulary: a rarer word is unknown")
    embedding: int = _number(128, 2, 4096, "the size of a word's vector")
    hidden: int = _number(256, 2, 4096, "the size of a layer, and of both encoder directions")
    layers: int = _number(2, 1, 8, "of the decoder")
    slots: int = _number(15, 1, 200, "PRPN: earlier states on the tape")
    look_back: int = _number(5, 0, 50, "PRPN: earlier words that a distance depends on")
    tau: float = _number(2.0, 0.001, 1000, "PRPN: how sharp the gates are")
    chunk: int = _number(8, 1, 4096, "ON-LSTM: neurons that share a master gate")
    dropout: float = _number(0.15, 0, 0.9, "on embeddings, between layers and before the output")
    weight_dropout: float = _number(0.0, 0, 0.9, "ON-LSTM: on the recurrent weights")
    label_smoothing: float = _number(0.1, 0, 0.9, "the share of a target spread over all words")
    optimizer: str = _choice("adam", ("adam", "sgd"), "the optimiser")
    learning_rate: float = _number(0.004, 1e-7, 100, "halved after an epoch with no gain on dev")
    parser_rate: float = _number(0.1, 0, 1, "PRPN: the parser's share of the learning rate")
    batch_tokens: int = _number(1000, 1, 1_000_000, "tokens of a side in a batch, with padding")
    max_length: int = _number(100, 1, MAX_WORDS, "pairs with more tokens on a side are left out")
    epochs: int = _number(20, 1, 100_000, "the most passes over the corpus")
    patience: int = _number(3, 1, 100_000, "stop after this many epochs with no gain on dev")
    seed: int = _number(0, 0, 2**32 - 1, "of the first weights, the batches and dropout")

    def __post_init__(self) -> None:
        for each in fields(self):
            option, value = option_name(each.name), getattr(self, each.name)
            if "choices" in each.metadata:
                check_choice(option, value, each.metadata["choices"])
            else:
                check_range(option, value, *each.metadata["range"])
        if self.decoder == "on-lstm" and (self.hidden % self.chunk or self.embedding % self.chunk):
            raise InputError(
                f"--chunk {self.chunk} must divide --hidden {self.hidden} and --embedding "
                f"{self.embedding}, which is the size of the top layer. Change one of them."
            )


def preset(size: str, translates: bool, **options: Any) -> NeuralSettings:
    """The settings of a size, for translation or a language model, with `options` over them."""
    check_choice("--size", size, SIZES)
    decoder = options.get("decoder", NeuralSettings.decoder)
    check_choice("--decoder", decoder, DECODERS)
    values: dict[str, Any] = {"layers": 3} if decoder == "on-lstm" else {}
    if size == "tiny":
        values |= {"embedding": 64, "hidden": 128, "dropout": 0.05, "learning_rate": 0.006}
    elif size == "original":
        values |= {"dropout": 0.3, "learning_rate": 0.0005, "batch_tokens": 1400, "epochs": 100}
        values |= _ORIGINAL_SIZES[decoder] | ({} if translates else _ORIGINAL_LM_TRAINING[decoder])
    if not translates:
        values["label_smoothing"] = 0.0  # it would raise the perplexity, a language model's measure
    return NeuralSettings(**values | options)
