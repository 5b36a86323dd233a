"""Learned pieces, for a language that is written without spaces. SentencePiece does the work."""

import io
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Sequence

from scfg_sampler.text.raw.patterns import pattern

UNSPACED = r"[\p{L}&&[\p{lb=ID}\p{lb=CJ}\p{lb=SA}\p{Han}\p{Hiragana}\p{Katakana}]]"
"""A letter of a script in which a line may break with no space."""

_RUN = pattern(rf"{UNSPACED}[{UNSPACED}\p{{M}}\u200c\u200d]*+")
_SPACE_WITHIN = pattern(rf"{UNSPACED}\p{{M}}*+ (?={UNSPACED})")
_CLINGS = pattern(r"[\p{M}\u200c\u200d]")
_MOST_LINES = 30_000
_LEAST_SHARE = 0.1
"""Of the characters. Latin names and code take many for a word."""
_LONGER_THAN_WORDS = 8
_LONGEST_RUN, _LONGEST_PIECE = 200, 8
_PIECES = 2
"""Besides the letters, times the square root of the text's size."""


class Pieces:
    def __init__(self, model: str) -> None:
        """`model` is what `learn_pieces` gave."""
        from sentencepiece import SentencePieceProcessor

        self._processor = SentencePieceProcessor(model_proto=b64decode(model))

    def cut(self, run: str) -> list[str]:
        """A mark stays with its letter."""
        pieces: list[str] = []
        for piece in self._processor.encode(run, out_type=str):
            if pieces and _CLINGS.match(piece):
                pieces[-1] += piece
            else:
                pieces.append(piece)
        return pieces


def learn_pieces(lines: Sequence[str]) -> str | None:
    """SentencePiece's model in base 64, or None if spaces part the words already."""
    text = "\n".join(lines[:: len(lines) // _MOST_LINES + 1])
    runs = Counter(run[:_LONGEST_RUN] for run in _RUN.findall(text))
    size = sum(len(run) * n for run, n in runs.items())
    if size <= max(_LEAST_SHARE * len(text), _LONGER_THAN_WORDS * len(_SPACE_WITHIN.findall(text))):
        return None
    from sentencepiece import SentencePieceTrainer

    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=(f"{run}\t{n}" for run, n in sorted(runs.items())),
        input_format="tsv",
        model_writer=model,
        vocab_size=len(set("".join(runs))) + 1 + round(_PIECES * size**0.5),
        hard_vocab_limit=False,
        character_coverage=1.0,
        normalization_rule_name="identity",
        add_dummy_prefix=False,
        max_sentencepiece_length=_LONGEST_PIECE,
        bos_id=-1,
        eos_id=-1,
        num_threads=1,
        minloglevel=2,
    )
    return b64encode(model.getvalue()).decode()
