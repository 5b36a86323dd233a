"""Learn a synchronous grammar from word-aligned text by MCMC."""

from scfg_sampler.base.errors import InputError
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.demo import demo_corpus
from scfg_sampler.corpus.reader import corpus_from_pairs, read_bitext, read_corpus
from scfg_sampler.forest.forest import Forest, Forests
from scfg_sampler.grammar.cdec import write_cdec
from scfg_sampler.grammar.grammar import Grammar, Rule
from scfg_sampler.pipeline.sample import Run, sample
from scfg_sampler.sampling.chain import Chain
from scfg_sampler.sampling.launcher import launched_ranks
from scfg_sampler.sampling.settings import Settings

__all__ = [
    "Chain",
    "Corpus",
    "Forest",
    "Forests",
    "Grammar",
    "InputError",
    "Rule",
    "Run",
    "Settings",
    "corpus_from_pairs",
    "demo_corpus",
    "launched_ranks",
    "read_bitext",
    "read_corpus",
    "sample",
    "write_cdec",
]
