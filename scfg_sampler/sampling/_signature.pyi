from scfg_sampler.base.arrays import Integers
from scfg_sampler.corpus.corpus import Corpus

class Signer:
    def __init__(
        self, corpus: Corpus, source_counts: Integers, target_counts: Integers
    ) -> None: ...
