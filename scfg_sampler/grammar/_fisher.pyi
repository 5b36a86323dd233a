from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Floats, Ids

def fisher_test(
    source_sentences: Sequences,
    sources: Ids,
    target_sentences: Sequences,
    targets: Ids,
    n_sentences: int,
) -> Floats: ...
