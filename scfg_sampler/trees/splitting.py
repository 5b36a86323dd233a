"""Binary trees from syntactic distances, split from the top down at the largest."""

from collections.abc import Sequence

from scfg_sampler.trees.bracketing import Span

SPLITS = ("unbiased", "biased")


def split_by_distance(distances: Sequence[float], split: str = SPLITS[0]) -> list[Span]:
    """The spans of two or more words. Distance i lies before word i, and the first peak wins a tie.

    `unbiased` splits as (left, right). `biased` splits as (left, (peak word, right)), as the
    authors of PRPN and ON-LSTM do, which favours right branching (Dyer et al. 2019).
    """
    is_biased = split == "biased"
    spans, waiting = [], [(0, len(distances))]
    while waiting:
        start, end = waiting.pop()
        if end - start < 2:
            continue
        spans.append((start, end))
        peak = max(range(start if is_biased else start + 1, end), key=distances.__getitem__)
        if is_biased and start < peak < end - 1:
            spans.append((peak, end))
        waiting += [(start, peak), (peak + is_biased, end)]
    return spans
