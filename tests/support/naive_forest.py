"""Forests straight from their definition. A span is (source start, end, target start, end)."""

from itertools import combinations, product


def phrase_pairs(links):
    spans = set()
    aligned = sorted({i for i, _ in links})
    for first, last in product(aligned, repeat=2):
        if targets := [j for i, j in links if first <= i <= last]:
            low, high = min(targets), max(targets)
            if all(first <= i <= last for i, j in links if low <= j <= high):
                spans.add((first, last + 1, low, high + 1))
    return spans


def holds(outer, inner):
    return outer != inner and outer[0] <= inner[0] and inner[1] <= outer[1]


def maximal(spans):
    return tuple(sorted(s for s in spans if not any(holds(other, s) for other in spans)))


def hyperedges(links):
    """For each node, the tails of each of its hyperedges."""
    nodes, aligned = phrase_pairs(links), {i for i, _ in links}
    edges = {}
    for node in nodes:
        below = sorted(other for other in nodes if holds(node, other))
        splits = [
            (left, right)
            for left, right in combinations(below, 2)
            if (left[0], right[1]) == node[:2]
            and left[1] <= right[0]
            and aligned.isdisjoint(range(left[1], right[0]))
        ]
        edges[node] = splits or [maximal(below)]
    return edges


def bracketings(links):
    """Every tree, as a list of its nodes with the root first."""
    edges = hyperedges(links)

    def trees(node):
        return [
            [node, *(span for part in parts for span in part)]
            for tails in edges[node]
            for parts in product(*map(trees, tails))
        ]

    [root] = maximal(edges)
    return trees(root)
