"""The options of the search, and how each thread's search is put together from them."""

from dataclasses import dataclass
from math import inf

import numpy as np

from scfg_sampler.base.arrays import Floats
from scfg_sampler.base.options import Options, declare
from scfg_sampler.grammar.decoding import SPAN_LIMIT
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.text.options import MAX_WORDS
from scfg_sampler.translation.decoder._budget import Budget
from scfg_sampler.translation.decoder._chart import Chart
from scfg_sampler.translation.decoder._cube import CubePruner
from scfg_sampler.translation.decoder._productions import Productions
from scfg_sampler.translation.decoder._rest_costs import RestCosts
from scfg_sampler.translation.decoder._rule_trie import RuleTrie
from scfg_sampler.translation.decoder._search import Search
from scfg_sampler.translation.decoder.rest_costs import estimate_rest_costs
from scfg_sampler.translation.decoder.unary import rank_labels
from scfg_sampler.translation.lm._language_model import LanguageModel
from scfg_sampler.translation.lm.ngram_model import SPECIAL_WORDS, NgramModel, Ngrams

MAX_POP_LIMIT = 10**6
EFFORTS = (0.01, 100)

# With a pop limit, a corner waits as if joining each tail could gain this much, in log10. At 1 the
# search misses translations that scoring every corner finds; above 2 it only slows down.
_OPTIMISM = 2
_FULL_OPTIMISM_POPS = 100
"""Below this limit the corners would take most of the time, so optimism shrinks in proportion."""
_ALL_RULES = 2**31 - 1

# The guided search's effort on a sentence with no reordering, and on one with much. Scores are in
# log10 of the language model, since its effect is what the chart cannot see.
_POPS_PER_WORD = 380, 1100
_SCORES = {"temperature": (0.55, 1.0), "threshold": (3.25, 5.5), "margin": (4.75, 5.5)}
_RULES_PREVIEWED, _RULE_LIMIT = 4, 100


@dataclass(frozen=True)
class SearchOptions(Options):
    """The options of the decoder's search."""

    pop_limit: int | None = declare(
        None,
        "take N candidates for every span and label (default: as many as each seems worth)",
        within=(1, MAX_POP_LIMIT),
    )
    span_limit: int = declare(
        SPAN_LIMIT, "the most source words under one rule of the grammar", within=(1, MAX_WORDS)
    )
    effort: float = declare(
        1.0, "with no pop limit, multiplies the candidates for each sentence", within=EFFORTS
    )


class SearchTables:
    """The grammar and the language model as every search reads them. Threads share them."""

    def __init__(self, grammar: Grammar, lm: NgramModel | None) -> None:
        self._grammar, self._has_lm = grammar, lm is not None
        model = lm or _indifferent_model()
        self._trie, self._lm = RuleTrie(grammar), LanguageModel(model)
        self._rest_costs = RestCosts(self._lm, *estimate_rest_costs(model)) if lm else None
        self._lm_words = np.fromiter(map(self.lm_word, grammar.target_words), np.int32)
        labels = list(dict.fromkeys((*grammar.labels, "X")))
        self._copy_label = labels.index("X")
        self._label_ranks, self.n_cyclic_rules = rank_labels(grammar, len(labels))

    def lm_word(self, word: str) -> int:
        return self._lm.word_id(word) if self._has_lm else len(SPECIAL_WORDS)

    def new_search(self, weights: Floats, options: SearchOptions) -> Search:
        """`weights` are those of the grammar's features, and then of the decoder's own."""
        parts = self._grammar, self._trie, self._lm, self._lm_words, weights
        labels = self._label_ranks, self._copy_label
        unit = abs(weights[len(self._grammar.feature_names)])
        if pops := options.pop_limit:
            rules = Productions(*parts, None, _ALL_RULES, _ALL_RULES)
            chart = Chart(rules, options.span_limit, inf, *labels)
            optimism = _OPTIMISM * min(1, pops / _FULL_OPTIMISM_POPS) * unit
            return Search(CubePruner(chart, optimism), None, pops)
        # Where the language model counts for little, a k-best list still needs alternatives.
        unit = max(unit, np.abs(weights).max() / 20) or 1
        least, most = (
            {"pops_per_word": pops * options.effort}
            | {name: unit * both[end] for name, both in _SCORES.items()}
            for end, pops in enumerate(_POPS_PER_WORD)
        )
        rules = Productions(*parts, self._rest_costs, _RULES_PREVIEWED, _RULE_LIMIT)
        chart = Chart(rules, options.span_limit, most["threshold"], *labels)
        return Search(CubePruner(chart, 0), Budget(least, most), 0)


def _indifferent_model() -> NgramModel:
    """Stands in for no model: every word is its one ordinary word, and has probability 1."""
    words = [*SPECIAL_WORDS, "word"]
    zeros = np.zeros(len(words), np.float32)
    return NgramModel(words, [Ngrams(np.arange(len(words), dtype=np.int32)[:, None], zeros, zeros)])
