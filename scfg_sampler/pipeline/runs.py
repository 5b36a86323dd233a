"""The grammar of a run, from its folder."""

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import PathLike
from scfg_sampler.grammar.average import Average
from scfg_sampler.grammar.features import score_rules
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.pipeline.archive import load_checkpoint, load_corpus
from scfg_sampler.pipeline.folder import RunFolder
from scfg_sampler.sampling.chain import Chain


def run_grammar(folder: PathLike) -> Grammar:
    """The grammar at the run's checkpoint: that of grammar.gz, with exact counts and values."""
    run = RunFolder(folder)
    if not run.record.exists():
        raise InputError(f"{run.path} holds no run.json. Give the --out folder of scfg-sample.")
    record = run.read_record()
    if not run.checkpoint.exists():
        raise InputError(
            f"{run.path} has no checkpoint yet. Finish it: scfg-sample --out {run.path} --resume"
        )
    corpus = load_corpus(run.corpus)
    if corpus.digest() != record.corpus_digest:
        raise InputError(f"{run.corpus} is another run's. Put back this run's own copy.")
    snapshot, tables, _ = load_checkpoint(run.checkpoint)
    average = Average(corpus, record.settings)
    while tables:
        average.counts.update(tables.pop())
    derivations = Chain(corpus, record.settings, snapshot).state.derivations
    n_samples = average.close(derivations, snapshot.iteration)
    table = average.counts.drain()
    del average, derivations
    return score_rules(table, corpus, n_samples)
