"""Rules that a user gives, as part of a grammar."""

from collections.abc import Sequence

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.grammar.grammar import Grammar, Rule


def with_rules(grammar: Grammar, rules: Sequence[Rule]) -> Grammar:
    """The `rules` come last, with the label X. A feature that a rule does not name is 0."""
    if not rules:
        return grammar
    labels = tuple(dict.fromkeys((*grammar.labels, "X")))
    label = labels.index("X")
    f, e = ({w: i for i, w in enumerate(ws)} for ws in (grammar.source_words, grammar.target_words))
    rows = [
        [
            [f.setdefault(s, len(f)) if isinstance(s, str) else ~label for s in r.source]
            for r in rules
        ],
        [[e.setdefault(s, len(e)) if isinstance(s, str) else -s for s in r.target] for r in rules],
        [sorted(i << 16 | j for i, j in rule.links) for rule in rules],
    ]
    sides = grammar.sources, grammar.targets, grammar.links
    sources, targets, links = (
        Sequences.joined([old, Sequences.from_rows(new)])
        for old, new in zip(sides, rows, strict=True)
    )
    entries = np.add.outer(np.arange(len(rules)), list(map(len, sides))).astype(np.int32)
    names = tuple(dict.fromkeys((*grammar.feature_names, *(n for r in rules for n in r.features))))
    features = np.zeros((len(names), len(grammar) + len(rules)), np.float32)
    features[: len(grammar.feature_names), : len(grammar)] = grammar.features
    features[:, len(grammar) :] = [[rule.features.get(name, 0) for rule in rules] for name in names]
    return Grammar(
        list(f),
        list(e),
        sources,
        targets,
        links,
        np.concatenate([grammar.entries, entries]),
        np.concatenate([grammar.counts, [rule.count for rule in rules]]),
        names,
        features,
        labels,
        np.concatenate([grammar.heads, np.full(len(rules), label, np.int32)]),
    )
