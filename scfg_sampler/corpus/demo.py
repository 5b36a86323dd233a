"""A synthetic Spanish-English corpus, generated from a small planted grammar."""

import random
import re
from collections import defaultdict
from importlib.resources import files
from typing import NamedTuple

from scfg_sampler.corpus.corpus import Corpus, SentencePair
from scfg_sampler.corpus.formats.reader import corpus_from_pairs
from scfg_sampler.corpus.links import Link

_MAX_WORDS = 25


class PlantedRule(NamedTuple):
    """A nonterminal is a category in capitals and a digit, which pairs it across the sides."""

    category: str
    weight: float
    source: list[str]
    target: list[str]
    links: list[Link]


def planted_rules() -> list[PlantedRule]:
    rules = []
    for line in files(__package__).joinpath("demo_grammar.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            (category, weight), source, target, links = (f.split() for f in line.split("|"))
            pairs = [(int(i), int(j)) for i, j in (link.split("-") for link in links)]
            rules.append(PlantedRule(category, float(weight), source, target, pairs))
    return rules


def demo_corpus(n_pairs: int = 1000, seed: int = 0) -> Corpus:
    """Synthetic pairs with reordering, idioms and unaligned words."""
    grammar = defaultdict(list)
    for rule in planted_rules():
        grammar[rule.category].append(rule)
    rng = random.Random(seed)
    pairs: list[SentencePair] = []
    while len(pairs) < n_pairs:
        pair = _generate("S", grammar, rng)
        if len(pair.source) <= _MAX_WORDS:
            pairs.append(pair)
    return corpus_from_pairs(pairs)


def as_raw_text(demo: Corpus) -> list[tuple[str, str]]:
    """With capitals, and with punctuation where people put it."""

    def written(words: list[str]) -> str:
        text = re.sub(r" (?=[.,?!]|'s)|(?<=[¿¡]) ", "", " ".join(words))
        return re.sub(r"\w", lambda first: first[0].upper(), text, count=1)

    return [(written(pair.source), written(pair.target)) for pair in demo]


def _generate(
    category: str, grammar: dict[str, list[PlantedRule]], rng: random.Random
) -> SentencePair:
    [rule] = rng.choices(grammar[category], [rule.weight for rule in grammar[category]])
    parts = {name: _generate(name[:-1], grammar, rng) for name in rule.source if name.isupper()}
    source, source_starts = _substitute(rule.source, {n: p.source for n, p in parts.items()})
    target, target_starts = _substitute(rule.target, {n: p.target for n, p in parts.items()})
    links = [(source_starts[i], target_starts[j]) for i, j in rule.links]
    for name, part in parts.items():
        across = source_starts[rule.source.index(name)]
        down = target_starts[rule.target.index(name)]
        links += [(across + i, down + j) for i, j in part.links]
    return SentencePair(source, target, links)


def _substitute(symbols: list[str], parts: dict[str, list[str]]) -> tuple[list[str], list[int]]:
    """The words, and where each symbol's words start."""
    words: list[str] = []
    starts = []
    for symbol in symbols:
        starts.append(len(words))
        words += parts.get(symbol, [symbol])
    return words, starts
