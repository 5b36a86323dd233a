"""Reads the parts of an explanation off a derivation."""

from collections.abc import Callable

import numpy as np

from scfg_sampler.base._interner import Interner
from scfg_sampler.base._sequences import Sequences
from scfg_sampler.forest.nodes import Symbol
from scfg_sampler.grammar.grammar import Rule
from scfg_sampler.grammar.showing import written_rule
from scfg_sampler.text.raw.protected import MASKS
from scfg_sampler.text.raw.tokens import is_word
from scfg_sampler.text.terms import term_of
from scfg_sampler.translation.decoder.decoder import Decoder
from scfg_sampler.translation.decoder.kbest import KBest, RuleTree
from scfg_sampler.translation.decoder.parts import LineKBest
from scfg_sampler.translator.edits import EDITED
from scfg_sampler.translator.explanation import SourceWord, TargetWord, UsedRule
from scfg_sampler.translator.folding import SCORE

_N_ALTERNATIVES = 3

_Sides = tuple[tuple[Symbol, ...], tuple[Symbol, ...]]


class Explainer:
    """For a decoder with a folded grammar. It serves one thread."""

    def __init__(self, decoder: Decoder, lines_of: Callable[[Rule], list[str]]) -> None:
        self._grammar, self._steps, self._terms = decoder.grammar, decoder.steps, decoder.terms
        self._lines_of = lines_of
        self._ids = {word: number for number, word in enumerate(self._grammar.source_words)}
        self._sides = Interner()
        sources = Sequences(
            np.maximum(self._grammar.sources.values, -1), self._grammar.sources.offsets
        )
        sides = self._sides.intern_rows(sources)[self._grammar.entries[:, 0]]
        self._order = np.lexsort((-self._grammar.feature(SCORE), sides))
        self._sorted_sides = sides[self._order]
        self._known: dict[_Sides, tuple[list[str], list[str]]] = {}

    def parts(self, best: KBest) -> tuple[list[SourceWord], list[TargetWord], list[UsedRule]]:
        tokens = best.line.tokens if isinstance(best, LineKBest) else best.source
        words = [SourceWord(self._written(token), "", "") for token in tokens]
        output: list[TargetWord] = []
        rules: list[UsedRule] = []
        for tree in best.derivation():
            output += (word for _, word in self._walk(tree, 0, best.source, words, rules))
        return words, output, rules

    def _walk(
        self,
        tree: RuleTree,
        depth: int,
        read: list[str],
        words: list[SourceWord],
        rules: list[UsedRule],
    ) -> list[tuple[str, TargetWord]]:
        """Marks the `words`, adds to the `rules`, and gives the target's tokens and words."""
        rule, kind, at = tree.rule, _kind(tree.rule), len(rules)
        places, children = [tree.start], iter(tree.children)
        for symbol in rule.source:
            places.append(places[-1] + 1 if isinstance(symbol, str) else next(children).end)
        origins = {j: places[i] for i, j in rule.links}
        for symbol, place in zip(rule.source, places, strict=False):
            if isinstance(symbol, str):
                mark = self._mark(symbol, read[place], kind, place in origins.values())
                read_as = self._written(symbol) if mark == "guessed" else ""
                words[place] = SourceWord(words[place].text, mark, read_as)
        inner = [self._walk(child, depth + 1, read, words, rules) for child in tree.children]
        output = []
        for j, symbol in enumerate(rule.target):
            if isinstance(symbol, int):
                output += inner[symbol - 1]
                continue
            origin, text = origins.get(j, -1), self._steps.target.written([symbol])
            if symbol in MASKS and origin >= 0:
                symbol = text = words[origin].text
            mark = "inserted" if origin < 0 and kind == "learned" else ""
            output.append((symbol, TargetWord(text, mark, origin)))
        translation = self._steps.target.written([token for token, _ in output])
        if kind in ("copied", "glossary"):
            used = UsedRule(
                f"{words[tree.start].text} → {translation}",
                kind,
                tree.start,
                tree.end,
                depth,
                translation,
                [],
                [],
            )
        else:
            used = UsedRule(
                written_rule(rule, self._steps),
                kind,
                tree.start,
                tree.end,
                depth,
                translation,
                *self._facts(rule, kind),
            )
        rules.insert(at, used)
        return output

    def _mark(self, symbol: str, word: str, kind: str, is_linked: bool) -> str:
        if kind == "copied":
            return "unknown" if word not in self._ids and is_word(word) else ""
        if kind == "glossary":
            return kind
        if symbol != word:
            return "guessed"
        return "dropped" if kind == "learned" and not is_linked else ""

    def _written(self, token: str) -> str:
        if self._terms and (term := term_of(token)) is not None:
            return self._terms.entries[term][0]
        return self._steps.source.written([token])

    def _facts(self, rule: Rule, kind: str) -> tuple[list[str], list[str]]:
        """Its alternatives and its lines."""
        if (key := (rule.source, rule.target)) not in self._known:
            row = [self._ids[s] if isinstance(s, str) else -1 for s in rule.source]
            [side] = self._sides.intern_rows(Sequences.from_rows([row]))
            first, end = np.searchsorted(self._sorted_sides, np.array([side, side + 1], np.int32))
            rivals = self._grammar[self._order[first : min(end, first + _N_ALTERNATIVES + 1)]]
            others = [written_rule(r, self._steps) for r in rivals if r.target != rule.target]
            self._known[key] = (
                others[:_N_ALTERNATIVES],
                self._lines_of(rule) if kind == "learned" else [],
            )
        return self._known[key]


def _kind(rule: Rule) -> str:
    if SCORE not in rule.features:
        return "copied"
    if term_of(str(rule.source[0])) is not None:
        return "glossary"
    return "edit" if rule.features.get(EDITED) else "learned"
