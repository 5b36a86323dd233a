"""What a run's folder gives back: its corpus, its state and its grammar."""

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.grammar.average import Average, grammar_of
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.store import open_grammar
from scfg_sampler.pipeline.archive import load_checkpoint, load_corpus, reporting_damage
from scfg_sampler.pipeline.folder import RunFolder
from scfg_sampler.sampling.chain import Snapshot
from scfg_sampler.sampling.sampled import Sample


def open_run(folder: PathLike) -> RunFolder:
    """A run that has a checkpoint."""
    run = RunFolder(folder)
    if not run.record.exists():
        raise InputError(
            f"{run.path} holds no run.json. Give the {option('out')} folder of scfg-sample."
        )
    run.read_record()
    if not run.checkpoint.exists():
        raise InputError(
            f"{run.path} has no checkpoint yet. Wait for one, or finish the run: "
            f"scfg-sample --out {run.path} --resume"
        )
    return run


def stored_corpus(run: RunFolder) -> Corpus:
    corpus = load_corpus(run.corpus)
    if corpus.digest() != run.read_record().corpus_digest:
        raise InputError(f"{run.corpus} is another run's. Put back this run's own copy.")
    return corpus


def stored_sample(run: RunFolder, snapshot: Snapshot) -> Sample:
    """The derivations that a `snapshot` from the run's checkpoint describes."""
    sample = Sample(stored_corpus(run), snapshot, run.read_record().settings.max_span)
    with reporting_damage(run.checkpoint):
        _ = sample.nodes
    return sample


def run_grammar(folder: PathLike, max_rules: int | None = None) -> Grammar:
    """The grammar at the run's checkpoint: that of grammar.gz, with exact counts and values.

    With `max_rules` it is chosen anew from all the sampled rules, so it may also be larger.
    """
    run = open_run(folder)
    record = run.read_record()
    if max_rules is None and record.is_finished and run.exact_grammar.exists():
        return open_grammar(run.exact_grammar)
    snapshot, tables, _ = load_checkpoint(run.checkpoint)
    sample = stored_sample(run, snapshot)
    corpus, average = sample.corpus, Average(sample.corpus, record.settings)
    while tables:
        average.counts.update(tables.pop())
    n_samples = average.close(sample.nodes, sample.iteration)
    del sample
    return grammar_of(average.counts, corpus, n_samples, record.settings, max_rules)
