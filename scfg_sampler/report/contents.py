"""The rules and sentence pairs that a report holds, as JSON of a bounded size.

A side of a rule is its symbols with spaces between. No word holds a tab, so a tab marks a
nonterminal. A vertical tab marks where a word of raw text touches its neighbour.
"""

import json
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Flags, Integers
from scfg_sampler.base.spelling import Field, Lines
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.links import link_positions
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.uses import find_uses
from scfg_sampler.sampling.sampled import Sample
from scfg_sampler.text.side import Side
from scfg_sampler.text.steps import TextSteps

MOST_ITEM_BYTES = 1 << 16  # so that one freak cannot crowd out the rest
_LEAST_RULE_BYTES = 12
_FIRST_PAIRS = 100  # always offered, so that a report's systems can be compared on them
_BEST_LENGTH = 12  # source words in an example that is quick to read
# A rule's second example is worth as much as the first of the rule that ranks 8 times lower.
_EXAMPLE_COSTS = np.array([1, 8, 24])

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Listing(NamedTuple):
    """A JSON array."""

    text: bytes
    n_items: int

    @classmethod
    def of(cls, items: list[bytes]) -> Listing:
        return cls(b"[%b]" % b",".join(items), len(items))


def script_json(value: object) -> bytes:
    """JSON that can stand in a script element, which only a < could end."""
    return _encode(value).replace("<", "\\u003c").encode(errors="replace")


def list_rules(grammar: Grammar, steps: TextSteps, n_bytes: int) -> Listing:
    """The most used rules that fit, each as [count, source, target, 1 if it reorders]."""
    rules = grammar.most_used(n_bytes // _LEAST_RULE_BYTES)
    sources, targets = (
        rules.sources.take(rules.entries[:, 0]),
        rules.targets.take(rules.entries[:, 1]),
    )
    numbered = np.where(sources.values < 0, -_holes_so_far(sources), sources.values)
    sources = Sequences(numbered, sources.offsets)
    source = _words(sources, rules.source_words, steps.source)
    target = _words(targets, rules.target_words, steps.target)
    each = np.arange(len(rules) + 1)
    count = _numbers(rules.counts.round(2), each)
    links = rules.links.take(rules.entries[:, 2])
    reorders = _numbers(_reordering(sources, targets, links).astype(int), each)
    lines = Lines(b"[", count, b',"', source, b'","', target, b'",', reorders, b"],")
    return _listing(lines, n_bytes)


def list_pairs(sample: Sample, grammar: Grammar, n_bytes: int) -> Listing:
    """Pairs that show the rules of `grammar`, the earlier the sooner; then any that still fit.

    Each is [line, source, target, links, the rules' nodes top-down], the last two flat.
    """
    corpus, pairs = sample.corpus, _by_priority(sample, grammar)
    least_bytes = 2 * (
        corpus.source.lengths() + corpus.target.lengths() + 2 * corpus.links.lengths()
    )
    pairs = pairs[_fitting(least_bytes[pairs], n_bytes)]
    links, nodes = corpus.links.take(pairs), sample.nodes.spans(only_cut=True).take(pairs)
    lines = Lines(
        *(b"[", _numbers(corpus.line_numbers[pairs], np.arange(len(pairs) + 1))),
        *(b',"', _words(corpus.source.take(pairs), corpus.source_words, corpus.steps.source)),
        *(b'","', _words(corpus.target.take(pairs), corpus.target_words, corpus.steps.target)),
        *(b'",[', _numbers(np.column_stack(link_positions(links)).ravel(), 2 * links.offsets)),
        *(b"],[", _numbers(nodes.values, nodes.offsets)),
        b"]],",
    )
    return _listing(lines, n_bytes)


def list_absences(corpus: Corpus, n_bytes: int) -> Listing:
    """The runs of lines that were not sampled, each as [first, last, why it was skipped].

    A line with no reason was held out. The run past the last known line has a last of null.
    """
    known = np.sort(np.concatenate([[0], corpus.line_numbers, *corpus.skipped.values()]))
    runs: list[list[object]] = [[int(known[-1]) + 1, None, ""]]
    holes = np.flatnonzero(np.diff(known) > 1)
    runs += ([int(known[at]) + 1, int(known[at + 1]) - 1, ""] for at in holes)
    for why, skipped in corpus.skipped.items():
        lines = np.unique(skipped)
        firsts, lasts = lines[~np.isin(lines - 1, lines)], lines[~np.isin(lines + 1, lines)]
        runs += ([int(a), int(b), why] for a, b in zip(firsts, lasts, strict=True))
    items = list(map(script_json, runs))
    kept = _fitting(np.array([len(item) + 1 for item in items]), n_bytes - 1)
    return Listing.of([items[at] for at in kept])


def _holes_so_far(sides: Sequences) -> Integers:
    """For each symbol, the nonterminals of its side up to and including it."""
    n_holes: Integers = np.append(0, np.cumsum(sides.values < 0))
    return n_holes[1:] - np.repeat(n_holes[sides.offsets[:-1]], sides.lengths())


def _reordering(sources: Sequences, targets: Sequences, links: Sequences) -> Flags:
    """Whether a nonterminal crosses another, or the link between two of the rule's words."""
    in_source, in_target = _holes_so_far(sources), _holes_so_far(targets)
    reorders = np.zeros(len(sources), bool)
    reorders[targets.row_numbers()[(targets.values < 0) & (targets.values != -in_target)]] = True
    rules, (i, j) = links.row_numbers(), link_positions(links)
    crosses = in_source[sources.offsets[rules] + i] != in_target[targets.offsets[rules] + j]
    reorders[rules[crosses]] = True
    return reorders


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


def _words(rows: Sequences, words: list[str], side: Side) -> Field:
    """For the inside of a JSON string. The id −k is nonterminal k."""
    n_holes = -int(rows.values.min(initial=0))
    names = [*(f"\t{number}" for number in range(n_holes, 0, -1)), *map(side.shown, words)]
    escaped = script_json(" ".join(names))[1:-1].split(b" ")
    return Field(Sequences(rows.values + n_holes, rows.offsets), escaped, b" ")


def _numbers(values: NDArray[Any], offsets: Integers) -> Field:
    distinct, ids = np.unique(values, return_inverse=True)
    return Field(Sequences(ids, offsets), script_json(distinct.tolist())[1:-1].split(b","), b",")


def _listing(lines: Lines, n_bytes: int) -> Listing:
    """Each of the `lines` is an item and a comma."""
    kept = _fitting(lines.sizes(), n_bytes - 1)
    return Listing(b"[" + lines.text(kept)[:-1] + b"]", len(kept))


def _fitting(sizes: Integers, n_bytes: int) -> Integers:
    usable = np.flatnonzero(sizes <= MOST_ITEM_BYTES)
    return usable[np.cumsum(sizes[usable]) <= n_bytes]
