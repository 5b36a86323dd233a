"""The rules of a raw corpus that can be trusted."""

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Flags
from scfg_sampler.forest.nodes import Symbol
from scfg_sampler.grammar.grammar import Grammar, Rule
from scfg_sampler.grammar.rescoring import n_unaligned
from scfg_sampler.grammar.selection import take_rules
from scfg_sampler.text.raw.tokens import is_literal
from scfg_sampler.text.steps import TextSteps

_TWO_PAIRS = 1.5
"""A count above that of a rule which only one pair has."""
_MOST_INSERTED = 2
"""Of target words with no link. More are text that one translator added, and if that is fluent,
tuned weights can put it into every sentence."""


def safe_rules(grammar: Grammar, steps: TextSteps) -> Grammar:
    """Without the rules that would drop or invent a number, a tag or the like, or invent a clause.

    Masks are linked one to one, so only text that one side of a pair lacked can be in such a rule.
    """
    if steps.raw is None:
        return grammar
    sides = (grammar.sources, grammar.source_words), (grammar.targets, grammar.target_words)
    drops, writes = (
        _holding(rows, np.array([*map(is_literal, words)], bool))[grammar.entries[:, side]]
        for side, (rows, words) in enumerate(sides)
    )
    is_safe = ~drops & ~writes & (n_unaligned(grammar)[1] <= _MOST_INSERTED)
    names = {word for word, _ in steps.raw.number_words}
    has_name = _holding(grammar.sources, np.array([w in names for w in grammar.source_words], bool))
    doubtful = np.flatnonzero(
        ~drops & writes & has_name[grammar.entries[:, 0]] & (grammar.counts >= _TWO_PAIRS)
    )
    for number, rule in zip(doubtful, grammar[doubtful], strict=True):
        is_safe[number] = all(
            steps.raw.names(_linked_alone(rule, j), word)
            for j, word in enumerate(rule.target)
            if isinstance(word, str) and is_literal(word)
        )
    return take_rules(grammar, is_safe)


def _linked_alone(rule: Rule, place: int) -> list[Symbol]:
    """The source words whose only link is to that place of the target."""
    return [
        word
        for i, word in enumerate(rule.source)
        if {j for other, j in rule.links if other == i} == {place}
    ]


def _holding(sides: Sequences, is_wanted: Flags) -> Flags:
    """For each side, whether it has one of the words that are wanted."""
    words = np.flatnonzero(sides.values >= 0)
    holds = np.zeros(len(sides), bool)
    holds[sides.row_numbers()[words[is_wanted[sides.values[words]]]]] = True
    return holds
