"""Which form each word has where neither its place nor a heading gives it a capital."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from scfg_sampler.text.letters import lower
from scfg_sampler.text.raw.patterns import pattern
from scfg_sampler.text.raw.protected import AMOUNT, PLACEHOLDER
from scfg_sampler.text.raw.tokens import JOINER, bare, is_word, masked

_LONG_LOWER_WORD = pattern(r"(?<![^ ])\p{Ll}[^ ]{3}")
_AFTER_A_STOP = pattern(rf"(?:[\p{{Sentence_Terminal}}:]|[\"“«‘]{JOINER}) (\p{{Lu}}[^ ]*+)")
_FORCED = 0.01
"""What a capital counts for if the word's place explains it."""


def is_heading(tokens: Sequence[str]) -> bool:
    """Whether none of its longer words begins with a small letter."""
    return not _LONG_LOWER_WORD.search(" ".join(tokens))


def first_word(tokens: Sequence[str], start: int = 0) -> int | None:
    """The place of the word that takes the sentence's capital. After a value, none does."""
    for at in range(start, len(tokens)):
        if is_word(tokens[at]):
            return at
        if bare(tokens[at])[:1].isalnum() or masked(tokens[at]) in (PLACEHOLDER, AMOUNT):
            break
    return None


def begins_in_lower_case(tokens: Sequence[str], start: int = 0) -> bool:
    return (at := first_word(tokens, start)) is not None and tokens[at][0].islower()


class Casing:
    def __init__(self, forms: str, is_turkic: bool) -> None:
        """Spaces part the `forms`. Of those of one word, the first is the usual one."""
        self._is_turkic = is_turkic
        self.seen = dict.fromkeys(forms.split())
        self._usual = dict(zip(self._key(forms).split()[::-1], reversed(self.seen), strict=True))

    def usual(self, token: str) -> str:
        """The corpus's word that differs from it at most in case or in the apostrophe's shape."""
        return self._usual.get(self._key(token), token) if is_word(token) else token

    def recased(self, token: str) -> str:
        """In its usual case, if it has a capital."""
        if token.islower() or not is_word(token):
            return token
        usual = self.usual(token)
        return usual.replace("'", "’") if "’" in token else usual.replace("’", "'")

    def upper(self, token: str) -> str:
        return (token.replace("i", "İ") if self._is_turkic else token).upper()

    def capitalised(self, token: str) -> str:
        """A word with a capital of its own stays as it is, as does a letter that has none."""
        first = token[0]
        title = "İ" if self._is_turkic and first == "i" else first.title()
        is_safe = token.islower() and lower(title, self._is_turkic) == first
        return title + token[1:] if is_safe else token

    def shouts(self, tokens: Sequence[str]) -> bool:
        """Whether a line is in capitals, and is not just one acronym or letter."""
        if not (words := _in_capitals(tokens)):
            return False
        return len(words) > 1 or (len(words[0]) > 1 and self.usual(words[0]) != words[0])

    def _key(self, token: str) -> str:
        return lower(token, self._is_turkic).replace("’", "'")


def looks_turkic(words: Iterable[str]) -> bool:
    """Whether i and ı are two letters, each with its own capital."""
    text = "".join(words)
    return 10 * (text.count("ı") + text.count("İ")) > text.count("i")


def rank_forms(lines: Iterable[Sequence[str]], counts: Counter[str], is_turkic: bool) -> list[str]:
    """The words of the `lines`, with the usual form of each before its others."""
    forced: Counter[str] = Counter()
    shouted: Counter[str] = Counter()
    for tokens in lines:
        if not is_heading(tokens):
            first = first_word(tokens)
            later = _AFTER_A_STOP.findall(" ".join(tokens[(first or 0) :]))
            forced.update(later if first is None else [tokens[first], *later])
        else:
            (shouted if len(_in_capitals(tokens)) > 1 else forced).update(tokens)
    weights: dict[str, float] = defaultdict(float)
    for form in filter(is_word, counts):
        if n_own := counts[form] - shouted[form]:
            weights[form] += n_own - (0 if form.islower() else (1 - _FORCED) * forced[form])
        if shouted[form]:
            weights[lower(form, is_turkic)] += _FORCED**2
    return sorted(weights, key=lambda form: (-weights[form], form.swapcase()))


def _in_capitals(tokens: Iterable[str]) -> list[str]:
    """The words, if they have capitals and no small letter."""
    words = []
    for word in filter(is_word, tokens):
        if word != word.upper():
            return []
        words.append(word)
    return words if "".join(words).isupper() else []
