"""Writing a grammar for a decoder: cut to a size, with a dictionary, and filtered to a text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.folders.folder import protected_files
from scfg_sampler.grammar.dictionary import add_dictionary
from scfg_sampler.grammar.formats import check_grammar_output, companions, write_grammar
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.selection import filter_rules, limit_rules
from scfg_sampler.pipeline.viewing import find_grammar, find_steps
from scfg_sampler.storage.outputs import check_output, is_stream
from scfg_sampler.text.sentences import read_sentences
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.translation.decoder.weights import read_weights


class Exported(NamedTuple):
    n_rules: int
    n_rules_before: int
    companions: list[Path]
    """The files that were written beside the rules."""


@dataclass(frozen=True, kw_only=True)
class Export:
    """Each field is the option of `scfg grammar` that has its name."""

    out: PathLike
    format: str
    max_rules: int | None
    dictionary: PathLike | None
    filter: Sequence[PathLike]
    lm: PathLike | None
    weights: PathLike | None
    encoding: str

    def check(self, inputs: Iterable[PathLike]) -> None:
        """Refuses, before the work, what would fail after it or overwrite one of the `inputs`."""
        if (self.lm or self.weights) and (self.format != "moses" or is_stream(self.out)):
            raise InputError(
                f"{option('lm')} and {option('weights')} go into moses.ini: give "
                f"{option('format', 'moses')}, and a file as {option('out')}"
            )
        check_grammar_output(self.out, self.format, self.lm)
        own = [*self.filter, self.dictionary, self.lm, self.weights]
        for path in own:
            if path is not None and not Path(path).exists():
                raise InputError(f"{path}: No such file or directory. Check the path.")
        given = [*inputs, *own]
        has_companions = self.format != "cdec" and not is_stream(self.out)
        for path in (self.out, *(companions(self.out) if has_companions else ())):
            check_output(path, given)

    def convert(self, path: PathLike, system: str | None, format: str | None) -> Exported:
        """Writes the grammar of a run, an experiment or a file."""
        self.check(protected_files(path))
        is_folder = Path(path).is_dir()
        grammar = find_grammar(path, self.max_rules if is_folder else None, system, format)
        return self.write(grammar, find_steps(path), rounded=is_folder)

    def write(self, grammar: Grammar, steps: TextSteps, rounded: bool = True) -> Exported:
        """The dictionary and the filter's text go through the `steps` of the grammar's corpus."""
        n_before = len(grammar)
        if self.max_rules is not None:
            grammar = limit_rules(grammar, self.max_rules)
        if self.dictionary is not None:
            grammar = add_dictionary(grammar, self.dictionary, self.encoding, steps)
        if self.filter:
            texts = [read_sentences(path, self.encoding) for path in self.filter]
            grammar = filter_rules(grammar, steps.source.apply_all(chain(*texts)))
        weights = read_weights(self.weights) if self.weights else None
        others = write_grammar(
            grammar, self.out, self.format, rounded=rounded, lm=self.lm, weights=weights
        )
        return Exported(len(grammar), n_before, others)
