"""How probable a run makes pairs that it has not seen.

No model's own base measure sums to 1 over rules, so its joint is no probability, and those of two
models or of two γ cannot be compared. Here the counts of any run are joined to one measure that
does. It draws a source symbol by symbol, then the order of the nonterminals in the target, and
then the target's words before, between and after them.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import inf, lgamma, log
from typing import NamedTuple

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Floats
from scfg_sampler.base.errors import InputError
from scfg_sampler.corpus.corpus import Corpus, SentencePair, check_corpus
from scfg_sampler.forest.forest import Forests
from scfg_sampler.forest.nodes import Node, Symbol
from scfg_sampler.grammar.grammar import Grammar

MAX_SOURCE_WORDS = 40
_WORD, _NONTERMINAL, _END = log(1 / 2), log(1 / 4), log(1 / 4)
"""What comes next in a source. A run of target words goes on or ends by a fair coin."""
_COIN = log(1 / 2)
_HOLE = 0
"""Stands for any nonterminal in the trie of source sides."""

Runs = tuple[tuple[int, int, tuple[int, ...]], ...]
"""Where holes lie in the target: for each run of them, its start, its end and their numbers."""
Matches = dict[tuple[int, Runs], float]
"""By place in the trie and by holes, the log of the summed weight of those holes. Matches that
differ only within a run are one, or rules of many nonterminals would take exponential time."""


class HeldOut(NamedTuple):
    log_likelihood: float
    """The natural log of the probability of the pairs, by derivations that fit their links."""
    n_words: int
    """On both sides of the pairs that were scored."""
    n_skipped: int
    """Pairs with over 40 source words."""

    @property
    def per_word(self) -> float:
        return self.log_likelihood / self.n_words


class Predictive:
    """P(r) = (n_r − d·[r is in use] + (α + d·K)·Q(r)) / (n + α), at the posterior's means."""

    def __init__(self, rules: Grammar, corpus: Corpus, alpha: float, discount: float) -> None:
        in_use = rules.feature("probability").astype(np.float64)
        total = rules.counts.sum() + alpha
        self._log_new = log((alpha + discount * in_use.sum()) / total)
        self._trie: list[dict[str | int, int]] = [{}]
        self._targets: dict[int, dict[tuple[Symbol, ...], float]] = defaultdict(dict)
        logs = np.log((rules.counts - discount * in_use) / total).tolist()
        for rule, value in zip(rules, logs, strict=True):
            at = 0
            for symbol in rule.source:
                key = symbol if isinstance(symbol, str) else _HOLE
                if (at := self._trie[at].setdefault(key, len(self._trie))) == len(self._trie):
                    self._trie.append({})
            self._targets[at][rule.target] = value
        self._unigrams = (
            _unigrams(corpus.source, corpus.source_words),
            _unigrams(corpus.target, corpus.target_words),
        )

    def score(self, corpus: Corpus) -> HeldOut:
        check_corpus(corpus)
        is_short = corpus.source.lengths() <= MAX_SOURCE_WORDS
        if not is_short.any():
            raise InputError(f"no pair has {MAX_SOURCE_WORDS} source words or fewer. Give some.")
        short = corpus[is_short]
        scores = (
            self._score(pair, list(forest.nodes()))
            for pair, forest in zip(short, Forests(short), strict=True)
        )
        return HeldOut(sum(scores), short.n_words, len(corpus) - len(short))

    def _score(self, pair: SentencePair, nodes: list[Node]) -> float:
        source, target = (
            np.cumsum([0, *(logs.get(word, logs[""]) + step for word in words)]).tolist()
            for logs, words, step in zip(self._unigrams, pair[:2], (_WORD, _COIN), strict=True)
        )

        def as_new(node: Node) -> float:
            return float(source[node[1]] - source[node[0]] + target[node[3]] - target[node[2]])

        starting: dict[int, dict[int, Node]] = defaultdict(dict)
        ending: dict[int, list[Node]] = defaultdict(list)
        for node in nodes:
            starting[node.source_start][node.source_end] = node
            ending[node.source_end].append(node)
        inside: dict[Node, float] = {}
        n_words = len(pair.source)
        shapes = [k * (_NONTERMINAL + _COIN) - lgamma(k + 1) for k in range(n_words + 1)]
        for start in sorted(starting, reverse=True):
            # By position, and by the number of holes before it: their sum, relative to new words.
            fills = {start: np.r_[0, np.full(n_words, -inf)]}
            reached: dict[int, Matches] = {start: {(0, ()): 0.0}}
            for end in range(start + 1, max(starting[start]) + 1):
                fill, word = fills[end - 1].copy(), pair.source[end - 1]
                matches = {
                    (self._trie[at][word], runs): weight
                    for (at, runs), weight in reached[end - 1].items()
                    if word in self._trie[at]
                }
                # The widest comes last, as it needs all the others.
                for node in sorted(ending[end], reverse=True):
                    if node.source_start < start:
                        break
                    if node.source_start == start:
                        new = np.logaddexp.reduce(fill + shapes) + _END + _COIN + as_new(node)
                        known = self._known(pair.target, node, matches)
                        inside[node] = float(np.logaddexp.reduce([new + self._log_new, *known]))
                    gain = inside[node] - as_new(node)
                    fill[1:] = np.logaddexp(fill[1:], fills[node.source_start][:-1] + gain)
                    self._add_hole(reached[node.source_start], node, inside[node], matches)
                fills[end], reached[end] = fill, matches
        root = max(nodes, key=lambda node: node.source_end - node.source_start)
        # The words outside the root are four more runs.
        return float(inside[root] + source[-1] + target[-1] - as_new(root) + 4 * _COIN)

    def _add_hole(self, before: Matches, hole: Node, weight: float, after: Matches) -> None:
        for (at, runs), so_far in before.items():
            if _HOLE in self._trie[at]:
                key, total = (self._trie[at][_HOLE], _with_hole(runs, hole)), so_far + weight
                after[key] = float(np.logaddexp(after[key], total)) if key in after else total

    def _known(self, words: list[str], node: Node, matches: Matches) -> Iterator[float]:
        """The log weights of the ways to derive `node` that begin with a rule in use."""
        for (at, runs), weight in matches.items():
            if targets := self._targets.get(at):
                target: list[Symbol] = []
                position = node.target_start
                for start, end, numbers in runs:
                    target += (*words[position:start], *numbers)
                    position = end
                yield weight + targets.get((*target, *words[position : node.target_end]), -inf)


def _with_hole(runs: Runs, hole: Node) -> Runs:
    start, end = hole.target_start, hole.target_end
    numbers: tuple[int, ...] = (1 + sum(len(run[2]) for run in runs),)
    others = []
    for run in runs:
        if run[1] == start:
            start, numbers = run[0], run[2] + numbers
        elif run[0] == end:
            end, numbers = run[1], numbers + run[2]
        else:
            others.append(run)
    return tuple(sorted([*others, (start, end, numbers)]))


def _unigrams(rows: Sequences, words: list[str]) -> dict[str, float]:
    """Add-one estimates. The empty word stands for all unknown ones."""
    counts: Floats = np.bincount(rows.values, minlength=len(words) + 1) + 1.0
    return dict(zip([*words, ""], np.log(counts / counts.sum()).tolist(), strict=True))
