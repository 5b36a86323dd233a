"""From words to a network's tokens, which are whole words or byte-pair pieces, and back.

A token that begins a word begins with a space. No word holds a space or a newline, so no text can
be mistaken for that mark, or for the two tokens that are not text.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Integers
from scfg_sampler.corpus.columns import Column
from scfg_sampler.corpus.raw_text import sentences_of
from scfg_sampler.neural.settings import NeuralSettings

END, UNKNOWN = 0, 1
"""END closes each sentence, and is the decoder's first input."""
_SPECIAL_TOKENS = ["\nend", "\nunknown"]


class Encoded(NamedTuple):
    tokens: Sequences
    """A row for each sentence, without END."""
    word_sizes: Integers
    """How many tokens each word of the text has."""


@dataclass(frozen=True)
class Vocabulary:
    tokens: list[str]
    merges: list[list[str]] | None
    """None for whole words."""
    is_lower: bool
    """Whether the training text had no capitals. If so, other text is read without them."""

    def __len__(self) -> int:
        return len(self.tokens)

    def encode(self, text: Column) -> Encoded:
        words = self.split(text.tokens).take(text.lines.values)
        return Encoded(Sequences(words.values, words.offsets[text.lines.offsets]), words.lengths())

    def split(self, words: Sequence[str]) -> Sequences:
        """The tokens of each word."""
        marked = [f" {word.lower() if self.is_lower else word}" for word in words]
        if self.merges is None:
            ids = np.array([self._ids.get(word, UNKNOWN) for word in marked], np.int32)
            return Sequences(ids, np.arange(len(ids) + 1))
        return Sequences.from_rows([each.ids for each in self._bpe.encode_batch_fast(marked)])

    def pieces(self, word: str) -> list[str]:
        """A word's text, cut as `split` cuts it."""
        if self.merges is None:
            return [word]
        marked = f" {word.lower() if self.is_lower else word}"
        return [marked[start:end].lstrip(" ") for start, end in self._bpe.encode(marked).offsets]

    def join(self, tokens: Sequence[int], stand_ins: Sequence[str]) -> str:
        """A sentence, in which an unknown token gives way to the word in its place."""
        parts = [
            f" {word} " if token == UNKNOWN else self.tokens[token]
            for token, word in zip(tokens, stand_ins, strict=True)
        ]
        return " ".join(filter(None, "".join(parts).split(" ")))

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {token: number for number, token in enumerate(self.tokens)}

    @cached_property
    def _bpe(self) -> Tokenizer:
        merges = [(left, right) for left, right in self.merges or ()]
        return Tokenizer(models.BPE(self._ids, merges, unk_token=_SPECIAL_TOKENS[UNKNOWN]))


def learn_vocabulary(text: Column, settings: NeuralSettings) -> Vocabulary:
    counts = np.bincount(text.lines.values, minlength=len(text.tokens)).tolist()
    seen = {word: count for word, count in zip(text.tokens, counts, strict=True) if count}
    is_lower = all(word == word.lower() for word in seen)
    if settings.vocabulary == "word":
        common = [word for word, count in seen.items() if count >= settings.min_count]
        common.sort(key=lambda word: (-seen[word], word))
        words = [f" {word}" for word in common[: settings.vocabulary_size]]
        return Vocabulary(_SPECIAL_TOKENS + words, None, is_lower)
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.Split(" ", "merged_with_next")
    trainer = trainers.BpeTrainer(
        vocab_size=settings.vocabulary_size, min_frequency=settings.min_count, show_progress=False
    )
    tokenizer.train_from_iterator((f" {line}" for line in sentences_of(text)), trainer)
    learned = json.loads(tokenizer.to_str())["model"]
    pieces = sorted(learned["vocab"], key=learned["vocab"].get)
    return Vocabulary(_SPECIAL_TOKENS + pieces, learned["merges"], is_lower)
