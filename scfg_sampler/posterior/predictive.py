"""How probable a run makes pairs that it has not seen.

No model's own base measure sums to 1 over rules, so its joint is no probability, and those of two
models or of two γ cannot be compared. Here the counts of any run are joined to one measure that
does. It draws a source symbol by symbol, then the order of the nonterminals in the target, and
then the target's words before, between and after them.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import inf, lgamma, log
from typing import Any, NamedTuple

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Floats
from scfg_sampler.base.errors import InputError
from scfg_sampler.corpus.corpus import Corpus, SentencePair, check_corpus
from scfg_sampler.forest.forest import Forests
from scfg_sampler.forest.nodes import Hyperedge, Node, Symbol
from scfg_sampler.grammar.grammar import Grammar

MAX_SOURCE_WORDS = 40
_WORD, _NONTERMINAL, _END = log(1 / 2), log(1 / 4), log(1 / 4)
"""What comes next in a source. A run of target words goes on or ends by a fair coin."""
_COIN = log(1 / 2)
_HOLE, _RULES = 0, 1
"""Keys of the trie of source sides, beside the words."""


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
        self._trie: dict[Any, Any] = {}
        logs = np.log((rules.counts - discount * in_use) / total).tolist()
        for rule, value in zip(rules, logs, strict=True):
            branch = self._trie
            for symbol in rule.source:
                branch = branch.setdefault(symbol if isinstance(symbol, str) else _HOLE, {})
            branch.setdefault(_RULES, {})[rule.target] = value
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
            # By position: the rules' sources that have been matched so far, with their holes.
            matches: list[tuple[dict[Any, Any], tuple[Node, ...]]] = [(self._trie, ())]
            reached = {start: matches}
            for end in range(start + 1, max(starting[start]) + 1):
                fill, word = fills[end - 1].copy(), pair.source[end - 1]
                matches = [(at[word], holes) for at, holes in reached[end - 1] if word in at]
                # The widest comes last, as it needs all the others.
                for node in sorted(ending[end], reverse=True):
                    if node.source_start < start:
                        break
                    if node.source_start == start:
                        new = np.logaddexp.reduce(fill + shapes) + _END + _COIN + as_new(node)
                        known = _known(pair, node, matches, inside)
                        inside[node] = float(np.logaddexp.reduce([new + self._log_new, *known]))
                    gain = inside[node] - as_new(node)
                    fill[1:] = np.logaddexp(fill[1:], fills[node.source_start][:-1] + gain)
                    matches += [
                        (at[_HOLE], (*holes, node))
                        for at, holes in reached[node.source_start]
                        if _HOLE in at
                    ]
                fills[end], reached[end] = fill, matches
        root = max(nodes, key=lambda node: node.source_end - node.source_start)
        # The words outside the root are four more runs.
        return float(inside[root] + source[-1] + target[-1] - as_new(root) + 4 * _COIN)


def _known(
    pair: SentencePair,
    node: Node,
    matches: Sequence[tuple[dict[Any, Any], tuple[Node, ...]]],
    inside: dict[Node, float],
) -> list[float]:
    """The log weight of each way to derive `node` that begins with a rule in use."""
    found = []
    for branch, holes in matches:
        targets: dict[tuple[Symbol, ...], float] = branch.get(_RULES, {})
        if targets and (target := Hyperedge(node, holes).symbols(pair, "target")) in targets:
            found.append(targets[target] + sum(map(inside.__getitem__, holes)))
    return found


def _unigrams(rows: Sequences, words: list[str]) -> dict[str, float]:
    """Add-one estimates. The empty word stands for all unknown ones."""
    counts: Floats = np.bincount(rows.values, minlength=len(words) + 1) + 1.0
    return dict(zip([*words, ""], np.log(counts / counts.sum()).tolist(), strict=True))
