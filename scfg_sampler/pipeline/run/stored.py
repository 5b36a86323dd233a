"""What a run's folder gives back: its state and its grammar."""

from scfg_sampler.base.errors import InputError
from scfg_sampler.folders.run import RunFolder
from scfg_sampler.grammar.average import Average, grammar_of
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.store import open_grammar
from scfg_sampler.pipeline.run.checkpoint import load_checkpoint, load_snapshot
from scfg_sampler.sampling.chain import Chain
from scfg_sampler.sampling.sampled import Sample
from scfg_sampler.sampling.snapshot import Snapshot
from scfg_sampler.storage.archives import damage_as_input_error


def stored_sample(run: RunFolder) -> Sample:
    """The derivations at the run's checkpoint."""
    _require_checkpoint(run)
    return _sample_of(run, load_snapshot(run.checkpoint))


def stored_chain(run: RunFolder) -> Chain:
    """A chain that goes on from the run's checkpoint."""
    _require_checkpoint(run)
    corpus, settings = run.read_corpus(), run.read_record().settings
    with damage_as_input_error(run.checkpoint, run.remedy()):
        return Chain(corpus, settings, load_snapshot(run.checkpoint))


def stored_grammar(run: RunFolder, max_rules: int | None = None) -> Grammar:
    """That of the run's checkpoint. With `max_rules` it is chosen anew from the sampled rules."""
    record = run.read_record()
    if max_rules is None and record.is_finished and run.exact_grammar.exists():
        return open_grammar(run.exact_grammar)
    _require_checkpoint(run)
    snapshot, tables, _ = load_checkpoint(run.checkpoint)
    sample = _sample_of(run, snapshot)
    corpus, average = sample.corpus, Average(sample.corpus, record.settings)
    with damage_as_input_error(run.checkpoint, run.remedy()):
        while tables:
            average.counts.update(tables.pop())
    n_samples = average.close(sample.nodes, sample.iteration)
    del sample
    return grammar_of(average.counts, corpus, n_samples, record.settings, max_rules)


def _sample_of(run: RunFolder, snapshot: Snapshot) -> Sample:
    corpus, max_span = run.read_corpus(), run.read_record().settings.max_span
    with damage_as_input_error(run.checkpoint, run.remedy()):
        sample = Sample(corpus, snapshot, max_span)
        _ = sample.nodes
    return sample


def _require_checkpoint(run: RunFolder) -> None:
    is_finished = run.read_record().is_finished
    if run.checkpoint.exists():
        return
    if is_finished:
        raise InputError(f"{run.checkpoint} is gone, and this needs it. Put it back.")
    raise InputError(
        f"{run.path} has no checkpoint yet. Wait for one, or finish the run: {run.resume_command}"
    )
