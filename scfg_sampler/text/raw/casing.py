"""Which form each word has where neither its place nor a heading gives it a capital."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress

import regex

from scfg_sampler.text.letters import lower
from scfg_sampler.text.raw.protected import mask_of
from scfg_sampler.text.raw.tokens import JOINER, bare, is_word

_TURKIC_UPPER = str.maketrans("i", "İ")
_STRAIGHT = str.maketrans("’", "'")
_LONG_LOWER_WORD = regex.compile(r"(?<![^ ])\p{Ll}[^ ]{3}")
_OPENS_SPEECH = regex.compile(rf"(?:[\p{{Sentence_Terminal}}:]|[\"“«‘]{JOINER}) (\p{{Lu}}[^ ]*+)")
_FORCED = 0.01
"""What a capital that the word's place explains counts for."""


def is_heading(tokens: Sequence[str]) -> bool:
    """Whether all its longer words have capitals."""
    return not _LONG_LOWER_WORD.search(" ".join(tokens))


def first_word(tokens: Sequence[str], start: int = 0) -> int | None:
    """The place of the word that takes the sentence's capital. After a number, none does."""
    for at in range(start, len(tokens)):
        if is_word(tokens[at]):
            return at
        if bare(tokens[at])[:1].isalnum() or mask_of(bare(tokens[at])) == "⟨placeholder⟩":
            break
    return None


class Casing:
    def __init__(self, forms: Iterable[str], is_turkic: bool) -> None:
        """Of the `forms` of one word, the first is the usual one."""
        self._is_turkic = is_turkic
        self.seen = dict.fromkeys(forms)
        self._usual = {self.key(form): form for form in reversed(self.seen)}

    def key(self, token: str) -> str:
        return lower(token, self._is_turkic).translate(_STRAIGHT)

    def usual(self, token: str) -> str:
        """The corpus's word that differs from it at most in case or in the apostrophe's shape."""
        return self._usual.get(self.key(token), token) if is_word(token) else token

    def recased(self, token: str) -> str:
        """In its usual case, if it has a capital."""
        if token.islower():
            return token
        usual = self.usual(token)
        return usual.replace("'", "’") if "’" in token else usual.replace("’", "'")

    def upper(self, token: str) -> str:
        return (token.translate(_TURKIC_UPPER) if self._is_turkic else token).upper()

    def capitalised(self, token: str) -> str:
        """A word with a capital of its own stays as it is, as does a letter that has none."""
        first = token[0]
        title = "İ" if self._is_turkic and first == "i" else first.title()
        is_safe = token.islower() and lower(title, self._is_turkic) == first
        return title + token[1:] if is_safe else token


def is_in_capitals(tokens: Sequence[str]) -> bool:
    return "".join(filter(is_word, tokens)).isupper()


def looks_turkic(counts: Mapping[str, int]) -> bool:
    """Whether i and ı are two letters, each with its own capital."""
    text = "".join(counts)
    return 10 * (text.count("ı") + text.count("İ")) > text.count("i")


def rank_forms(lines: Iterable[Sequence[str]], counts: Counter[str], is_turkic: bool) -> list[str]:
    """The words of the `lines`, with the usual form of each before its others."""
    forced: Counter[str] = Counter()
    shouted: Counter[str] = Counter()
    for tokens in lines:
        if not is_heading(tokens):
            at = first_word(tokens)
            forced.update(
                _OPENS_SPEECH.findall(" ".join(tokens)) + ([] if at is None else [tokens[at]])
            )
        elif is_in_capitals(tokens) and sum(map(is_word, tokens)) > 1:
            shouted.update(tokens)
        else:
            forced.update(tokens)
    weights: Counter[str] = Counter()
    for form in compress(counts, map(is_word, counts)):
        n_forced = 0 if form.islower() else min(forced[form], counts[form] - shouted[form])
        if n_own := counts[form] - shouted[form]:
            weights[form] += n_own - (1 - _FORCED) * n_forced  # type: ignore[assignment]
        if shouted[form]:
            weights[lower(form, is_turkic)] += _FORCED**2  # type: ignore[assignment]
    return sorted(weights, key=lambda form: (-weights[form], form.swapcase()))
