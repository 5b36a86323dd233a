from typing import final

from scfg_sampler.base.arrays import Floats
from scfg_sampler.corpus.corpus import Corpus

@final
class RuleHasher:
    def __init__(self, corpus: Corpus, source_logs: Floats, target_logs: Floats) -> None: ...
