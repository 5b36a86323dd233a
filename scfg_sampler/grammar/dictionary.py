"""A user's dictionary as rules of a grammar."""

import re
from collections.abc import Iterable

from scfg_sampler.base.checks import check_type
from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import PathLike, read_text
from scfg_sampler.base.lookalikes import swapped_words, warn_of_lookalike
from scfg_sampler.grammar.adding import with_rules
from scfg_sampler.grammar.grammar import Grammar, Rule
from scfg_sampler.text.steps import TextSteps

FEATURE_NAME = "Dictionary"

Phrase = tuple[bytes, ...]

# A spreadsheet's cell in quotes. In tokenised text, real quote marks stand apart from the words.
_QUOTED_CELL = re.compile(rb'"(?! .* "$)((?:[^"]|"")+)"')


def add_dictionary(
    grammar: Grammar, path: PathLike, encoding: str = "utf-8", steps: TextSteps | None = None
) -> Grammar:
    """Adds a rule for each line 'source TAB target' or 'source ||| target' of a file.

    Such a rule has the feature Dictionary=1 and no other, so it pays no translation cost.
    """
    check_type("grammar", grammar, Grammar)
    return add_entries(
        grammar, prepared_entries(read_entries(path, encoding), steps or TextSteps())
    )


def add_entries(grammar: Grammar, pairs: Iterable[tuple[Phrase, Phrase]]) -> Grammar:
    sources, targets = zip(*pairs, strict=True)
    _check_fit(grammar, sources, targets)
    phrases = ([tuple(map(bytes.decode, each)) for each in side] for side in (sources, targets))
    rules = [Rule(f, e, [], 0, {FEATURE_NAME: 1}) for f, e in zip(*phrases, strict=True)]
    return with_rules(grammar, rules)


def prepared_entries(
    entries: Iterable[tuple[Phrase, Phrase]], steps: TextSteps
) -> list[tuple[Phrase, Phrase]]:
    """After the `steps` that the corpus went through."""
    texts = (steps.apply_to_pair(*(b" ".join(side).decode() for side in each)) for each in entries)
    pairs = ((tuple(f.encode().split()), tuple(e.encode().split())) for f, e in texts)
    return list(dict.fromkeys(filter(all, pairs)))


def read_entries(path: PathLike, encoding: str) -> list[tuple[Phrase, Phrase]]:
    file = read_text(path, encoding)
    # Bytes part at ASCII white space only, as the corpus's tokens do.
    numbered = enumerate(map(bytes.strip, file.utf8.split(b"\n")), 1)
    lines = {number: text for number, text in numbered if text}
    has_bars = all(b" ||| " in text for text in lines.values())
    entries = []
    for number, text in lines.items():
        # With a TAB between the sides, ||| is a word like any other.
        fields = [_unquoted(side) for side in text.split(b"\t") if side.strip()]
        if len(fields) != 2:
            fields = [tuple(side.split()) for side in text.split(b"|||")]
        if len(fields) != 2 or not all(fields) or (has_bars and b"\t" in text):
            raise InputError(
                f"{file.name}, line {number}: an entry needs a source and a target, and no more. "
                "Part the two with a TAB or with ' ||| '."
            )
        entries.append((fields[0], fields[1]))
    if not entries:
        raise InputError(f"{file.name} holds no entries. Write 'source TAB target' on each line.")
    return list(dict.fromkeys(entries))


def _check_fit(grammar: Grammar, sources: Iterable[Phrase], targets: Iterable[Phrase]) -> None:
    first, second = ({w.decode() for side in sides for w in side} for sides in (sources, targets))
    source, target = set(grammar.source_words), set(grammar.target_words)
    if swapped := swapped_words((first, second), (source, target)):
        raise InputError(
            f"the dictionary's sides are swapped: {len(swapped):,} of its words, such as "
            f"{min(first & target or swapped)}, are on the other side in the grammar. "
            "Put the source first on each line."
        )
    for words, known in ((first, source), (second, target)):
        warn_of_lookalike("the dictionary", sorted(words), "the grammar", known)


def _unquoted(cell: bytes) -> Phrase:
    quoted = _QUOTED_CELL.fullmatch(cell.strip())
    return tuple((quoted[1].replace(b'""', b'"') if quoted else cell).split())
