"""Where the sentences of a line begin. sentencex finds that, less the corpus's abbreviations."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import accumulate, pairwise

import sentencex

from scfg_sampler.text.raw.patterns import pattern
from scfg_sampler.text.raw.protected import CLOSING, mask_of
from scfg_sampler.text.raw.tokens import JOINER, bare, is_word

_STOP = f"{JOINER}."
_INNER_END = pattern(r"\p{Sentence_Terminal}(?<!\w.)(?=[^\p{L}\p{Sentence_Terminal}]*+\p{L})")
_LONGEST_ABBREVIATION = 5
_ANY_LANGUAGE = "en"
"""Its rules are the library's default, and know the full stops of all scripts."""


def later_sentences(tokens: Sequence[str], abbreviations: Container[str]) -> list[int]:
    """The first token of each sentence but the first, whatever the tokens' case."""
    if not _INNER_END.search(" ".join(tokens)):
        return []
    texts = [
        _stand_in(bare(token)) + ("" if JOINER in (token[-1], after[:1]) else " ")
        for token, after in pairwise([*tokens, ""])
    ]
    offsets = [0, *accumulate(map(len, texts))]
    starts = []
    for end in accumulate(map(len, sentencex.segment(_ANY_LANGUAGE, "".join(texts))[:-1])):
        at = bisect_left(offsets, end)
        while at < len(tokens) and mask_of(bare(tokens[at])) == CLOSING:
            at += 1
        is_abbreviated = at > 1 and tokens[at - 1] == _STOP and tokens[at - 2] in abbreviations
        if 0 < at < len(tokens) and not is_abbreviated and not tokens[at - 1].endswith(JOINER):
            starts.append(at)
    return sorted(set(starts))


def _stand_in(text: str) -> str:
    """Protected text ends no sentence, and any word may begin one."""
    return "Xxxx" if mask_of(text) and not text.isdecimal() else text[:1].upper() + text[1:]


def find_abbreviations(lines: Iterable[Sequence[str]], counts: Counter[str]) -> list[str]:
    """Short words that nearly always have a full stop, and more often within a line than last."""
    inner: Counter[str] = Counter()
    last: Counter[str] = Counter()
    for tokens in lines:
        at = 0
        for _ in range(tokens.count(_STOP)):  # it never comes first
            at = tokens.index(_STOP, at + 1)
            (inner if any(map(is_word, tokens[at + 1 : at + 3])) else last)[tokens[at - 1]] += 1
    return sorted(
        word
        for word, n in inner.items()
        if len(word) <= _LONGEST_ABBREVIATION
        and is_word(word)
        and n > max(last[word], 1)
        and n + last[word] > counts[word] / 2
    )
