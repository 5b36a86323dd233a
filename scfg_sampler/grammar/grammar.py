"""A weighted synchronous grammar in flat arrays."""

import re
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import count
from operator import index as whole_number
from typing import Any, SupportsIndex, cast, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Flags, Floats, Ids
from scfg_sampler.base.checks import check_type, check_values, check_words, checked_array, read_only
from scfg_sampler.base.errors import InputError, check_choice
from scfg_sampler.corpus.links import Link, unpack_links
from scfg_sampler.forest.nodes import SIDES, Symbol, spell_side
from scfg_sampler.forest.notebook import side_html, table
from scfg_sampler.grammar._soundness import check_rules

_RULES_PER_BATCH = 4096
_RULES_SHOWN = 10


@dataclass(frozen=True)
class Rule:
    source: tuple[Symbol, ...]
    target: tuple[Symbol, ...]
    links: list[Link]
    """Between words. Positions count nonterminals too."""
    count: float
    """Its weight in its grammar. Only in `Posterior.rules` is it the expected number of uses."""
    features: dict[str, float]
    head: str = "X"
    labels: tuple[str, ...] = ()
    """Of the nonterminals, in source order."""

    def __str__(self) -> str:
        return " → ".join(spell_side(side, self.labels) for side in (self.source, self.target))

    def _repr_html_(self) -> str:
        return " → ".join(side_html(side, self.labels) for side in (self.source, self.target))


@dataclass(frozen=True, eq=False, repr=False)
class Grammar:
    """Rules in order of source side, then target side; or, once loaded, in their file's order."""

    source_words: list[str]
    target_words: list[str]
    sources: Sequences
    targets: Sequences
    """Sides of rules, in which a word is its id. In a source, a nonterminal is the complement (~)
    of its label's id. In a target, the source's k-th nonterminal is −k."""
    links: Sequences
    entries: Ids
    """For each rule, its row in `sources`, in `targets` and in `links`."""
    counts: Floats
    """All 0 if the rules come from a file that gives none."""
    feature_names: tuple[str, ...]
    features: NDArray[np.float32]
    """A row for each name, a column for each rule."""
    labels: tuple[str, ...]
    heads: Ids
    """For each rule, the id of the label on its left-hand side."""

    def __post_init__(self) -> None:
        entries = checked_array("entries", self.entries, np.int32, (None, 3))
        n_rules, n_features = len(entries), len(self.feature_names)
        vars(self).update(
            entries=read_only(entries),
            heads=read_only(checked_array("heads", self.heads, np.int32, (n_rules,))),
            counts=checked_array("counts", self.counts, np.float64, (n_rules,)),
            features=checked_array("features", self.features, np.float32, (n_features, n_rules)),
        )
        self.check()

    def check(self) -> None:
        """Raises ValueError unless the compiled core can safely read the arrays.

        Each call that hands them over checks again, as lists and values can be edited in place.
        """
        n_rules = len(self.entries)
        shapes = (self.entries.shape, self.heads.shape, self.counts.shape, self.features.shape)
        if shapes != ((n_rules, 3), (n_rules,), (n_rules,), (len(self.feature_names), n_rules)):
            raise ValueError("entries, heads, counts and features do not fit the rules and names")
        for name in ("source_words", "target_words", "feature_names", "labels"):
            check_words(name, getattr(self, name))
        check_rules(self.sources, self.targets, self.links, self.entries)
        for name, rows, least, words in (
            ("source_words and labels", self.sources, -len(self.labels), self.source_words),
            ("target_words", self.targets, -np.inf, self.target_words),
        ):
            check_values(f"the rules' ids of {name}", rows.values, least, len(words) - 1)
        check_values("heads", self.heads, 0, len(self.labels) - 1)
        check_values("counts", self.counts, 0)
        check_values("features", self.features)

    def __len__(self) -> int:
        return len(self.entries)

    @overload
    def __getitem__(self, index: int | np.integer) -> Rule: ...
    @overload
    def __getitem__(self, index: slice | list[int] | NDArray[Any]) -> Grammar: ...
    def __getitem__(self, index: object) -> Rule | Grammar:
        """One rule; or for a slice, a mask or indices, a grammar that shares this one's sides."""
        rules: slice | NDArray[Any]
        if isinstance(index, slice):
            rules = index
        elif isinstance(index, list | np.ndarray):
            rules = np.asarray(index, None if len(index) else np.int64)
            if rules.ndim != 1:
                raise IndexError(f"a mask or indices must have one dimension, not {rules.ndim}")
        else:
            place = range(len(self))[whole_number(cast(SupportsIndex, index))]
            return next(self._rules(slice(place, place + 1)))
        return derived(
            self,
            entries=np.ascontiguousarray(self.entries[rules]),
            counts=np.ascontiguousarray(self.counts[rules]),
            features=np.ascontiguousarray(self.features[:, rules]),
            heads=np.ascontiguousarray(self.heads[rules]),
        )

    def __iter__(self) -> Iterator[Rule]:
        for first in range(0, len(self), _RULES_PER_BATCH):
            yield from self._rules(slice(first, first + _RULES_PER_BATCH))

    def __contains__(self, rule: object) -> bool:
        return isinstance(rule, Rule) and rule in self.lookup(rule.source)

    def __repr__(self) -> str:
        return f"<Grammar of {len(self):,} rules>"

    def _repr_html_(self) -> str:
        rows = [
            [f"{r.count:,.1f}", side_html(r.source, r.labels), side_html(r.target, r.labels)]
            for r in self.top(_RULES_SHOWN)
        ]
        more = f": the {_RULES_SHOWN} most used" if len(self) > _RULES_SHOWN else ""
        return table(repr(self)[1:-1] + more, ["count", "source", "target"], rows)

    @property
    def n_bytes(self) -> int:
        """Of its arrays."""
        sides = (self.sources, self.targets, self.links)
        arrays = (self.entries, self.counts, self.features, self.heads)
        n_side_bytes = sum(rows.values.nbytes + rows.offsets.nbytes for rows in sides)
        return n_side_bytes + sum(array.nbytes for array in arrays)

    def top(self, n: int = 10) -> list[Rule]:
        """The `n` most used rules."""
        return list(self.most_used(n))

    def most_used(self, n: int) -> Grammar:
        """A grammar of the `n` most used rules. Equally used rules keep their order."""
        n = min(max(n, 0), len(self))
        least = np.partition(self.counts, -n)[-n] if n else np.inf
        rules = np.flatnonzero(self.counts >= least)
        return self[rules[np.argsort(-self.counts[rules], kind="stable")[:n]]]

    def feature(self, name: str) -> NDArray[np.float32]:
        """Its value for each rule."""
        check_choice("the feature", name, self.feature_names)
        return self.features[self.feature_names.index(name), :]

    def find(
        self,
        *phrases: str,
        source: str | None = None,
        target: str | None = None,
        nonterminals: int | None = None,
        min_words: int = 0,
        min_count: float = 0,
    ) -> Grammar:
        """The rules that meet every condition.

        Each of `phrases`, a word or adjacent words, must be in one side or the other; `source` and
        `target` must be in that side. `min_words` is of the source.
        """
        is_found = self.counts >= min_count
        for phrase in phrases:
            is_found &= self.holding(phrase, "source") | self.holding(phrase, "target")
        if source is not None:
            is_found &= self.holding(source, "source")
        if target is not None:
            is_found &= self.holding(target, "target")
        if nonterminals is not None or min_words:
            holes = np.flatnonzero(self.sources.values < 0)
            n_holes = np.diff(np.searchsorted(holes, self.sources.offsets))
            fits = self.sources.lengths() - n_holes >= min_words
            if nonterminals is not None:
                fits &= n_holes == nonterminals
            is_found &= fits[self.entries[:, 0]]
        return self[is_found]

    def holding(self, phrase: str, side: str, key: Callable[[str], str] = str) -> Flags:
        """For each rule, whether that side has the phrase. Words match if their keys are equal."""
        sides, words = getattr(self, f"{side}s"), getattr(self, f"{side}_words")
        return _holding(sides, words, phrase, key)[self.entries[:, SIDES.index(side)]]

    def lookup(self, source: str | Sequence[Symbol]) -> list[Rule]:
        """The rules with just this source side, the most used first.

        It is a string of words, or a sequence in which an `int` stands for any nonterminal.
        """
        symbols = _split(source) if isinstance(source, str) else source
        rows = np.flatnonzero(self.sources.lengths() == len(symbols))
        for place, symbol in enumerate(symbols):
            found = self.sources.values[self.sources.offsets[rows] + place]
            is_word = isinstance(symbol, str)
            rows = rows[found == _id(self.source_words, str(symbol)) if is_word else found < 0]
        return self[np.isin(self.entries[:, 0], rows)].top(len(self))

    def _rules(self, rules: slice) -> Iterator[Rule]:
        entries, labels, names = self.entries[rules], self.labels, self.feature_names
        source_words, target_words = self.source_words, self.target_words
        for source, target, links, n_uses, values, head in zip(
            *map(_rows, (self.sources, self.targets, self.links), entries.T, strict=True),
            self.counts[rules].tolist(),
            self.features[:, rules].T.tolist(),
            self.heads[rules].tolist(),
            strict=True,
        ):
            numbers = count(1)
            yield Rule(
                tuple([source_words[s] if s >= 0 else next(numbers) for s in source]),
                tuple([target_words[s] if s >= 0 else -s for s in target]),
                unpack_links(links),
                n_uses,
                dict(zip(names, values, strict=True)),
                labels[head],
                tuple([labels[~s] for s in source if s < 0]),
            )


def derived(grammar: Grammar, **fields: object) -> Grammar:
    """As `dataclasses.replace` without its check, for fields that are taken from the grammar's."""
    result = copy(grammar)
    vars(result).update(fields)
    vars(result).update(entries=read_only(result.entries), heads=read_only(result.heads))
    return result


def check_grammar(grammar: Grammar) -> None:
    check_type("grammar", grammar, Grammar)
    grammar.check()


def renumber_words(sides: Sequences, new_ids: ArrayLike) -> Sequences:
    """The same sides, with `new_ids[i]` for word i."""
    values = sides.values.copy()
    is_word = values >= 0
    values[is_word] = np.asarray(new_ids)[values[is_word]]
    return Sequences(values, sides.offsets)


def _rows(sides: Sequences, rows: Ids) -> list[list[int]]:
    # Sequences.take costs time for every row of `sides`, however few are taken.
    bounds = zip(sides.offsets[rows].tolist(), sides.offsets[rows + 1].tolist(), strict=True)
    values = sides.values.data
    return [values[start:end].tolist() for start, end in bounds]


def _split(text: str) -> list[str]:
    return re.findall(r"\S+", text, re.ASCII)


def _id(words: list[str], word: str) -> int:
    """An unknown word gets an id that no side holds."""
    try:
        return words.index(word)
    except ValueError:
        return len(words)


def _holding(sides: Sequences, words: list[str], phrase: str, key: Callable[[str], str]) -> Flags:
    """For each side, whether the words of `phrase` are adjacent in it."""
    keys = np.array([*map(key, words)], object)
    ids = [np.flatnonzero(keys == key(word)) for word in _split(phrase)]
    if not ids:
        raise InputError("the word to look for is empty. Give a word, or several in quotes.")
    starts = np.flatnonzero(np.isin(sides.values, ids[0]))
    rows = np.searchsorted(sides.offsets, starts, side="right") - 1
    is_match = starts + len(ids) <= sides.offsets[rows + 1]
    for place, word in enumerate(ids[1:], 1):
        is_match[is_match] = np.isin(sides.values[starts[is_match] + place], word)
    holds = np.zeros(len(sides), bool)
    holds[rows[is_match]] = True
    return holds
