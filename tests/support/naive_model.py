"""Rules, likelihoods and posteriors straight from their definitions."""

import math
from collections import Counter
from itertools import pairwise, product

from scfg_sampler import Prior

from support.naive_forest import bracketings, holds, maximal


def fragment(pair, head, cuts):
    """The rule at `head`, as (source, target), and its links. Nonterminals are numbers."""
    holes = maximal([span for span in cuts if holds(head, span)])
    sides, places = [], []
    for words, at in ((pair.source, 0), (pair.target, 2)):
        symbols, place = [], {}
        for position in range(head[at], head[at + 1]):
            inside = [k for k, hole in enumerate(holes) if hole[at] <= position < hole[at + 1]]
            if not inside:
                place[position] = len(symbols)
                symbols.append(words[position])
            elif position == holes[inside[0]][at]:
                symbols.append(inside[0] + 1)
        sides.append(tuple(symbols))
        places.append(place)
    links = tuple((places[0][i], places[1][j]) for i, j in pair.links if i in places[0])
    return tuple(sides), links


def rules_of(pair, nodes):
    cuts = [span for span, cut in nodes if cut]
    return [fragment(pair, head, cuts)[0] for head in cuts]


def scope(rule):
    is_open = [True, *(isinstance(symbol, int) for symbol in rule[0]), True]
    return sum(a and b for a, b in pairwise(is_open))


def length(rule):
    return scope(rule) + sum(isinstance(symbol, str) for side in rule for symbol in side)


class NaiveModel:
    def __init__(self, corpus, settings, prior=None):
        self.settings, self.prior = settings, prior or Prior()
        self.unigrams = [Counter(w for pair in corpus for w in pair[side]) for side in (0, 1)]

    def tables(self, rules):
        totals = Counter()
        for rule, count in Counter(rules).items():
            totals[length(rule)] += count**self.settings.discount
        return totals

    def log_likelihood(self, rules, tables=None):
        alpha, d, model = self.settings.alpha, self.settings.discount, self.settings.model
        tables = tables or self.tables(rules)
        seen, by_length, total = Counter(), Counter(), 0.0
        for n, rule in enumerate(rules):
            count, size = seen[rule], length(rule)
            log_poisson = size * math.log(2) - 2 - math.lgamma(size + 1)
            if self.prior.length:
                log_poisson = math.log(self.prior.length(size))
            if model == "dp":
                total += log_sum(count, math.log(alpha) + log_poisson) - math.log(n + alpha)
            elif model == "pyp":
                new = math.log(alpha + d * tables[size]) + log_poisson
                total += log_poisson + log_sum(count and count - d * count**d, new)
                total -= math.log(by_length[size] + alpha)
            elif count:
                total += math.log((count - d) / (n + alpha))
            else:
                total += math.log((alpha + d * len(seen)) / (n + alpha)) + log_poisson
                total += self.log_weight(rule)
            seen[rule] += 1
            by_length[size] += 1
        return total

    def log_weight(self, rule):
        total, weights = 0.0, (self.prior.source_weight, self.prior.target_weight)
        for side, counts, own in zip(rule, self.unigrams, weights, strict=True):
            for word in (symbol for symbol in side if isinstance(symbol, str)):
                given = own(word) if callable(own) else (own or {}).get(word)
                total += (
                    math.log(given)
                    if given
                    else self.settings.gamma / 2 * math.log(counts[word] / counts.total())
                )
        return total


def log_sum(number, logarithm):
    return math.log(number + math.exp(logarithm)) if number else logarithm


def sentence_states(pair, max_span):
    """Every bracketing with every choice of cuts, as a set of (span, cut)."""
    states = []
    for tree in bracketings(pair.links):
        is_free = [s != tree[0] and max(s[1] - s[0], s[3] - s[2]) <= max_span for s in tree]
        for cuts in product(*([True, False] if free else [True] for free in is_free)):
            states.append(frozenset(zip(tree, cuts, strict=True)))
    return states


def log_likelihoods(corpus, settings, tables=None, prior=None):
    """The log-likelihood of every state of the corpus."""
    model = NaiveModel(corpus, settings, prior)
    options = [
        {state: rules_of(pair, state) for state in sentence_states(pair, settings.max_span)}
        for pair in corpus
    ]
    return {
        state: model.log_likelihood(
            [rule for choices, own in zip(options, state, strict=True) for rule in choices[own]],
            tables,
        )
        for state in product(*options)
    }


def chain_state(chain):
    derivations = chain.state.derivations
    return tuple(
        frozenset([(span, cut) for _, span, cut in derivations.bracketing(sentence)])
        for sentence in range(len(chain.corpus))
    )


def chain_rules(chain):
    states = zip(chain.corpus, chain_state(chain), strict=True)
    return [rule for pair, nodes in states for rule in rules_of(pair, nodes)]
