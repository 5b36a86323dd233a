"""Chiang's heuristic and the occurrences of a rule's side, by trying everything."""

from collections import Counter, defaultdict
from itertools import combinations, pairwise, product


def initial_phrases(pair, settings):
    sides = [
        [range(*ends) for ends in combinations(range(len(words) + 1), 2)]
        for words in (pair.source, pair.target)
    ]
    for phrase in product(*sides):
        inside = [(i, j) for i, j in pair.links if i in phrase[0] or j in phrase[1]]
        if not inside or max(map(len, phrase)) > settings.max_span:
            continue
        if all(i in phrase[0] and j in phrase[1] for i, j in inside):
            linked = zip(*inside, strict=True)
            is_tight = all({s[0], s[-1]} <= set(at) for s, at in zip(phrase, linked, strict=True))
            if is_tight or not settings.tight:
                yield phrase


def layout(phrase, holes, side):
    """A word is its position, and the k-th hole is −k."""
    symbols = []
    for at in phrase[side]:
        symbol = next((-k for k, hole in enumerate(holes, 1) if at in hole[side]), at)
        if symbols[-1:] != [symbol]:
            symbols.append(symbol)
    return tuple(symbols)


def fragments(pair, phrase, phrases, settings):
    inner = [
        hole
        for hole in phrases
        if all(set(hole[side]) <= set(phrase[side]) for side in (0, 1))
        and len(hole[0]) >= settings.min_hole
    ]
    for n_holes in range(settings.max_nonterminals + 1):
        for holes in combinations(inner, n_holes):
            if any(set(a[s]) & set(b[s]) for a, b in combinations(holes, 2) for s in (0, 1)):
                continue
            source, target = (layout(phrase, holes, side) for side in (0, 1))
            if (
                max(source) >= 0
                and len(source) <= settings.max_source_symbols
                and len(target) <= settings.max_target_symbols
                and sum(max(two) < 0 for two in pairwise((-1, *source, -1))) <= settings.max_scope
                and (settings.adjacent_nonterminals or all(max(t) >= 0 for t in pairwise(source)))
                and (not settings.aligned_terminal or any(i in source for i, _ in pair.links))
            ):
                yield source, target


def hiero_counts(corpus, settings):
    """For each rule, the count of each set of its links."""
    counts = defaultdict(Counter)
    for pair in corpus:
        phrases, places = list(initial_phrases(pair, settings)), Counter()
        for phrase in phrases:
            found = list(fragments(pair, phrase, phrases, settings))
            for place in found:
                places[place] += 1 / len(found)
        for (source, target), weight in places.items():
            rule = tuple(
                tuple(words[at] if at >= 0 else -at for at in side)
                for words, side in ((pair.source, source), (pair.target, target))
            )
            links = tuple((source.index(i), target.index(j)) for i, j in pair.links if i in source)
            counts[rule][links] += weight if settings.fractional else 1
    return counts


def n_occurrences(side, words, max_span):
    """The ways to place the side's words so that each nonterminal has a word or more.

    A side without words has a way for each start.
    """
    places = set()
    for bounds in combinations(range(len(words) + 1), len(side) + 1):
        parts = list(zip(side, pairwise(bounds), strict=True))
        if bounds[-1] - bounds[0] <= max_span and all(
            isinstance(symbol, int) or words[start:end] == [symbol]
            for symbol, (start, end) in parts
        ):
            starts = tuple(start for symbol, (start, _) in parts if isinstance(symbol, str))
            places.add(starts or bounds[0])
    return len(places)
