from typing import final

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Floats, Ids
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.grammar.count_table import CountTable

@final
class RuleCounts:
    def update(self, table: CountTable) -> None: ...
    def list_sources(self) -> Sequences: ...
    def totals(self) -> tuple[Ids, Floats]: ...
    def drain(self) -> CountTable: ...

@final
class FragmentReader:
    def __init__(self, corpus: Corpus, counts: RuleCounts) -> None: ...
