from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Ids, Integers
from scfg_sampler.corpus.corpus import Corpus

MATCH_SPAN: int

def recount(
    sources: Sequences, targets: Sequences, firsts: Integers, corpus: Corpus
) -> tuple[Ids, Ids]: ...
