"""Which words, spans and sentences a score counts. The defaults are those of Shen et al."""

from dataclasses import dataclass

from scfg_sampler.base.errors import check_range, option
from scfg_sampler.base.options import Options, declare
from scfg_sampler.text.options import MAX_WORDS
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
class Protocol(Options):
    """The options of a score of trees. The limits on length count the words that are kept."""

    punctuation: str = declare(
        "drop", "drop it, drop only evalb's five tags, or keep it", choices=PUNCTUATION
    )
    whole_sentence: bool = declare(False, "count the span of the whole sentence")
    min_words: int = declare(1, "leave out shorter sentences", within=(1, MAX_WORDS))
    max_words: int = declare(MAX_WORDS, "leave out longer sentences", within=(1, MAX_WORDS))

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range(option("max_words"), self.max_words, self.min_words, MAX_WORDS)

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
