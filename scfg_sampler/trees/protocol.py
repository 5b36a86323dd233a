"""Which words, spans and sentences a score counts. The defaults are those of Shen et al."""

from dataclasses import dataclass

from scfg_sampler.base.errors import check_choice, check_range
from scfg_sampler.corpus.options import MAX_WORDS
from scfg_sampler.trees.bracketing import Bracketing

_EVALB_TAGS = frozenset({",", ":", "``", "''", "."})
_BRACKET_TAGS = {f"-{side}{shape}B-" for side in "LR" for shape in "RSC"}
PUNCTUATION = {
    "drop": _EVALB_TAGS | _BRACKET_TAGS | {"$", "#", "HYPH", "NFP"},
    "evalb": _EVALB_TAGS,
    "keep": frozenset[str](),
}
"""The gold tags that each rule drops."""


@dataclass(frozen=True)
class Protocol:
    punctuation: str = "drop"
    whole_sentence: bool = False
    """Whether the span of the whole sentence counts. One of a single word never does."""
    min_words: int = 1
    max_words: int = MAX_WORDS
    """These two count the words that are kept."""

    def __post_init__(self) -> None:
        check_choice("--punctuation", self.punctuation, PUNCTUATION)
        check_range("--min-words", self.min_words, 1, MAX_WORDS)
        check_range("--max-words", self.max_words, self.min_words, MAX_WORDS)

    def __str__(self) -> str:
        punctuation = {"drop": "dropped", "evalb": "dropped as evalb does", "keep": "kept"}
        return (
            f"punctuation {punctuation[self.punctuation]}, whole-sentence spans "
            f"{'counted' if self.whole_sentence else 'ignored'}, "
            f"sentences of {self.min_words:,} to {self.max_words:,} words"
        )

    def keeps(self, tree: Bracketing) -> list[bool]:
        """For each word. One with no real tag is punctuation if it has no letter or digit."""
        dropped = PUNCTUATION[self.punctuation]
        return [
            any(map(str.isalnum, word)) if dropped and tag in ("", "X") else tag not in dropped
            for word, tag in zip(tree.words, tree.tags or [""] * len(tree.words), strict=True)
        ]
