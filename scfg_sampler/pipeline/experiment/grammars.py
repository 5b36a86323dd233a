"""From a run, or from Hiero's extraction, to the grammar that an experiment translates with."""

from collections.abc import Sequence

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.store import load_alignments
from scfg_sampler.folders.experiment import LINKS, ExperimentFolder
from scfg_sampler.folders.run import RunFolder
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.pooling import pool_alignments
from scfg_sampler.grammar.protection import safe_rules
from scfg_sampler.grammar.small import LEAST_SIZE
from scfg_sampler.grammar.word_features import with_word_features
from scfg_sampler.pipeline.run.stored import stored_average, stored_grammar
from scfg_sampler.translation.decoder.weights import read_weights

_MORE_RULES = 4 / 3
"""The size of a grammar of several alignments, beside that of one."""


def sampled_grammar(
    run: RunFolder, corpus: Corpus, others: Sequence[Sequences], max_rules: int | None
) -> Grammar:
    """Of the run's corpus, and of any `others` of its alignments."""
    if not others:
        return stored_grammar(run, max_rules)
    settings = run.read_record().settings
    if max_rules is None and settings.rules == "small":
        max_rules = round(_MORE_RULES * max(len(stored_grammar(run)), LEAST_SIZE))
    return pool_alignments(stored_average(run, corpus), corpus, others, settings, max_rules)


def finished(grammar: Grammar, corpus: Corpus, others: Sequence[Sequences]) -> Grammar:
    return with_word_features(safe_rules(grammar, corpus.steps), corpus, others)


def stored_alignments(experiment: ExperimentFolder, corpus: Corpus) -> list[Sequences]:
    """Those that the experiment's grammars were made from, besides the corpus's own."""
    has_others = experiment.read_summary().n_alignments > 1
    return load_alignments(experiment.path / LINKS, corpus) if has_others else []


def chosen_anew(experiment: ExperimentFolder, system: str, max_rules: int) -> Grammar:
    """A sampled system's grammar at another size, with the features that its weights are for."""
    run = experiment.runs()[system]
    corpus = run.read_corpus()
    others = stored_alignments(experiment, corpus)
    grammar = sampled_grammar(run, corpus, others, max_rules)
    weights = read_weights(experiment.path / experiment.system_files(system).weights)
    return finished(grammar, corpus, others) if "DroppedF" in weights else grammar
