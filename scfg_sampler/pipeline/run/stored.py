"""What a run's folder gives back: its state and its grammar."""

from scfg_sampler.base.errors import InputError
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.folders.run import RunFolder
from scfg_sampler.grammar.average import Average, grammar_of
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.store import open_grammar
from scfg_sampler.pipeline.run.checkpoint import Checkpoint, load_checkpoint
from scfg_sampler.posterior.posterior import Posterior
from scfg_sampler.sampling.chain import Chain
from scfg_sampler.sampling.sampled import Sample
from scfg_sampler.sampling.snapshot import Snapshot
from scfg_sampler.storage.archives import damage_as_input_error


def stored_sample(run: RunFolder) -> Sample:
    """The first chain's derivations at the run's checkpoint."""
    return _sample_of(run, stored_snapshot(run))


def stored_snapshot(run: RunFolder) -> Snapshot:
    return _checkpoint(run).snapshots[0]


def stored_chain(run: RunFolder) -> Chain:
    """One that goes on from the first chain's checkpoint."""
    kept, corpus, settings = _checkpoint(run), run.read_corpus(), run.read_record().settings
    with damage_as_input_error(run.checkpoint, run.remedy()):
        return Chain(corpus, settings.of_chain(0), kept.snapshots[0], prior=kept.prior)


def stored_posterior(run: RunFolder, burn_in: int | None = None) -> Posterior:
    kept, settings = _checkpoint(run), run.read_record().settings
    if burn_in is not None:
        settings = settings.amended({"burn_in": burn_in})
    corpus = _sample_of(run, kept.snapshots[0]).corpus
    return Posterior(corpus, settings, kept.snapshots, kept.histories)


def stored_grammar(run: RunFolder, max_rules: int | None = None) -> Grammar:
    """That of the run's checkpoint. With `max_rules` it is chosen anew from the sampled rules."""
    record = run.read_record()
    if max_rules is None and record.is_finished and run.exact_grammar.exists():
        return open_grammar(run.exact_grammar)
    corpus = run.read_corpus()
    average = stored_average(run, corpus)
    return grammar_of(average.counts, corpus, average.n_samples, record.settings, max_rules)


def stored_average(run: RunFolder, corpus: Corpus) -> Average:
    """The counts of all the samples up to the checkpoint. `corpus` is the run's."""
    record = run.read_record()
    snapshots, histories, _, tables, _ = _checkpoint(run, with_tables=True)
    average = Average(corpus, record.settings)
    with damage_as_input_error(run.checkpoint, run.remedy()):
        while tables:
            average.counts.update(tables.pop())
        for chain, (snapshot, history) in enumerate(zip(snapshots, histories, strict=True)):
            present = snapshot.restore(corpus, record.settings.max_span)
            average.catch_up(history, present, chain)
            average.close(present, snapshot.iteration, chain)
            del present
    return average


def _sample_of(run: RunFolder, snapshot: Snapshot) -> Sample:
    corpus, max_span = run.read_corpus(), run.read_record().settings.max_span
    with damage_as_input_error(run.checkpoint, run.remedy()):
        sample = Sample(corpus, snapshot, max_span)
        _ = sample.nodes
    return sample


def _checkpoint(run: RunFolder, with_tables: bool = False) -> Checkpoint:
    is_finished = run.read_record().is_finished
    if run.checkpoint.exists():
        return load_checkpoint(run.checkpoint, with_tables)
    if is_finished:
        raise InputError(f"{run.checkpoint} is gone, and this needs it. Put it back.")
    raise InputError(
        f"{run.path} has no checkpoint yet. Wait for one, or finish the run: {run.resume_command}"
    )
