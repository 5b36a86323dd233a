"""From words to a network's tokens, which are whole words or byte-pair pieces, and back.

A token that begins a word begins with a space. No word holds a space or a newline, so no text can
be mistaken for that mark, or for the two tokens that are not text.
"""

import io
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Integers
from scfg_sampler.base.lookalikes import warn_of_lookalike
from scfg_sampler.neural.settings import NeuralSettings
from scfg_sampler.text.columns import Column
from scfg_sampler.text.raw.protected import MASKS

END, UNKNOWN = 0, 1
"""END closes each sentence, and is the decoder's first input."""
_SPECIAL_TOKENS = ["\nend", "\nunknown"]
# SentencePiece reserves two characters. In text, white space that no word holds stands in for them.
_TO_BPE = str.maketrans("▁▅", "\v\f")
_FROM_BPE = str.maketrans("▁\v\f", " ▁▅")


class Encoded(NamedTuple):
    tokens: Sequences
    """A row for each sentence, without END."""
    word_sizes: Integers
    """How many tokens each word of the text has."""


@dataclass(frozen=True)
class Vocabulary:
    tokens: list[str]
    bpe: str | None
    """SentencePiece's model in base 64, or None for whole words."""
    is_lower: bool
    """Whether the training text had no capitals. If so, other text is read without them."""

    def __len__(self) -> int:
        return len(self.tokens)

    def encode(self, text: Column) -> Encoded:
        known = {token[1:] for token in self.tokens if token.startswith(" ")}
        warn_of_lookalike(text.file, map(self._cased, text.tokens), "the vocabulary", known)
        words = self.split(text.tokens).take(text.lines.values)
        return Encoded(Sequences(words.values, words.offsets[text.lines.offsets]), words.lengths())

    def split(self, words: Sequence[str]) -> Sequences:
        """The tokens of each word."""
        if self.bpe is None:
            ids = [self._ids.get(f" {self._cased(word)}", UNKNOWN) for word in words]
            return Sequences(ids, np.arange(len(ids) + 1))
        texts = (self._cased(word).translate(_TO_BPE) for word in words)
        return Sequences.from_rows(list(map(self._processor.encode, texts)))

    def pieces(self, word: str) -> list[str]:
        """A word's text, cut as `split` cuts it."""
        if self.bpe is None:
            return [word]
        pieces = self._processor.encode(self._cased(word).translate(_TO_BPE), out_type=str)
        return [piece.translate(_FROM_BPE).lstrip(" ") for piece in pieces]

    def join(self, tokens: Sequence[int], stand_ins: Sequence[str]) -> tuple[list[str], list[int]]:
        """The words, and the place of each one's first token. An unknown one gives way to the
        stand-in at its place."""
        words: list[str] = []
        firsts, is_open = [], False
        for place, (token, stand_in) in enumerate(zip(tokens, stand_ins, strict=True)):
            text = f" {stand_in} " if token == UNKNOWN else self.tokens[token]
            if piece := text.strip(" "):
                if is_open and text[0] != " ":
                    words[-1] += piece
                else:
                    words.append(piece)
                    firsts.append(place)
            is_open = text[-1] != " "
        return words, firsts

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {token: number for number, token in enumerate(self.tokens)}

    @cached_property
    def _processor(self) -> SentencePieceProcessor:
        return SentencePieceProcessor(model_proto=b64decode(self.bpe or ""))

    def _cased(self, word: str) -> str:
        return word.lower() if self.is_lower else word


def learn_vocabulary(text: Column, settings: NeuralSettings) -> Vocabulary:
    counts = np.bincount(text.lines.values, minlength=len(text.tokens)).tolist()
    seen = {word: count for word, count in zip(text.tokens, counts, strict=True) if count}
    is_lower = all(word == word.lower() for word in seen)
    if settings.vocabulary == "word":
        common = [word for word, count in seen.items() if count >= settings.min_count]
        common.sort(key=lambda word: (-seen[word], word))
        words = [f" {word}" for word in common[: settings.vocabulary_size]]
        return Vocabulary(_SPECIAL_TOKENS + words, None, is_lower)
    bpe = _learn_bpe(seen, settings.vocabulary_size)
    processor = SentencePieceProcessor(model_proto=bpe)
    pieces = [processor.id_to_piece(i).translate(_FROM_BPE) for i in range(len(processor))]
    return Vocabulary(pieces, b64encode(bpe).decode(), is_lower)


def _learn_bpe(counts: dict[str, int], n_pieces: int) -> bytes:
    model, n_characters = (
        io.BytesIO(),
        len(set("".join(counts))) + 1 + len(MASKS.intersection(counts)),
    )
    SentencePieceTrainer.train(
        sentence_iterator=(f"{word.translate(_TO_BPE)}\t{n}" for word, n in sorted(counts.items())),
        input_format="tsv",
        model_writer=model,
        model_type="bpe",
        vocab_size=max(n_pieces, n_characters) + len(_SPECIAL_TOKENS),
        hard_vocab_limit=False,
        character_coverage=1.0,
        normalization_rule_name="identity",
        user_defined_symbols=sorted(MASKS.intersection(counts)),
        bos_id=-1,
        eos_id=END,
        eos_piece=_SPECIAL_TOKENS[END],
        unk_id=UNKNOWN,
        unk_piece=_SPECIAL_TOKENS[UNKNOWN],
        minloglevel=2,
    )
    return model.getvalue()
