"""Pairs that are no translations, which would teach something wrong."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

import numpy as np

from scfg_sampler.base.arrays import Flags, Integers
from scfg_sampler.text.letters import normalised
from scfg_sampler.text.options import MAX_ALIGNED_WORDS
from scfg_sampler.text.raw.patterns import pattern
from scfg_sampler.text.raw.pieces import UNSPACED
from scfg_sampler.text.raw.shifts import find_shifted
from scfg_sampler.text.raw.tokens import Splitter, is_word

REASONS = {
    "long": f"a side has over {MAX_ALIGNED_WORDS:,} words",
    "shifted": "each side matches a line nearby, as when a line is lost",
    "marker": "a side only stands for a missing text",
    "merged": "a side holds the next line's text too",
    "copied": "the sides are the same",
    "garbled": "a side was read in the wrong encoding",
    "uneven": "one side is far longer",
}
_RANGE = "<range>"
"""In a Bible, stands for a verse that was translated along with the one before."""
_NO_TEXT = pattern(r"\P{L}*|</?\w+/?>|#N/A|#[A-Z/0]+[!?]|NULL|NaN|TODO|TBD")
_UNSPACED_LETTER = pattern(UNSPACED)
_LEAST_WORDS_OF_A_COPY = 4
_LEAST_REPEATS = 5
_UNEVEN, _SLACK = 3, 12
"""One side is so many times as long as the other would predict, with these characters added."""


def find_bad_pairs(sources: Sequence[str], targets: Sequence[str]) -> dict[str, Flags]:
    """By reason, of which a pair gets the first. Lines have single spaces, and none at the ends."""
    splitter, sides = Splitter(), (sources, targets)
    lengths = np.array([list(map(len, side)) for side in sides])

    def n_words(line: str) -> int:
        return sum(map(is_word, splitter.split(line[:500])))

    def is_long(line: str) -> bool:
        if len(line) <= MAX_ALIGNED_WORDS or line.count(" ") > MAX_ALIGNED_WORDS:
            return len(line) > MAX_ALIGNED_WORDS
        return len(splitter.split(line)) + len(_UNSPACED_LETTER.findall(line)) > MAX_ALIGNED_WORDS

    def is_marker(line: str, other: str) -> bool:
        return line == _RANGE or (
            bool(_NO_TEXT.fullmatch(line)) and line != other and n_words(other) > 1
        )

    def either(flags: Sequence[Sequence[bool]]) -> Flags:
        is_so: Flags = np.array(flags, bool).sum(axis=0) > 0
        return is_so

    pairs = list(zip(sources, targets, strict=True))
    has_range = np.array([_RANGE in pair for pair in pairs])
    reasons = {
        "empty": either(
            [[not s[:1].isalnum() and not normalised(s).strip() for s in side] for side in sides]
        ),
        "long": either([list(map(is_long, side)) for side in sides]),
        "shifted": find_shifted(sources, targets),
        "marker": np.array([is_marker(f, e) or is_marker(e, f) for f, e in pairs])
        | _repeated(sources, lengths[1])
        | _repeated(targets, lengths[0]),
        "merged": np.append(has_range[1:], False),
        "copied": np.array(
            [f.lower() == e.lower() and n_words(f) >= _LEAST_WORDS_OF_A_COPY for f, e in pairs]
        ),
        "garbled": either([_garbled(side) for side in sides]),
    }
    is_bad = np.zeros(len(pairs), bool)
    for flags in reasons.values():
        flags &= ~is_bad
        is_bad |= flags
    if not is_bad.all():
        scaled = (
            lengths * (lengths[:, ~is_bad].mean() / lengths[:, ~is_bad].mean(1))[:, None] + _SLACK
        )
        reasons["uneven"] = ~is_bad & (scaled.max(0) > _UNEVEN * scaled.min(0))
    return {why: flags for why, flags in reasons.items() if flags.any()}


def _repeated(lines: Sequence[str], other_lengths: Integers) -> Flags:
    """A line that stands beside much longer lines of many lengths, such as "no translation"."""
    counts, beside = Counter(lines), defaultdict(list)
    for line, length in zip(lines, other_lengths, strict=True):
        if counts[line] >= _LEAST_REPEATS:
            beside[line].append(length)
    ratio = sum(other_lengths) / max(sum(map(len, lines)), 1)
    markers = {
        line
        for line, lengths in beside.items()
        if len(set(lengths)) >= _LEAST_REPEATS
        and np.median(lengths) > 2 * ratio * len(line) + _SLACK
    }
    return np.array([line in markers for line in lines])


def _garbled(lines: Sequence[str]) -> list[bool]:
    """Whether each was decoded wrongly on its way here. ftfy knows the signs."""
    foreign = [line for line in lines if not line.isascii()]
    if not foreign:
        return [False] * len(lines)
    from ftfy import fix_encoding
    from ftfy.chardata import UTF8_DETECTOR_RE

    words = set(chain.from_iterable(line.split(" ") for line in foreign))
    bad = {
        word
        for word in words
        if not word.isascii()
        and ("\ufffd" in word or (UTF8_DETECTOR_RE.search(word) and fix_encoding(word) != word))
    }
    return [bool(bad) and not bad.isdisjoint(line.split(" ")) for line in lines]
