from collections.abc import Iterator
from typing import NamedTuple, final

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Floats, Ids
from scfg_sampler.corpus.corpus import Corpus

class CountTable(NamedTuple):
    sources: Sequences
    targets: Sequences
    links: Sequences
    entries: Ids
    counts: Floats

@final
class RuleCounts:
    def update(self, table: CountTable) -> None: ...
    def list_sources(self) -> Sequences: ...
    def parts(self) -> Iterator[Sequences | Ids | Floats]: ...
    def drain(self) -> CountTable: ...

@final
class FragmentReader:
    def __init__(self, corpus: Corpus, counts: RuleCounts) -> None: ...
