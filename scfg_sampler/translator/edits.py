"""The file in which a user bans, adds and prefers rules."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from scfg_sampler.base._interner import Interner
from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Integers
from scfg_sampler.base.errors import InputError, LineError
from scfg_sampler.forest.nodes import Symbol
from scfg_sampler.grammar.adding import with_rules
from scfg_sampler.grammar.grammar import Grammar, Rule
from scfg_sampler.text.letters import lower, normalised
from scfg_sampler.text.raw.protected import MASKS
from scfg_sampler.text.raw.tokens import bare
from scfg_sampler.text.side import Side
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.text.terms import units_of
from scfg_sampler.translator.folding import SCORE

EDITED = "Edited"
"""A feature with no weight, which marks the rules that a user gave."""
_BONUS = {"add": 4, "prefer": 100}
"""For each word, in log10 of the language model. The first makes up for a word that it lacks."""
_MOST_SYMBOLS = 99
_LINE = re.compile(r"(\w+):?\s+(?:[\d,]+\.\d\s\s+)?(.*)")
_ARROW = re.compile(r"\s(?:→|->|=>)(?:\s|$)")
_FEATURES = re.compile(r"\t\w+=\S+(?: \w+=\S+)*$")
_SYMBOL = re.compile("|".join([r"X[1-9]\d?(?!\d)", *map(re.escape, MASKS)]))
_EXAMPLE = "as in: prefer la X1 → the X1"


class Edit(NamedTuple):
    action: str
    source: tuple[Symbol, ...]
    target: tuple[Symbol, ...]
    place: str
    """Its file and line."""


def parse_edits(text: str, name: str, steps: TextSteps) -> list[Edit]:
    """Of two lines on one rule, the later counts."""
    edits = {}
    for number, line in enumerate(map(str.strip, normalised(text).split("\n")), 1):
        if line and not line.startswith("#"):
            try:
                edit = _edit(line, f"{name}, line {number}", steps)
            except LineError as error:
                raise InputError(f"{name}, line {number}: {error}") from None
            edits[edit.source, edit.target] = edit
    return list(edits.values())


def edited(
    grammar: Grammar,
    edits: Sequence[Edit],
    steps: TextSteps,
    unit: float,
    on_notice: Callable[[str], None],
) -> Grammar:
    """For a folded grammar, in whose score `unit` is the language model's weight."""
    if not edits:
        return grammar
    own, wanted = _rule_keys(grammar, edits, steps)
    for edit, is_there in zip(edits, np.isin(wanted, own), strict=True):
        if edit.action == "ban" and not is_there:
            on_notice(f"Note: {edit.place}: the grammar has no such rule. Copy it from scfg show.")
    rules = []
    for action, source, target, _ in edits:
        if action != "ban":
            n_words = sum(isinstance(symbol, str) for symbol in (source, target)[action == "add"])
            features = {SCORE: unit * _BONUS[action] * max(n_words, 1), EDITED: 1}
            rules.append(Rule(source, target, [], 0, features))
    return with_rules(grammar[~np.isin(own, wanted)], rules)


def allows(edits: Sequence[Edit], source: str, target: str, steps: TextSteps) -> bool:
    """Whether a stored pair has no banned rule's words, and those of each given rule that fits."""
    f, e = (
        side.apply(text).split() for side, text in ((steps.source, source), (steps.target, target))
    )
    return all(
        _fits(edit.target, e) != (edit.action == "ban") for edit in edits if _fits(edit.source, f)
    )


def _edit(line: str, place: str, steps: TextSteps) -> Edit:
    found = _LINE.fullmatch(line)
    if not found or (action := found[1].lower()) not in ("ban", *_BONUS):
        raise LineError(f"begin with ban, add or prefer, {_EXAMPLE}")
    if len(sides := _ARROW.split(_FEATURES.sub("", found[2]))) != 2:
        raise LineError(f"a rule has one → or -> between its sides, with spaces, {_EXAMPLE}")
    source, target = _symbols(sides[0], steps.source), _symbols(sides[1], steps.target)
    holes, filled = ([s for s in side if isinstance(s, int)] for side in (source, target))
    if holes != list(range(1, len(holes) + 1)) or sorted(filled) != holes:
        raise LineError("number the source's gaps X1, X2 in order, and use each once in the target")
    if max(len(source), len(target)) > _MOST_SYMBOLS:
        raise LineError(f"a side has over {_MOST_SYMBOLS} words. Give sentences to scfg update.")
    if action != "ban" and (len(source) == len(holes) or not target):
        raise LineError("a new rule needs a word in its source, and a word or gap in its target")
    if steps.raw:
        source = tuple(steps.raw.source.known(s) if isinstance(s, str) else s for s in source)
    return Edit(action, source, target, place)


def _symbols(text: str, side: Side) -> tuple[Symbol, ...]:
    """Gaps and masks pass through the tokeniser as a placeholder, which it keeps whole."""
    if not side.is_reversible:
        return tuple(int(w[1:]) if re.fullmatch(r"X[1-9]\d?", w) else w for w in text.split())
    kept: list[Symbol] = [s if s in MASKS else int(s[1:]) for s in _SYMBOL.findall(text)]
    tokens, symbols = side.split(_SYMBOL.sub("{symbol}", text)), iter(kept)
    return tuple(next(symbols, "") if bare(t) == "{symbol}" else t for t in tokens)


def _rule_keys(
    grammar: Grammar, edits: Sequence[Edit], steps: TextSteps
) -> tuple[Integers, Integers]:
    """Equal for a rule and an edit that are written alike, which hides joiners and pieces."""
    sources = _side_ids(
        grammar.sources,
        grammar.source_words,
        steps.source,
        [[s if isinstance(s, str) else 1 for s in edit.source] for edit in edits],
    )
    targets = _side_ids(
        grammar.targets, grammar.target_words, steps.target, [e.target for e in edits]
    )
    f, e, _ = grammar.entries.T
    return sources[0][f] << 32 | targets[0][e], sources[1] << 32 | targets[1]


def _side_ids(
    rows: Sequences, words: Sequence[str], side: Side, given: Sequence[Sequence[Symbol]]
) -> tuple[Integers, Integers]:
    ids: dict[Symbol, int] = {}

    def spelt(symbols: Sequence[Symbol]) -> list[int]:
        units: list[Symbol] = []
        for symbol in symbols:
            units += units_of(side, [symbol]) if isinstance(symbol, str) else [symbol]
        return [ids.setdefault(unit, len(ids)) for unit in units]

    n_gaps, interner = -int(rows.values.min(initial=0)), Interner()
    symbols: list[Symbol] = [*range(n_gaps, 0, -1), *words]
    taken = Sequences.from_rows([spelt([each]) for each in symbols]).take(rows.values + n_gaps)
    own = interner.intern_rows(Sequences(taken.values, taken.offsets[rows.offsets]))
    wanted = interner.intern_rows(Sequences.from_rows(list(map(spelt, given))))
    return own.astype(np.int64), wanted.astype(np.int64)


def _fits(side: Sequence[Symbol], tokens: Sequence[str]) -> bool:
    def key(token: str) -> str:
        return lower(bare(token))

    parts = (re.escape(f" {key(s)}") if isinstance(s, str) else "(?: [^ ]+)+?" for s in side)
    return bool(re.search("".join(parts) + " ", f" {' '.join(map(key, tokens))} "))
