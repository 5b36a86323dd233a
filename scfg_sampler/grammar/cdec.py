"""The cdec grammar format."""

from pathlib import Path

from xopen import xopen

from scfg_sampler.base.files import PathLike, replacing
from scfg_sampler.grammar._cdec import format_rules
from scfg_sampler.grammar._text import Spelling
from scfg_sampler.grammar.escaping import escape
from scfg_sampler.grammar.grammar import Grammar

_RULES_PER_WRITE = 4096


def write_cdec(grammar: Grammar, path: PathLike) -> None:
    """Writes a rule a line, gzipped if the name ends in .gz."""
    most = -int(grammar.targets.values.min(initial=0))
    nonterminals = [f"[X,{number}]" for number in range(1, most + 1)]
    source = Spelling(map(escape, grammar.source_words), nonterminals, in_order=True)
    target = Spelling(map(escape, grammar.target_words), nonterminals, in_order=False)
    packing = "gz" if Path(path).suffix == ".gz" else None
    with replacing(path) as stream, xopen(stream, "wb", threads=0, format=packing) as out:
        for first in range(0, len(grammar), _RULES_PER_WRITE):
            out.write(format_rules(grammar, source, target, slice(first, first + _RULES_PER_WRITE)))
