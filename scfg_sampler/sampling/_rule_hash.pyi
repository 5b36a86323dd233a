from typing import final

from scfg_sampler.base.arrays import Integers
from scfg_sampler.corpus.corpus import Corpus

@final
class RuleHasher:
    def __init__(
        self, corpus: Corpus, source_counts: Integers, target_counts: Integers
    ) -> None: ...
