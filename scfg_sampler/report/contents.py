"""The rules and sentence pairs that a report holds, as JSON of a bounded size.

A side of a rule is its symbols with spaces between. No word holds a tab, so a tab marks a
nonterminal.
"""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from scfg_sampler.base.arrays import Integers
from scfg_sampler.forest.nodes import Symbol
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.uses import find_uses
from scfg_sampler.sampling.sampled import Sample

_LEAST_RULE_BYTES = 12
_MOST_ITEM_BYTES = 1 << 16  # so that one freak cannot crowd out the rest
_FIRST_PAIRS = 100  # always offered, so that a report's systems can be compared on them
_BEST_LENGTH = 12  # source words in an example that is quick to read
# A rule's second example is worth as much as the first of the rule that ranks 8 times lower.
_EXAMPLE_COSTS = np.array([1, 8, 24])

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Listing(NamedTuple):
    """A JSON array."""

    text: bytes
    n_items: int


def script_json(value: object) -> bytes:
    """JSON that can stand in a script element, which only a < could end."""
    return _encode(value).replace("<", "\\u003c").encode(errors="replace")


def list_rules(grammar: Grammar, n_bytes: int) -> Listing:
    """The most used rules that fit, each as [count, source, target]."""
    rules = grammar.most_used(n_bytes // _LEAST_RULE_BYTES)
    items = ([round(rule.count, 2), _side(rule.source), _side(rule.target)] for rule in rules)
    return _listing(items, n_bytes)


def list_pairs(sample: Sample, grammar: Grammar, n_bytes: int) -> Listing:
    """Pairs that show the rules of `grammar`, the earlier the sooner; then any that still fit.

    Each is [line, source, target, links, the rules' nodes top-down], the last two flat.
    """

    def items() -> Iterator[object]:
        for index in _by_priority(sample, grammar).tolist():
            # Each link takes four bytes or more, and there may be millions.
            if 4 * np.diff(sample.corpus.links.offsets[index : index + 2])[0] > _MOST_ITEM_BYTES:
                continue
            source, target, links = sample.corpus[index]
            yield [
                int(sample.corpus.line_numbers[index]),
                " ".join(source),
                " ".join(target),
                [place for link in links for place in link],
                [
                    end
                    for _, span, is_cut in sample.nodes.bracketing(index)
                    if is_cut
                    for end in span
                ],
            ]

    return _listing(items(), n_bytes)


def _by_priority(sample: Sample, grammar: Grammar) -> Integers:
    # All rules prefer the same pairs, so one pair is the example of many.
    n_pairs = len(sample)
    liked = np.argsort(abs(sample.corpus.source.lengths() - _BEST_LENGTH), kind="stable")
    uses = find_uses(grammar, sample)
    keys = np.sort(uses.row_numbers().astype(np.int64) * n_pairs + np.argsort(liked)[uses.values])
    rules, pairs = np.divmod(keys[np.diff(keys, prepend=-1) != 0], n_pairs)
    places = np.arange(len(rules)) - np.searchsorted(rules, rules)
    is_example = places < len(_EXAMPLE_COSTS)
    costs = np.full(n_pairs, np.inf)
    example_costs = (1.0 + rules[is_example]) * _EXAMPLE_COSTS[places[is_example]]
    np.minimum.at(costs, liked[pairs[is_example]], example_costs)
    costs[:_FIRST_PAIRS] = 0
    return np.argsort(costs, kind="stable")


def _side(symbols: Iterable[Symbol]) -> str:
    return " ".join([s if isinstance(s, str) else f"\t{s}" for s in symbols])


def _listing(items: Iterable[object], n_bytes: int) -> Listing:
    kept = []
    for text in map(script_json, items):
        if len(text) <= _MOST_ITEM_BYTES:
            n_bytes -= len(text) + 1
            if n_bytes < 1:
                break
            kept.append(text)
    return Listing(b"[" + b",".join(kept) + b"]", len(kept))
